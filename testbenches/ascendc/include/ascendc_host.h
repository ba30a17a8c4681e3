// For a source's own `main`: the runtime, and the tiling library.
#pragma once

#include <iostream>
#include <string>
#include <vector>

#include "ascendc_runtime.h"

namespace optiling {
using ::TCubeTiling, ::SoftMaxTiling;
}

// Host code has these as enumerators.
#undef DT_FLOAT16
#undef DT_BF16
#undef DT_FLOAT
#undef DT_INT8
#undef DT_INT16
#undef DT_INT32
#undef DT_INT4

namespace ge {
enum DataType { DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_INT16 = 6, DT_BF16 = 27 };
struct Shape {
  Shape(std::vector<int64_t> sizes = {}) : dims(std::move(sizes)) {}
  size_t GetDimNum() const { return dims.size(); }
  int64_t GetDim(size_t axis) const { return dims.at(axis); }
  std::vector<int64_t> dims;
};
}  // namespace ge

namespace AscendC {

enum class ReducePattern { AR, RA };

// No function here uses its scratch space, so each asks for one repeat of it.
#define ATLASIM_SCRATCH(Name)                     \
  template <class... Any>                         \
  uint32_t Get##Name##MinTmpSize(const Any&...) { \
    return 256;                                   \
  }                                               \
  template <class... Any>                         \
  uint32_t Get##Name##MaxTmpSize(const Any&...) { \
    return 256;                                   \
  }                                               \
  template <class... Any>                         \
  void Get##Name##MaxMinTmpSize(Any&&... all) {   \
    Sim::ask_for_scratch(all...);                 \
  }                                               \
  template <class... Any>                         \
  void Get##Name##TmpSize(Any&&... all) {         \
    Sim::ask_for_scratch(all...);                 \
  }
namespace Sim {
/// Sets the last two variables of 32 bits, which are the most and the least.
template <class... Any>
void ask_for_scratch(Any&... all) {
  uint32_t unused, *most = &unused, *least = &unused;
  const auto note = [&](auto& each) {
    if constexpr (std::is_same_v<decltype(each), uint32_t&>) most = std::exchange(least, &each);
  };
  (note(all), ...);
  *most = *least = 256;
}
}  // namespace Sim
#define ATLASIM_SCRATCHES(a, b, c, d, e, f) \
  ATLASIM_SCRATCH(a) ATLASIM_SCRATCH(b) ATLASIM_SCRATCH(c) ATLASIM_SCRATCH(d) ATLASIM_SCRATCH(e) ATLASIM_SCRATCH(f)
// clang-format off
ATLASIM_SCRATCHES(Sigmoid, Silu, Swish, Gelu, GeGLU, SwiGLU) ATLASIM_SCRATCHES(SoftMax, SoftMaxFlashV2, Tanh, Erf, Erfc, Exp)
ATLASIM_SCRATCHES(Sin, Cos, Tan, Asin, Acos, Atan) ATLASIM_SCRATCHES(Sinh, Cosh, Asinh, Acosh, Atanh, Log)
ATLASIM_SCRATCHES(Floor, Ceil, Round, Trunc, Frac, Sign) ATLASIM_SCRATCHES(Power, Fmod, Xor, Clamp, Axpy, BroadCast)
ATLASIM_SCRATCHES(Sum, Mean, ReduceSum, ReduceMax, ReduceMin, ReduceMean)
// clang-format on

}  // namespace AscendC

namespace platform_ascendc {
enum class CoreMemType { UB, L1, L0_A, L0_B, L0_C, BT, L2 };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND910_93, ASCEND950 };
struct PlatformAscendC {
  uint32_t GetCoreNumAic() const { return atlasim_host->cube_cores; }
  uint32_t GetCoreNumAiv() const { return atlasim_host->vector_cores; }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  uint32_t GetLibApiWorkSpaceSize() const { return atlasim::device::kSystemWorkspaceBytes; }
  void GetCoreMemSize(CoreMemType type, uint64_t& bytes) const {
    bytes = type == CoreMemType::L2 ? atlasim_host->l2_bytes : atlasim_host->size_of(atlasim::device::Memory(type));
  }
};
struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};
}  // namespace platform_ascendc

namespace matmul_tiling {
using AscendC::TPosition, ::CubeFormat;
enum class DataType { DT_FLOAT16, DT_BF16, DT_BFLOAT16 = DT_BF16, DT_FLOAT, DT_INT8, DT_INT16, DT_INT32 };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };

/// Tilings are the simulator's own choice, and may differ from those of Huawei's library.
class MultiCoreMatmulTiling {
 public:
  MultiCoreMatmulTiling() = default;
  explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC&) {}

  int32_t SetAType(TPosition, CubeFormat, DataType type, bool transposed = false) {
    return describe(job_.a, type, transposed);
  }
  int32_t SetBType(TPosition, CubeFormat, DataType type, bool transposed = false) {
    return describe(job_.b, type, transposed);
  }
  int32_t SetCType(TPosition, CubeFormat, DataType type) { return describe(job_.c, type, false); }
  int32_t SetBiasType(TPosition, CubeFormat, DataType type) { return describe(job_.bias, type, false); }
  int32_t SetDim(int32_t cores) { return cores_ = cores, 0; }
  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return shape_.M = m, shape_.N = n, shape_.Ka = k, 0; }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) { return m_ = m, n_ = n, ka_ = ka, kb_ = kb, 0; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return shape_.singleCoreM = given(m), shape_.singleCoreN = given(n), shape_.singleCoreK = given(k), 0;
  }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return shape_.baseM = given(m), shape_.baseN = given(n), shape_.baseK = given(k), 0;
  }
  int32_t EnableBias(bool has = false) { return shape_.isBias = has, 0; }
  int32_t SetBias(bool has = false) { return EnableBias(has); }
  int32_t SetTraverse(MatrixTraverse order) {
    return order_ = order, shape_.iterateOrder = order == MatrixTraverse::FIRSTN, 0;
  }
  int32_t SetBufferSpace(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) { return 0; }
  template <class... Any>
  void SetMatmulConfigParams(const Any&...) {}
  int32_t SetBatchNum(int32_t count) { return shape_.BatchNum = count, 0; }
  int32_t SetBatchInfoForNormal(int32_t inA, int32_t inB, int32_t, int32_t, int32_t) {
    return shape_.ALayoutInfoB = inA, shape_.BLayoutInfoB = inB, shape_.CLayoutInfoB = inA > inB ? inA : inB, 0;
  }
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return lay_out(&shape_.ALayoutInfoB, {b, s, n, g, d});
  }
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return lay_out(&shape_.BLayoutInfoB, {b, s, n, g, d});
  }
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return lay_out(&shape_.CLayoutInfoB, {b, s, n, g, d});
  }
  void EnableMultiCoreSplitK(bool) {}

  int64_t GetTiling(TCubeTiling& tiling) {
    if (shape_.M <= 0) SetShape(m_, n_, ka_);
    if (shape_.M <= 0 || shape_.N <= 0 || shape_.Ka <= 0 || cores_ <= 0) return -1;
    chosen_ = shape_;
    AscendC::Sim::complete(chosen_, cores_, job_, order_ == MatrixTraverse::NOSET);
    if (m_ > 0) chosen_.M = m_, chosen_.N = n_, chosen_.Ka = ka_, chosen_.Kb = kb_;
    tiling = chosen_;
    return 0;
  }
  int32_t GetBaseM() const { return chosen_.baseM; }
  int32_t GetBaseN() const { return chosen_.baseN; }
  int32_t GetBaseK() const { return chosen_.baseK; }
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    return m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK, 0;
  }

 private:
  static int32_t lay_out(int32_t* fields, std::initializer_list<int32_t> sizes) {
    return std::memcpy(fields, sizes.begin(), sizes.size() * sizeof *fields), 0;
  }
  static int32_t given(int32_t value) { return value < 0 ? 0 : value; }
  static int32_t describe(atlasim::device::Matrix& matrix, DataType type, bool transposed) {
    return matrix.type = atlasim::device::Type(type), matrix.is_transposed = transposed, 0;
  }

  atlasim::device::MatmulJob job_;
  TCubeTiling shape_, chosen_;
  MatrixTraverse order_{};
  int32_t cores_ = 1, m_ = 0, n_ = 0, ka_ = 0, kb_ = 0;
};
using MatmulApiTiling = MultiCoreMatmulTiling;
using BatchMatmulTiling = MultiCoreMatmulTiling;
}  // namespace matmul_tiling
