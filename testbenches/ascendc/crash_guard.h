// Turns a crash in the user's code into a fault with a message.
#pragma once

#include <csetjmp>
#include <csignal>
#include <functional>
#include <optional>
#include <string>

namespace atlasim::ascendc {

struct Crash {
  std::string what;
  const void* address = nullptr;  ///< Of a bad access.
};

/// One for each stack on which the user's code runs.
class CrashGuard {
 public:
  /// Runs `code`. If it crashes, its frames are abandoned.
  std::optional<Crash> run(const std::function<void()>& code);
  /// The user's code has called the simulator, whose crashes are not to be blamed on it; and is about to go on.
  static void leave();
  void resume();

 private:
  static void on_signal(int signal, siginfo_t* info, void* context);

  sigjmp_buf landing_{};
  volatile int signal_ = 0;
  const void* volatile address_ = nullptr;
};

}  // namespace atlasim::ascendc
