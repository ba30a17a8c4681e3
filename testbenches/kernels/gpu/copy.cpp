// z[i] = x[i], one element a thread: the plain copy by which sectors and prefetch hints are studied.
#include "testbenches/kernels/gpu/gpu_kernel.h"
#include "testbenches/kernels/test_data.h"

namespace atlasim {
namespace {

class ElementCopy final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.size("bytes", bytes_, {1, kMaxCount}, "Bytes copied").required();
    schema.size("element_size", element_, {1, 16}, "What one thread copies: 1 B for chars, 4 B for ints")
        .power_of_two();
    schema.size("source_shift", source_shift_, {0, kMiB}, "Where the copy starts in x");
    schema.size("destination_shift", destination_shift_, {0, kMiB}, "Where the copy starts in z");
    options_.declare(schema);
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    require_gpu(schema, platform);
    options_.check(schema);
    for (const auto& [key, bytes] :
         {std::pair{"bytes", bytes_}, {"source_shift", source_shift_}, {"destination_shift", destination_shift_}}) {
      if (bytes % element_ != 0) schema.refuse(key, "must be a multiple of the element's {} B", element_);
    }
    x_.type = z_.type = DataType::int8;
    x_.bytes = source_shift_ + bytes_;
    z_.bytes = destination_shift_ + bytes_;
    planned_writes = bytes_;
  }

  void load_inputs(Chip& chip) override { fill_tensor(chip, x_, test_values(x_, 8)); }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    const auto kernel = [this, with_data = chip.context.carries_data](Count block, Count warp) {
      return run((block * options_.threads + warp * kWarpLanes) * element_, with_data);
    };
    chip.gpu->launch({ceil_div(bytes_, options_.threads * element_), options_.warps(), kernel});
  }

  Bytes check_outputs(Chip& chip) override {
    return compare_tensor(chip, z_, [this, x = test_values(x_, 8)](Count first, std::span<double> z) {
      const Count untouched = std::min<Count>(z.size(), std::max(destination_shift_, first) - first);
      std::ranges::fill(z.first(untouched), 0);
      x(first + untouched + source_shift_ - destination_shift_, z.subspan(untouched));
    });
  }

 private:
  [[nodiscard]] WarpProgram run(Bytes offset, bool with_data) const {
    if (offset >= bytes_) co_return;
    const Bytes bytes = std::min(kWarpLanes * element_, bytes_ - offset);
    Registers registers(with_data, bytes);
    Transfer from = x_.rows(source_shift_ + offset, 1, bytes, 0);
    from.attributes = options_.load_attributes(x_);
    co_yield WarpOp::load(from, options_.path, registers.data());
    co_yield WarpOp::wait();
    co_yield WarpOp::store(z_.rows(destination_shift_ + offset, 1, bytes, 0), registers.data());
  }

  Tensor& x_ = add_tensor("x");
  Tensor& z_ = add_tensor("z");
  Bytes bytes_ = 0;
  Bytes element_ = kWordBytes;
  Bytes source_shift_ = 0;
  Bytes destination_shift_ = 0;
  ThreadOptions options_{.threads = 256, .path = LoadPath::ca};
};

const Kernels::Registration<ElementCopy> kElementCopy("copy");

}  // namespace
}  // namespace atlasim
