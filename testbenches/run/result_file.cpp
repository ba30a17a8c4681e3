#include "testbenches/run/result_file.h"

#include <boost/algorithm/string/replace.hpp>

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
  const Json::json_pointer pointer("/" + boost::replace_all_copy(boost::replace_all_copy(key, "~", "~0"), ".", "/"));
  return result.contains(pointer) && result[pointer].is_number() ? std::optional(result[pointer].get<double>())
                                                                 : std::nullopt;
}

}  // namespace atlasim
