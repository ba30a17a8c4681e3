// Conversions between cycles and real time.
#pragma once

#include <cmath>

#include "models/common/numbers.h"

namespace atlasim {

/// A delay as the user gave it: in cycles, which follow the clock, or in nanoseconds, which do not.
struct Duration {
  double value = 0;
  bool in_cycles = true;
};

struct Clock {
  double hertz = 1e9;

  [[nodiscard]] double exact_cycles(Duration duration) const {
    return duration.in_cycles ? duration.value : duration.value * hertz / 1e9;
  }
  [[nodiscard]] Cycle cycles(Duration duration) const {
    return static_cast<Cycle>(std::llround(exact_cycles(duration)));
  }
  template <class Cycles>
  [[nodiscard]] double microseconds(Cycles cycles) const {
    return static_cast<double>(cycles) * 1e6 / hertz;
  }
};

}  // namespace atlasim
