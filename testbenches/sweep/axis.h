// One key of a sweep, and the values that it takes.
#pragma once

#include "platforms/yaml.h"

namespace atlasim {

inline constexpr Count kMaxSweepPoints = 100'000;

struct SweepAxis {
  struct Value {
    std::string label;  ///< As the table shows it.
    Settings settings;  ///< As `--set` would give them.
  };
  std::string key;
  std::vector<Value> values;
};

/// The axes of a map from keys, dotted or nested, to lists or ranges. Throws `InputError`.
std::vector<SweepAxis> read_axes(const YamlFile& file, const YAML::Node& map, const std::string& prefix = "");

}  // namespace atlasim
