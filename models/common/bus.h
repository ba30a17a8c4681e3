// A port or link of finite width.
#pragma once

#include <algorithm>
#include <cmath>

#include "models/common/numbers.h"

namespace atlasim {

/// Serves its users in turn. It is only a "free at" time, kept in fractions of a cycle so that any
/// width is exact in the long run, and nothing ticks while it is idle.
class Bus {
 public:
  explicit Bus(double units_per_cycle) : cost_(static_cast<Count>(std::ceil((1 << kFractionBits) / units_per_cycle))) {}
  /// A port that is busy for `cycles` with each unit, however short that is.
  static Bus with_unit_time(double cycles) { return Bus(1 / std::max(1e-6, cycles)); }

  /// Books `units` from cycle `at` on, and returns the cycle in which their turn starts.
  Cycle take(Cycle at, Count units) {
    const Count start = std::max(free_, at << kFractionBits);
    free_ = start + units * cost_;
    carried_ += units;
    return start >> kFractionBits;
  }

  [[nodiscard]] Cycle free_at() const { return free_ >> kFractionBits; }
  [[nodiscard]] Count carried() const { return carried_; }
  [[nodiscard]] double busy_cycles() const { return ratio(carried_ * cost_, 1 << kFractionBits); }
  void reset_counters() { carried_ = 0; }

 private:
  static constexpr int kFractionBits = 20;

  Count cost_;
  Count free_ = 0;
  Count carried_ = 0;
};

}  // namespace atlasim
