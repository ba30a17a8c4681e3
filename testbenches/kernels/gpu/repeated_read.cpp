// Every thread of a grid reads its words of one buffer, in a grid-stride loop, pass after pass.
#include "testbenches/kernels/gpu/gpu_kernel.h"

namespace atlasim {
namespace {

class RepeatedRead final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.size("bytes", x_.bytes, {kWordBytes, kMaxCount}, "Size of the buffer").required();
    schema.size("stride", stride_, {kWordBytes, kMiB}, "From one thread's word to the next thread's").power_of_two();
    schema.count("blocks", blocks_, {1, 1 << 30}, "Blocks of the grid");
    schema.count("passes", passes_, {1, 1 << 30},
                 "Times that each thread reads its words; blocks do not wait for others");
    options_.declare(schema);
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    require_gpu(schema, platform);
    options_.check(schema);
    if (x_.bytes % kWordBytes != 0) schema.refuse("bytes", "must be a multiple of {} B", kWordBytes);
    x_.type = DataType::int32;
    sector_ = platform.l2.sector_size;
    if (stride_ == kWordBytes && options_.path == LoadPath::cg) planned_reads = x_.bytes * passes_;
  }

  void launch(Chip& chip, bool is_warmup) override {
    const Count passes = is_warmup ? 1 : passes_;
    const Count busy_blocks = std::min(blocks_, ceil_div(words(), options_.threads));
    chip.gpu->launch({busy_blocks, options_.warps(), [this, passes](Count block, Count warp) {
                        return run(block * options_.threads + warp * kWarpLanes, passes);
                      }});
  }

 private:
  [[nodiscard]] Count words() const { return ceil_div(x_.bytes, stride_); }

  WarpProgram run(Count first_thread, Count passes) const {
    const Attributes attributes = options_.load_attributes(x_);
    const Count end = words();
    for (Count pass = 0; pass < passes && first_thread < end; ++pass) {
      for (Count word = first_thread; word < end; word += blocks_ * options_.threads) {
        const Count lanes = std::min(kWarpLanes, end - word);
        co_yield WarpOp::load(coalesce(x_.address + word * stride_, lanes, kWordBytes, stride_, sector_, attributes),
                              options_.path);
        co_yield WarpOp::wait();
      }
    }
  }

  Tensor& x_ = add_tensor("x");
  Bytes stride_ = kWordBytes;
  Count blocks_ = 1024;
  Count passes_ = 1;
  ThreadOptions options_{.threads = 1024, .path = LoadPath::cg};
  Bytes sector_ = 0;
};

const Kernels::Registration<RepeatedRead> kRepeatedRead("repeated_read");

}  // namespace
}  // namespace atlasim
