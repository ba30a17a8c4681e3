#include "testbenches/ascendc/host_program.h"

#include "testbenches/ascendc/matmul_job.h"

namespace atlasim::ascendc {
namespace {

constexpr Bytes kMainStackBytes = 64 * kMiB;

HostProgram* starting_program = nullptr;  // `makecontext` passes no pointers.

}  // namespace

HostProgram::HostProgram(const PlatformConfig& platform, Count dies, GlobalMemory& memory)
    : platform_(platform), memory_(memory) {
  cube_cores = dies * platform.core.cores(CoreKind::cube);
  vector_cores = dies * platform.core.cores(CoreKind::vector);
  l2_bytes = dies * platform.l2.capacity;
}

void HostProgram::start(Main* main, std::filesystem::path folder, std::vector<std::string> words) {
  main_ = main;
  folder_ = std::move(folder);
  words_ = std::move(words);
  getcontext(&inside_);
  inside_.uc_stack = {.ss_sp = stack_.emplace(kMainStackBytes).start(), .ss_flags = 0, .ss_size = kMainStackBytes};
  inside_.uc_link = &outside_;
  makecontext(
      &inside_, [] { starting_program->run_main(); }, 0);
}

void HostProgram::run_main() {
  std::vector<char*> argv;
  argv.reserve(words_.size() + 1);
  for (std::string& word : words_) argv.push_back(word.data());
  argv.push_back(nullptr);
  try {
    const auto crash = guard_.run([&] { exit_status_ = main_(static_cast<int>(words_.size()), argv.data()); });
    if (crash) failure_ = "main crashed: " + crash->what;
  } catch (const std::exception& error) {
    failure_ = fmt::format("main failed: {}", error.what());
  }
  main_ = nullptr;
}

std::optional<HostProgram::Request> HostProgram::next_launch() {
  if (main_ == nullptr) return std::nullopt;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder_);
  starting_program = this;
  swapcontext(&outside_, &inside_);
  std::fflush(stdout);
  std::filesystem::current_path(before);
  if (!failure_.empty()) throw WorkloadFault("{}: {}", words_[0], failure_);
  return std::exchange(request_, std::nullopt);
}

void HostProgram::launch(const device::Launch& launch, device::Size blocks,
                         std::initializer_list<const void*> pointers) {
  request_ = {launch, blocks, pointers};
  CrashGuard::leave();
  swapcontext(&inside_, &outside_);
  guard_.resume();
}

void HostProgram::fail(device::At at, const char* why) { throw InputError("{}:{}: {}", at.file, at.line, why); }

device::Size HostProgram::size_of(device::Memory memory) { return platform_.core.size_of(static_cast<Buffer>(memory)); }

char* HostProgram::allocate(device::Size bytes) {
  if (bytes == 0 || bytes > platform_.dram.capacity()) return nullptr;
  Allocation& allocation = memory_.allocate(fmt::format("allocation{}", memory_.allocations().size()), bytes);
  allocation.has_contents = true;
  return allocation.start();
}

void HostProgram::choose_tiling(device::MatmulJob& job, device::Size cores) {
  complete_tiling(job, platform_.core, cores);
}

}  // namespace atlasim::ascendc
