// JSON, with keys in the order in which they were added.
#pragma once

#include <nlohmann/json.hpp>

namespace atlasim {

using Json = nlohmann::ordered_json;

/// Users' text need not be UTF-8, and what is not is replaced.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace atlasim
