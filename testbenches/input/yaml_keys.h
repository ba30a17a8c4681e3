// Keys of a YAML map, where their order or their nodes matter and dotted settings will not do.
#pragma once

#include <boost/algorithm/string/predicate.hpp>

#include "platforms/yaml.h"

namespace atlasim {

/// The key that is `word` in any letter case, if the map has one.
inline std::optional<std::string> find_key(const YAML::Node& map, const std::string& word) {
  for (const auto& entry : map) {
    if (boost::iequals(entry.first.Scalar(), word)) return entry.first.Scalar();
  }
  return std::nullopt;
}

}  // namespace atlasim
