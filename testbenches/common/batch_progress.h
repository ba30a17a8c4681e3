// How far a batch of runs has come, and how long the rest will take.
#pragma once

#include <fmt/chrono.h>

#include "models/common/numbers.h"
#include "testbenches/common/status_line.h"

namespace atlasim {

class BatchProgress {
 public:
  /// `things` is what is counted, as in "points".
  BatchProgress(Count total, const char* things) : total_(total), things_(things) {}

  /// Those that were not simulated say little about the time that the others need.
  void advance(bool was_simulated = true) {
    using namespace std::chrono_literals;
    ++done_;
    if (was_simulated || simulated_ > 0) ++simulated_;
    const auto now = StatusLine::Timer::now();
    if (simulated_ == 0) start_ = now;
    if (!line_.is_due() || done_ == total_) return;
    const auto left = std::chrono::ceil<std::chrono::seconds>((now - start_) * ratio(total_ - done_, simulated_));
    line_.show(fmt::format("{} of {} {}, {}:{:%M:%S} left", done_, total_, things_, left / 1h, left));
  }

 private:
  Count total_;
  const char* things_;
  Count done_ = 0;
  Count simulated_ = 0;  ///< Done since the first that was simulated.
  StatusLine::Timer::time_point start_ = StatusLine::Timer::now();
  StatusLine line_;
};

}  // namespace atlasim
