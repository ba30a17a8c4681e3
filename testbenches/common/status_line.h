// A line on standard error, for work that takes long enough to wonder about.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

namespace atlasim {

/// On a terminal it rewrites itself; in a log, it is a new line every few seconds.
class StatusLine {
 public:
  using Timer = std::chrono::steady_clock;

  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  [[nodiscard]] bool is_due() const { return Timer::now() >= next_; }

  void show(std::string_view text) {
    clear();
    fmt::print(stderr, "{}{}", text, is_terminal_ ? "" : "\n");
    is_on_screen_ = is_terminal_;
    next_ = Timer::now() + std::chrono::milliseconds(is_terminal_ ? 250 : 5000);
  }

  void clear() {
    if (is_on_screen_) static_cast<void>(std::fputs("\r\033[K", stderr));
    is_on_screen_ = false;
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_on_screen_ = false;
  Timer::time_point next_ = Timer::now() + std::chrono::seconds(2);
};

}  // namespace atlasim
