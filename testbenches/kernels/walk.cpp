// Every core reads its own chunks, with a barrier after each pass: a probe of how much a split L2 holds.
#include <numeric>

#include "testbenches/kernels/common_keys.h"

namespace atlasim {
namespace {

enum class WalkShare : std::uint8_t { contiguous, near, far, pairs };
constexpr std::array<std::string_view, 4> kWalkShareNames{"private", "near", "far", "pairs"};
constexpr Bytes kWalkChunk = 4 * kKiB;

class Walk final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.size("bytes", x_.bytes, {1, kMaxCount}, "The working set").required();
    schema.choice("share", share_, kWalkShareNames,
                  "private: a range each; near or far: chunks homed in the core's own or the other half; pairs: one "
                  "core of each half reads every chunk");
    declare_cores(schema, cores_);
    schema.flag("zigzag", zigzag_, "Every second pass, each core goes through its chunks backwards");
    schema.count("ramp_passes", ramp_passes_, {0, 1 << 20},
                 "Uncounted passes before the warm-up, over a growing part of each core's chunks");
    schema.count("passes", passes_, {1, 1 << 30}, "Measured passes");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    resolve_cores(schema, platform, dies, CoreKind::vector, cores_);
    planned_reads = x_.bytes * passes_ * (share_ == WalkShare::pairs ? 2 : 1);
    x_.type = DataType::int8;
    if (platform.family == Family::atlas) {
      require_fit(schema, "kernel", platform.core, Buffer::ub, kWalkChunk, "chunks");
    }
    if (share_ == WalkShare::contiguous) return;
    if (platform.l2.halves == 1) {
      if (share_ != WalkShare::near) schema.refuse("share", "needs an L2 with two halves");
      return;
    }
    if (share_ != WalkShare::pairs && platform.l2.home_unit < kWalkChunk) {
      schema.refuse("share", "needs an l2.home_unit of at least 4 KiB, so that a chunk has one home");
    }
    // Vector cores come in twos.
    const Count least = platform.family == Family::gpu ? 2 : 3;
    if (cores_ < least) schema.refuse("share", "needs cores in both halves, so at least {} of them", least);
  }

  void attach(Chip& chip) override {
    const Count chunks = ceil_div(x_.bytes, kWalkChunk);
    lists_.resize(cores_);
    if (share_ == WalkShare::contiguous) {
      for (Count core = 0; core < cores_; ++core) {
        const Span range = even_share(chunks, cores_, core);
        lists_[core].resize(range.size());
        std::iota(lists_[core].begin(), lists_[core].end(), range.begin);
      }
      return;
    }
    std::array<std::vector<Count>, 2> cores_in;
    for (Count core = 0; core < cores_; ++core) {
      cores_in[chip.gpu ? chip.gpu->half_of(core) : chip.half_of(CoreKind::vector, core)].push_back(core);
    }
    std::array<Count, 2> dealt{};
    for (Count chunk = 0; chunk < chunks; ++chunk) {
      const Count home = chip.home_of(x_.address + chunk * kWalkChunk);
      const auto deal = [&](Count half) {
        lists_[cores_in[half][dealt[half]++ % cores_in[half].size()]].push_back(static_cast<std::uint32_t>(chunk));
      };
      if (share_ != WalkShare::far) deal(home);
      if (share_ != WalkShare::near) deal(1 - home);
    }
  }

  void precondition(Chip& chip) override {
    if (ramp_passes_ > 0) start(chip, {.count = ramp_passes_, .is_ramp = true});
  }

  void launch(Chip& chip, bool is_warmup) override {
    const Count count = is_warmup ? 1 : passes_;
    start(chip, {.first = passes_started_, .count = count});
    passes_started_ += count;
  }

 private:
  struct Passes {
    Count first = 0;
    Count count = 0;
    bool is_ramp = false;
  };

  [[nodiscard]] Count steps(Count core, Passes passes, Count pass) const {
    return passes.is_ramp ? lists_[core].size() * (pass + 1) / passes.count : lists_[core].size();
  }

  [[nodiscard]] Transfer chunk(Count core, Passes passes, Count pass, Count step) const {
    const std::vector<std::uint32_t>& list = lists_[core];
    const bool backwards = zigzag_ && !passes.is_ramp && (passes.first + pass) % 2 == 1;
    const Bytes offset = list[backwards ? list.size() - 1 - step : step] * kWalkChunk;
    return x_.rows(offset, 1, std::min(kWalkChunk, x_.bytes - offset), 0);
  }

  void start(Chip& chip, Passes passes) {
    if (chip.gpu) {
      chip.gpu->launch({cores_, 1, [this, passes](Count sm, Count /*warp*/) { return run(sm, passes); }});
      return;
    }
    barrier_.emplace(cores_, cores_);
    chip.launch(CoreKind::vector, cores_, [this, passes](Program& program, Count core) { run(program, core, passes); });
  }

  /// One warp that never waits stands for all of an SM's: `sm.loads` limits it, and the chunks keep their order.
  [[nodiscard]] WarpProgram run(Count sm, Passes passes) const {
    for (Count pass = 0; pass < passes.count; ++pass) {
      for (Count step = 0; step < steps(sm, passes, pass); ++step) {
        co_yield WarpOp::load(chunk(sm, passes, pass, step), LoadPath::cg);
      }
      co_yield WarpOp::barrier();
    }
  }

  void run(Program& program, Count core, Passes passes) {
    blame_workload(program, *this);
    for (Count pass = 0; pass < passes.count; ++pass) {
      for (Count step = 0; step < steps(core, passes, pass); ++step) {
        const Transfer from = chunk(core, passes, pass, step);
        program.load({Buffer::ub, 0, from.bytes()}, from);
      }
      program.signal(Pipe::mte2, *barrier_, core);
      program.await(*barrier_, core);
    }
  }

  Tensor& x_ = add_tensor("x");
  WalkShare share_{};
  Count cores_ = 0;
  bool zigzag_ = false;
  Count ramp_passes_ = 0;
  Count passes_ = 1;
  std::vector<std::vector<std::uint32_t>> lists_;  ///< The chunks of each core.
  Count passes_started_ = 0;
  std::optional<Rendezvous> barrier_;
};

const Kernels::Registration<Walk> kWalk("walk");

}  // namespace
}  // namespace atlasim
