#include "testbenches/ascendc/host_program.h"

#include <set>

#include "testbenches/ascendc/device_core.h"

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
  MatmulPlan plan = plan_of(job);
  plan.has_bias = job.bias.pitch != 0;
  // A kernel takes one rectangle on each core, so the shares are settled first: those that load least.
  const auto shares = [cores](Count given, Count whole, Count base) {
    std::set<Count> sizes;
    for (Count parts = 1; parts <= cores; ++parts)
      sizes.insert(std::min(whole, round_up(ceil_div(whole, parts), std::max<Count>(base, 16))));
    return given != 0 ? std::set{given} : sizes;
  };
  std::tuple best{kNever, kNever, kNever};
  for (const Count rows : shares(job.single_m, job.m, job.base_m)) {
    for (const Count columns : shares(job.single_n, job.n, job.base_n)) {
      // Many kernels take no care of a short last share, so even ones are preferred.
      const bool is_even = job.m % rows == 0 && job.n % columns == 0;
      const std::tuple cost{std::max(cores, ceil_div(job.m, rows) * ceil_div(job.n, columns)),
                            rows * columns * (is_even ? 2 : 3), rows + columns};
      if (cost >= best) continue;
      best = cost;
      plan.m = plan.tiling.single_m = rows;
      plan.n = plan.tiling.single_n = columns;
    }
  }
  plan.choose_tiling(platform_.core, 1);
  job.walks_n = plan.default_order() == Axis::n;
  const Tiling& t = plan.tiling;
  std::tie(job.single_m, job.single_n, job.base_m, job.base_n, job.base_k, job.step_m, job.step_n) =
      std::tie(t.single_m, t.single_n, t.base_m, t.base_n, t.base_k, t.step_m, t.step_n);
  std::tie(job.step_ka, job.step_kb, job.depth_a, job.depth_b, job.db_l0c) =
      std::tie(t.step_ka, t.step_kb, t.depth_a, t.depth_b, t.db_l0c);
}

}  // namespace atlasim::ascendc
