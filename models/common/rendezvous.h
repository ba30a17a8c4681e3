// Synchronisation between cores.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// A round is complete when every sender has signalled once more; each receiver may then pass once.
/// With the same cores on both sides it is a barrier.
class Rendezvous {
 public:
  Rendezvous(Count senders, Count receivers) : signals_(senders), passes_(receivers), behind_(senders) {}

  void signal(Count sender) {
    if (signals_[sender]++ != rounds_ || --behind_ != 0) return;
    ++rounds_;
    behind_ = static_cast<Count>(std::ranges::count(signals_, rounds_));
    for (const auto& wake : std::exchange(sleepers_, {})) wake();
  }

  /// Passes, or else has `wake` called at the end of the next round.
  bool try_pass(Count receiver, std::function<void()> wake) {
    if (passes_[receiver] == rounds_) {
      sleepers_.push_back(std::move(wake));
      return false;
    }
    ++passes_[receiver];
    return true;
  }

 private:
  std::vector<Count> signals_;
  std::vector<Count> passes_;
  Count behind_;  ///< Senders that have yet to signal in this round.
  Count rounds_ = 0;
  std::vector<std::function<void()>> sleepers_;
};

}  // namespace atlasim
