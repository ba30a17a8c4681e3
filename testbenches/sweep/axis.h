// One key of a sweep, and the values that it takes.
#pragma once

#include <optional>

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

/// A number with any unit that a parameter takes, such as "96 MiB" or "40 cycles".
struct Magnitude {
  double value = 0;
  std::optional<Dimension> dimension;  ///< None for cycles.

  static std::optional<Magnitude> parse(const std::string& text);
  /// Text for another value of the same kind.
  [[nodiscard]] std::string format(double other) const;
};

}  // namespace atlasim
