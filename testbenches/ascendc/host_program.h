// The chip as a source's host code sees it, and that code's `main`, which runs from launch to launch.
#pragma once

#include <ucontext.h>

#include "testbenches/ascendc/crash_guard.h"
#include "testbenches/ascendc/global_memory.h"

namespace atlasim::ascendc {

class HostProgram final : public device::Host {
 public:
  struct Request {
    device::Launch launch;
    Count blocks;
    std::vector<const void*> pointers;
  };
  using Main = int(int, char**);

  HostProgram(const PlatformConfig& platform, Count dies, GlobalMemory& memory);

  /// `main` will run in `folder`, with `words` as its argv.
  void start(Main* main, std::filesystem::path folder, std::vector<std::string> words);
  /// Runs `main` up to its next launch, which lasts until the next call; or to its end. Throws `WorkloadFault`.
  std::optional<Request> next_launch();
  [[nodiscard]] int exit_status() const { return exit_status_; }

  [[noreturn]] void fail(device::At at, const char* why) override;
  device::Size size_of(device::Memory memory) override;
  char* allocate(device::Size bytes) override;
  void choose_tiling(device::MatmulJob& job, device::Size cores) override;
  void launch(const device::Launch& launch, device::Size blocks, std::initializer_list<const void*> pointers) override;

 private:
  void run_main();

  const PlatformConfig& platform_;
  GlobalMemory& memory_;
  Main* main_ = nullptr;
  std::filesystem::path folder_;
  std::vector<std::string> words_;
  // A coroutine and not a thread, which a sweep's fork would leave behind.
  std::optional<Mapping> stack_;
  ucontext_t inside_{};
  ucontext_t outside_{};
  CrashGuard guard_;
  std::optional<Request> request_;
  std::string failure_;
  int exit_status_ = 0;
};

}  // namespace atlasim::ascendc
