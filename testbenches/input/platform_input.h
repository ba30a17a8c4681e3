// A platform as users give it: a preset's name, a file, or a map inside a workload.
#pragma once

#include <filesystem>

#include "platforms/platform.h"

namespace atlasim {

/// The version of the formats that users write, and of config.yaml, under the key `version`.
inline constexpr Count kInputVersion = 1;
/// Refuses a file from a later release, before its unknown keys cause a less helpful message.
void check_input_version(const Settings& settings);

/// `name` is a preset, or a file relative to `folder`.
std::unique_ptr<Platform> read_platform(const Setting& name, const std::filesystem::path& folder,
                                        const Settings& overrides);
/// `settings` may have a `base`, which is again a preset or a file.
std::unique_ptr<Platform> read_platform(Settings settings, const std::string& origin,
                                        const std::filesystem::path& folder, const Settings& overrides);

}  // namespace atlasim
