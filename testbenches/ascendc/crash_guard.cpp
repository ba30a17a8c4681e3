#include "testbenches/ascendc/crash_guard.h"

#include <array>
#include <cstring>
#include <map>

namespace atlasim::ascendc {
namespace {

CrashGuard* volatile active_guard = nullptr;
std::map<int, struct sigaction> earlier_actions;

}  // namespace

void CrashGuard::leave() { active_guard = nullptr; }
void CrashGuard::resume() { active_guard = this; }

void CrashGuard::on_signal(int signal, siginfo_t* info, void* /*context*/) {
  CrashGuard* guard = active_guard;
  if (guard == nullptr) {
    sigaction(signal, &earlier_actions.at(signal), nullptr);
    raise(signal);
    return;
  }
  guard->signal_ = signal;
  guard->address_ = signal == SIGSEGV ? info->si_addr : nullptr;
  siglongjmp(guard->landing_, 1);
}

std::optional<Crash> CrashGuard::run(const std::function<void()>& code) {
  if (earlier_actions.empty()) {
    // A stack of its own lets the handler report a full one.
    static std::array<char, 1 << 16> stack;
    const stack_t alternate{.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
    sigaltstack(&alternate, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
      sigaction(signal, &action, &earlier_actions[signal]);
    }
  }
  if (sigsetjmp(landing_, 0) != 0) {
    leave();
    return Crash{signal_ == SIGFPE    ? "an integer division by zero"
                 : signal_ == SIGSEGV ? "a bad pointer or a full stack"
                                      : strsignal(signal_),
                 address_};
  }
  try {
    resume();
    code();
  } catch (...) {
    leave();
    throw;
  }
  leave();
  return std::nullopt;
}

}  // namespace atlasim::ascendc
