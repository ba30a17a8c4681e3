// A number with any unit that a parameter takes, such as "96 MiB" or "40 cycles".
#pragma once

#include <optional>

#include "models/common/quantity.h"

namespace atlasim {

struct Magnitude {
  double value = 0;
  std::optional<Dimension> dimension;  ///< None for cycles.

  static std::optional<Magnitude> parse(const std::string& text);
  /// Text for another value of the same kind.
  [[nodiscard]] std::string format(double other) const;
};

}  // namespace atlasim
