// Older spellings and inner names that published kernels use, and names that only let a kernel compile.
#pragma once

#include "ascendc_matmul.h"
#include "ascendc_rearrange.h"
#include "ascendc_reduce.h"
#include "ascendc_softmax.h"

// Template kernels declare their tiling keys with these; here `entry` gives the template's arguments.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#define ASSERT_MSG(...)
#define KERNEL_LOG(...)
#define FORMAT_ND 2
#define FORMAT_FRACTAL_NZ 29
#define DT_INT4 29

namespace AscendC {

using ::bfloat16_t, ::half;
inline constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;

inline constexpr int32_t ONE_BLK_FLOAT_NUM = 8, ONE_BLK_HALF_NUM = 16, DEFAULT_DATA_COPY_STRIDE = 0,
                         DEFAULT_DATA_COPY_NBURST = 1;

template <pipe_t pipe>
void NotifyEvent(uint16_t id, Sim::At at = {}) {
  CrossCoreSetFlag<2, pipe>(id, at);
}
inline void WaitEvent(uint16_t id, Sim::At at = {}) { CrossCoreWaitFlag(id, at); }

struct AscendCUtils {
  static void SetOverflow(uint64_t) {}
  template <class T>
  static void SetMask(int32_t count) {
    Sim::core().registers.mask_counts ? SetVectorMask<T, MaskMode::COUNTER>(count) : SetVectorMask<T>(count);
  }
  template <class T>
  static void SetMask(uint64_t high, uint64_t low) {
    SetVectorMask<T>(high, low);
  }
  template <class T>
  static void SetMaskCount() {
    AscendC::SetMaskCount();
  }
  template <class T>
  static void SetMaskNorm() {
    AscendC::SetMaskNorm();
  }
  static void ResetMask() { AscendC::ResetMask(); }
  static constexpr int32_t GetC0Size() { return 32; }
  static constexpr int32_t GetC0Count(int32_t bytes) { return 32 / bytes; }
};

namespace Sim {
/// The tensor that a `__ubuf__` pointer points into.
template <class T>
LocalTensor<T> at_pointer(const T* pointer) {
  LocalTensor<T> tensor;
  tensor.SetAddr({0, uint32_t(reinterpret_cast<const char*>(pointer) - core().memory[0]), uint8_t(TPosition::VECCALC)});
  return tensor;
}
}  // namespace Sim
template <class T>
void DuplicateImpl(T* dst, Sim::Same<T> value, int32_t count, Sim::At at = {}) {
  Duplicate(Sim::at_pointer(dst), value, count, at);
}
template <class T>
void TransDataTo5HDImpl(T** dst, T** src, const TransDataTo5HDParams& p, Sim::At at = {}) {
  TransDataTo5HD<T>(reinterpret_cast<uint64_t*>(dst), reinterpret_cast<uint64_t*>(src), p, at);
}

// For other chips, or not modelled. Kernels mostly hold them in branches that are not taken; to reach one is a fault.
#define ATLASIM_UNSUPPORTED(Name)                           \
  template <class = void, auto... options, class... Any>    \
  void Name(const Any&...) {                                \
    Sim::fail(Sim::last_line(), #Name " is not supported"); \
  }
ATLASIM_UNSUPPORTED(Scatter)
ATLASIM_UNSUPPORTED(ProposalConcat)
ATLASIM_UNSUPPORTED(ProposalExtract)
ATLASIM_UNSUPPORTED(RpSort16)
ATLASIM_UNSUPPORTED(MrgSort4)
ATLASIM_UNSUPPORTED(SoftmaxGrad)
ATLASIM_UNSUPPORTED(DataCopyPadGm2UBImpl)
ATLASIM_UNSUPPORTED(DataCopyPadUB2GMImpl)
ATLASIM_UNSUPPORTED(DataCopyUB2GMImpl)

struct int4b_t {
  int8_t bits;
  int4b_t() = default;
  int4b_t(double) { Sim::fail(Sim::last_line(), "int4b_t is not supported"); }
  operator int() const { Sim::fail(Sim::last_line(), "int4b_t is not supported"); }
};
template <class U>
void Cast(const LocalTensor<int4b_t>&, const LocalTensor<U>&, RoundMode, uint32_t, Sim::At at = {}) {
  Sim::fail(at, "int4b_t is not supported");
}
template <class T>
void Cast(const LocalTensor<T>&, const LocalTensor<int4b_t>&, RoundMode, uint32_t, Sim::At at = {}) {
  Sim::fail(at, "int4b_t is not supported");
}

enum class BlockMode { BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR };
struct DataCopyEnhancedParams {
  BlockMode blockMode{};
};
template <class To, class From>
void DataCopy(const To&, const From&, const DataCopyParams&, const DataCopyEnhancedParams&, Sim::At at = {}) {
  Sim::fail(at, "Atlas A2 and A3 have no path from L0C to UB: use Fixpipe");
}

}  // namespace AscendC

namespace tik2 {
using namespace AscendC;
}
using AscendC::int4b_t;

inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { AscendC::SetVectorMask<half>(high, low); }
inline void set_atomic_none() { AscendC::SetAtomicNone(); }
inline void wait_flag_dev(uint16_t id, AscendC::Sim::At at = {}) { AscendC::CrossCoreWaitFlag(id, at); }
/// The message holds the mode in bits 4 and 5, and the id from bit 8.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, AscendC::Sim::At at = {}) {
  AscendC::Sim::core().signal(at, message >> 4 & 3, AscendC::Sim::Unit(pipe), message >> 8 & 15);
}
template <class T>
void vcadd(T* dst, T* src, uint8_t repeats, uint16_t dstRep, uint16_t srcBlk, uint16_t srcRep, bool accumulates,
           AscendC::Sim::At at = {}) {
  AscendC::Sim::require(at, !accumulates, "vcadd into the accumulator is not supported");
  AscendC::WholeReduceSum<T, false>(AscendC::Sim::at_pointer(dst), AscendC::Sim::at_pointer(src), 0, repeats, dstRep,
                                    srcBlk, srcRep, {}, at);
}
inline int64_t clz(uint64_t value) { return AscendC::ScalarCountLeadingZero(value); }
inline uint64_t get_acc_val() { return AscendC::GetAccVal(); }
inline void set_ffts_base_addr(uint64_t) {}
