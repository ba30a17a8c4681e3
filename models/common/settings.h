// What the user wrote, as text under dotted names.
#pragma once

#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <string>
#include <vector>

namespace atlasim {

struct Setting {
  std::vector<std::string> items;  ///< One item unless `is_list`.
  bool is_list = false;
  std::string origin{};  ///< "file:line" or "--set", for messages.
  std::string source{};  ///< For a preset's value: published, measured, fitted or assumed.
  /// In a list of maps that was given whole: the end of the name, from the index on.
  std::string list_suffix{};
};

struct IgnoringCase {
  bool operator()(const std::string& left, const std::string& right) const {
    return boost::ilexicographical_compare(left, right, std::locale::classic());
  }
};

using Settings = std::map<std::string, Setting, IgnoringCase>;

}  // namespace atlasim
