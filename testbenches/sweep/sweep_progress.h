// How far a sweep has come, and how long the rest will take.
#pragma once

#include <fmt/chrono.h>
#include <unistd.h>

#include <chrono>
#include <iostream>

#include "models/common/numbers.h"

namespace atlasim {

/// One line that rewrites itself on a terminal; in a log, a line every few seconds.
class SweepProgress {
 public:
  explicit SweepProgress(Count total) : total_(total) {}
  SweepProgress(const SweepProgress&) = delete;
  SweepProgress& operator=(const SweepProgress&) = delete;
  ~SweepProgress() {
    if (is_terminal_) std::cerr << kClearLine;
  }

  /// Points that were not simulated say little about the time that the others need.
  void advance(bool was_simulated) {
    using namespace std::chrono_literals;
    ++done_;
    if (was_simulated || simulated_ > 0) ++simulated_;
    const auto now = Timer::now();
    if (simulated_ == 0) start_ = now;
    if (now - shown_ < (is_terminal_ ? 100ms : 2s) || done_ == total_) return;
    shown_ = now;
    const auto left = std::chrono::ceil<std::chrono::seconds>((now - start_) * ratio(total_ - done_, simulated_));
    const std::string line = fmt::format("{} of {} points, {}:{:%M:%S} left", done_, total_, left / 1h, left);
    std::cerr << (is_terminal_ ? kClearLine + line : line + "\n");
  }

 private:
  using Timer = std::chrono::steady_clock;
  static constexpr const char* kClearLine = "\r\033[K";

  Count total_;
  Count done_ = 0;
  Count simulated_ = 0;  ///< Points done since the first that was simulated.
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  Timer::time_point start_ = Timer::now();
  Timer::time_point shown_ = start_;
};

}  // namespace atlasim
