// Atomic conflicts: one warp's atomicAdd, timed, with several lanes on each word.
#include <nlohmann/json.hpp>

#include "testbenches/kernels/gpu/gpu_kernel.h"

namespace atlasim {
namespace {

class AtomicConflicts final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.count("lanes_per_word", lanes_per_word_, {1, kWarpLanes}, "Lanes that add to the same word").power_of_two();
    schema.count("lines", lines_, {1, 1 << 24}, "Lines on which the warp does so, one after another");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    require_gpu(schema, platform);
    counters_.type = DataType::fp32;
    counters_.bytes = lines_ * kStride;
  }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    latency_ = {};
    chip.gpu->launch({1, 1, [this, &chip](Count /*block*/, Count /*warp*/) { return run(chip); }});
  }

  void finish(Chip& /*chip*/, nlohmann::ordered_json& result, const std::filesystem::path& /*folder*/) override {
    latency_.report(result["latency"]["atomic"]);
  }

 private:
  static constexpr Bytes kStride = 4352;  // Spreads the lines over halves, sets and channels.

  WarpProgram run(Chip& chip) {
    // Lanes that share a word cannot share a request: the same row goes out once for each of them.
    Transfer lanes = counters_.rows(0, 1, kWarpLanes / lanes_per_word_ * kWordBytes, 0);
    lanes.planes = lanes_per_word_;
    lanes.attributes.atomic = Atomic::add;
    for (Count line = 0; line < lines_; ++line, lanes.address += kStride) {
      const Cycle start = chip.context.wheel.now();
      co_yield WarpOp::store(lanes);
      co_yield WarpOp::wait();
      latency_.add(chip, 0, lanes.address, chip.context.wheel.now() - start);
    }
  }

  Tensor& counters_ = add_tensor("counters");
  Count lanes_per_word_ = 1;
  Count lines_ = 128;
  LatencyByHome latency_;
};

const Kernels::Registration<AtomicConflicts> kAtomics("atomics");

}  // namespace
}  // namespace atlasim
