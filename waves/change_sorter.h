// Putting the changes of signals into order of time.
#pragma once

#include <functional>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// Models report changes for cycles to come and for cycles just past. This holds them until no earlier one can
/// follow, and then passes on those that alter a value. Every value starts as 0.
class ChangeSorter {
 public:
  using Sink = std::function<void(Cycle, std::size_t signal, std::uint64_t value)>;

  explicit ChangeSorter(std::size_t signals) : values_(signals), next_values_(signals, kUnset) {}

  /// Of a signal's changes in one cycle the last counts, except that `Signal::kPulseEnd` gives way to any other.
  /// A change for a cycle that has been released counts from the first that has not.
  void add(Cycle at, std::size_t signal, std::uint64_t value) {
    changes_.push_back({std::max(at, released_), signal, value});
  }
  /// Passes on the changes before cycle `end`.
  void release(Cycle end, const Sink& sink);

  [[nodiscard]] Cycle released() const { return released_; }
  /// As of the last cycle released.
  [[nodiscard]] std::uint64_t value(std::size_t signal) const { return values_[signal]; }

 private:
  static constexpr std::uint64_t kUnset = ~std::uint64_t{0} - 1;

  struct Change {
    Cycle at;
    std::size_t signal;
    std::uint64_t value;
  };

  std::vector<Change> changes_;
  std::vector<std::uint64_t> values_;
  std::vector<std::uint64_t> next_values_;  ///< Within the cycle that is being released.
  Cycle released_ = 0;
};

}  // namespace atlasim
