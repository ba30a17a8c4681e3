// YAML, to and from dotted settings.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>

#include "models/common/schema.h"

namespace atlasim {

inline constexpr Bytes kMaxYamlBytes = kMiB;
inline constexpr Bytes kMaxYamlKeyBytes = 256;  ///< As a dotted name.
inline constexpr Count kMaxYamlDepth = 16;
inline constexpr Count kMaxYamlNodes = 200'000;  ///< With aliases expanded.

/// A parsed document, and the name that messages give it. All of these throw `InputError`.
struct YamlFile {
  std::string name;
  YAML::Node root;

  static YamlFile load(const std::filesystem::path& path);
  static YamlFile parse(const std::string& text, std::string name);

  /// "name:line".
  [[nodiscard]] std::string origin(const YAML::Node& node) const;
  /// The map `node` as dotted names. A list of maps is numbered, as in `arguments.0.dtype`; a tag,
  /// as in `ways: !published 24`, becomes the setting's source. Duplicate keys are refused.
  [[nodiscard]] Settings flatten(const YAML::Node& node) const;
};

/// `KEY=VALUE`, where the value is YAML: a scalar, a list or a map.
Settings parse_assignment(const std::string& assignment, const std::string& origin);

/// Puts `layer` on top of `settings`. A key replaces all that was under it.
void overlay(Settings& settings, const Settings& layer);
/// Removes the settings under `prefix.` and returns them without it.
Settings extract(Settings& settings, const std::string& prefix);
/// Removes `key`, if it is there, and returns it.
std::optional<Setting> take(Settings& settings, const std::string& key);

/// The present value of every parameter, nested again.
YAML::Node to_yaml(const Schema& schema);

}  // namespace atlasim
