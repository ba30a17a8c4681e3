// The files that every run leaves, and how its result is read.
#pragma once

#include <filesystem>
#include <optional>

#include "models/common/numbers.h"
#include "testbenches/common/json.h"

namespace atlasim {

inline constexpr const char* kResultFile = "result.json";
inline constexpr const char* kConfigFile = "config.yaml";
/// The version of result.json, under the key `version`.
inline constexpr Count kResultVersion = 1;

void write_result(const std::filesystem::path& folder, const Json& result);
/// Throws `InputError`.
Json read_result(const std::filesystem::path& folder);

/// The figure under a dotted key such as `pipes.mte2.busy_us`, in any letter case, if there is one.
std::optional<double> figure_at(const Json& result, const std::string& key);

}  // namespace atlasim
