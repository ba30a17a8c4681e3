#include "testbenches/run/result_file.h"

#include <boost/algorithm/string/predicate.hpp>

#include "models/common/errors.h"
#include "testbenches/common/files.h"

namespace atlasim {

void write_result(const std::filesystem::path& folder, const Json& result) {
  write_file(folder / kResultFile, json_text(result, 2) + "\n");
}

Json read_result(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kResultFile;
  constexpr int kMaxDepth = 16;
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > kMaxDepth) throw InputError("{}: is nested more than {} deep", path.string(), kMaxDepth);
    return true;
  };
  try {
    Json result = Json::parse(std::ifstream(path), limit_depth);
    if (!result.is_object() || result["version"] != kResultVersion || !result["time_us"].is_number()) {
      throw InputError("{}: is not a result of version {}", path.string(), kResultVersion);
    }
    return result;
  } catch (const Json::exception& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

std::optional<double> figure_at(const Json& result, const std::string& key) {
  // A name may itself hold a dot, as `dram.bus` does under `utilisation`.
  for (const auto& [name, value] : result.items()) {
    if (value.is_number() && boost::iequals(key, name)) return value.get<double>();
    if (!value.is_structured() || !boost::istarts_with(key, name + ".")) continue;
    if (const auto figure = figure_at(value, key.substr(name.size() + 1))) return figure;
  }
  return std::nullopt;
}

}  // namespace atlasim
