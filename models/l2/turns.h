// Requests that meet on one line, or one word, take turns.
#pragma once

#include <algorithm>
#include <array>

#include "models/common/numbers.h"

namespace atlasim {

/// Remembers only the latest key that falls on each of `Size` places, which is ample for the few
/// lines or words that one bank holds at a time.
template <std::size_t Size>
class Turns {
 public:
  /// The cycle, from `at` on, at which `key` is free. It is then held for `hold` cycles.
  Cycle take(Count key, Cycle at, Cycle hold) {
    Turn& turn = turns_[key % Size];
    at = std::max(at, pick(turn.key == key, turn.free_at, 0));
    turn = {key, at + hold};
    return at;
  }

 private:
  struct Turn {
    Count key = 0;
    Cycle free_at = 0;
  };
  std::array<Turn, Size> turns_{};
};

}  // namespace atlasim
