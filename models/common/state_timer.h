// Charges every cycle of an engine to exactly one state.
#pragma once

#include <array>

#include "models/common/probes.h"

namespace atlasim {

template <class State, std::size_t States>
class StateTimer {
 public:
  Signal signal;

  void enter(State state, Cycle now) {
    if (state == state_) return;
    cycles_[static_cast<std::size_t>(state_)] += now - since_;
    since_ = now;
    state_ = state;
    signal.set(now, static_cast<std::uint64_t>(state));
  }
  [[nodiscard]] State state() const { return state_; }
  /// Cycles spent in `state` from the last reset up to `now`.
  [[nodiscard]] Cycle cycles_in(State state, Cycle now) const {
    return cycles_[static_cast<std::size_t>(state)] + (state == state_ && now > since_ ? now - since_ : 0);
  }
  void reset(Cycle now) {
    cycles_ = {};
    since_ = now;
  }

 private:
  State state_{};
  Cycle since_ = 0;
  std::array<Cycle, States> cycles_{};
};

}  // namespace atlasim
