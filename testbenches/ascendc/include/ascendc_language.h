// What Ascend C adds to C++: qualifiers, number types, built-in variables and scalar helpers.
#pragma once

#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "atlasim_device.h"

#define ATLASIM_EXPORT __attribute__((visibility("default")))
#define ATLASIM_IGNORE(...)
#define __global__ ATLASIM_EXPORT
#define __aicore__
#define aicore []  // Makes `[aicore]` an empty attribute.
#define __host__
#define __host_aicore__
#define __vector__
#define __cube__
#define __mix__(...)
#define __schedmode__(...)
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __kfc_workspace__
#define __forceinline__ inline
#define __BLOCK_LOCAL__
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#define GM_ADDR uint8_t*
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)
#define likely(condition) (condition)
#define unlikely(condition) (condition)
// The chip's own compiler drops this one too.
#define ASCENDC_ASSERT(...)
#define ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ascendc_assert(condition, ...) ((condition) ? void() : AscendC::Sim::fail({}, "assertion failed: " #condition))
#undef assert
#define assert ascendc_assert

// For `#if` on the type of an argument.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_BOOL 12
#define DT_BF16 27

using half = _Float16;
using float16_t = half;
using float32_t = float;

struct bfloat16_t {
  uint16_t bits;

  bfloat16_t() = default;
  constexpr bfloat16_t(float value) : bits(value != value ? 0x7FC0 : rounded(__builtin_bit_cast(uint32_t, value))) {}
  constexpr operator float() const { return __builtin_bit_cast(float, uint32_t{bits} << 16); }

 private:
  static constexpr uint16_t rounded(uint32_t wide) { return (wide + 0x7FFF + (wide >> 16 & 1)) >> 16; }
};

enum pipe_t { PIPE_S, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_V, PIPE_M, PIPE_FIX, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum QuantMode_t { NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8 };

// The simulator sets these whenever it returns to a kernel.
extern "C" {
// NOLINTBEGIN(misc-definitions-in-headers): a kernel is one translation unit.
ATLASIM_EXPORT atlasim::device::Host* atlasim_host = {};
ATLASIM_EXPORT int64_t block_idx = {};
ATLASIM_EXPORT int64_t block_num = {};
// NOLINTEND(misc-definitions-in-headers)
/// Whatever hands a value to the kernel calls this. Its presence in the compiled code turns data on.
ATLASIM_EXPORT __attribute__((noinline)) inline void atlasim_reads_values() { asm volatile(""); }
}

namespace AscendC {

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
inline constexpr int32_t ONE_BLK_SIZE = 32, DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, MAX_REPEAT_TIMES = 255;
inline constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8;
inline constexpr int32_t HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_BYTE_BIT_SIZE = 8, BYTE_PER_FRACTAL = 512;
inline constexpr int32_t B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64, NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024, TOTAL_VEC_LOCAL_SIZE = 184 * 1024, TOTAL_L1_SIZE = 512 * 1024;
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024, TOTAL_L0C_SIZE = 128 * 1024;
inline constexpr uint64_t MASK_PLACEHOLDER = 0, FULL_MASK = ~uint64_t{0};

/// What the headers share, and kernels do not use.
namespace Sim {
using namespace atlasim::device;

inline Core& core() { return *atlasim_host->running; }
[[noreturn]] inline void fail(At at, const char* why) {
  if (atlasim_host->running != nullptr) core().fail(at, why);
  atlasim_host->fail(at, why);
  __builtin_unreachable();
}
/// For a call that cannot take its own line.
inline At last_line() { return {"", 0}; }
inline void require(At at, bool condition, const char* rule) {
  if (!condition) fail(at, rule);
}
constexpr Size divide_up(Size value, Size unit) { return (value + unit - 1) / unit; }
constexpr Size align(Size value, Size unit) { return divide_up(value, unit) * unit; }
constexpr Size least(Size a, Size b) { return a < b ? a : b; }
constexpr Size most(Size a, Size b) { return a > b ? a : b; }

/// T, in a place where it is not to be deduced.
template <class T>
using Same = std::enable_if_t<true, T>;
template <class T>
constexpr bool is_narrow_real = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
/// The type in which arithmetic on T is done.
template <class T>
using Wide = std::conditional_t<is_narrow_real<T>, float, T>;

template <class To, class From>
To bits_as(From from) {
  To to{};
  std::memcpy(&to, &from, least(sizeof to, sizeof from));
  return to;
}

template <class T>
constexpr Type type_of() {
  if (is_narrow_real<T>) return std::is_same_v<T, half> ? Type::fp16 : Type::bf16;
  if (std::is_same_v<T, float>) return Type::fp32;
  if (sizeof(T) == 8) return std::is_signed_v<T> ? Type::int64 : Type::uint64;
  return Type(int(std::is_signed_v<T> ? Type::int8 : Type::uint8) + sizeof(T) / 2);
}
}  // namespace Sim

inline int64_t GetBlockNum() { return Sim::core().blocks; }
inline int64_t GetSubBlockIdx() { return Sim::core().sub_block; }
inline int64_t GetSubBlockNum() { return Sim::core().vectors_per_block; }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetBlockIdx() { return Sim::core().block * GetSubBlockNum() + GetSubBlockIdx(); }
/// The chip's system counter, which ticks at 50 MHz.
inline int64_t GetSystemCycle(Sim::At at = {}) { return Sim::core().cycle(at); }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
[[noreturn]] inline void Trap(Sim::At at = {}) { Sim::fail(at, "the kernel called Trap"); }
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace + Sim::kSystemWorkspaceBytes; }

// What these control is not modelled, and changes no value.
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkSpacePtr(uint8_t*) {}
inline void ICachePreLoad(int64_t) {}
inline void SetSyncBaseAddr(uint64_t) {}
inline void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

// Templates, so that a kernel's own function of the same name wins.
template <class A, class B>
constexpr auto DivCeil(A value, B unit) -> decltype(value + unit) {
  return unit == 0 ? 0 : (value + unit - 1) / unit;
}
template <class = void>
constexpr int32_t CeilDivision(int32_t value, int32_t unit) {
  return DivCeil(value, unit);
}
template <class = void>
constexpr uint32_t Ceil(uint32_t value, uint32_t unit) {
  return DivCeil(value, unit);
}
template <class = void>
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) {
  return DivCeil(value, unit) * unit;
}

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }
template <class From, class To = uint64_t>
To GetScalarBitcodeValue(From value) {
  return Sim::bits_as<To>(value);
}
template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return __builtin_popcountll(bit ? value : ~value);
}
template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return __builtin_ffsll(bit ? value : ~value) - 1;
}
inline int64_t ScalarCountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

template <class A, class B>
using IsSameType = std::is_same<A, B>;
template <bool condition, class A, class B>
using Conditional = std::conditional<condition, A, B>;
template <class T, class... Allowed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Allowed> || ...);
}
namespace Std {
using namespace std;
template <class A, class B>
constexpr A min(A a, B b) {
  return a < b ? a : b;
}
template <class A, class B>
constexpr A max(A a, B b) {
  return a > b ? a : b;
}
template <class A, class B>
constexpr auto ceil_div(A value, B unit) {
  return DivCeil(value, unit);
}
template <class A, class B>
constexpr auto ceil_division(A value, B unit) {
  return DivCeil(value, unit);
}
template <class A, class B>
constexpr auto ceil_align(A value, B unit) {
  return DivCeil(value, unit) * unit;
}
}  // namespace Std

/// Prints values as a chip does, where a half takes `%f`.
template <class... Values>
void PRINTF(const char* format, Values... values) {
  std::printf(format, static_cast<Sim::Wide<Values>>(values)...);
}
using std::printf;

}  // namespace AscendC

inline constexpr int32_t g_coreType = ATLASIM_CORE_TYPE;
inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline uint8_t* GetSysWorkSpacePtr() { return reinterpret_cast<uint8_t*>(AscendC::Sim::core().workspace); }
using AscendC::PRINTF;
namespace AscendC {
using ::GetSysWorkSpacePtr;
}

// The chip's compiler has these built in. Both of the standard library's, if in sight, are preferred.
template <class A, class... B>
constexpr auto min(A a, B... b) -> decltype((a + ... + b)) {
  return ((a < b ? a : b), ...);
}
template <class A, class... B>
constexpr auto max(A a, B... b) -> decltype((a + ... + b)) {
  return ((a > b ? a : b), ...);
}

// Tilings. ATLASIM_TILING is the struct of the one in the workload.
#define REGISTER_TILING_DEFAULT(type)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define GET_TILING_DATA_WITH_STRUCT(type, name, address) type name = *reinterpret_cast<const type*>(address)
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(ATLASIM_TILING, name, address)
#define GET_TILING_DATA_MEMBER(type, member, name, address) auto name = reinterpret_cast<const type*>(address)->member
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, address) const type* name = reinterpret_cast<const type*>(address)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define BEGIN_TILING_DATA_DEF(name)                     \
  struct name {                                         \
    size_t GetDataSize() const { return sizeof *this; } \
    void SaveToBuffer(void* to, size_t) const { std::memcpy(to, this, sizeof *this); }
#define TILING_DATA_FIELD_DEF(type, name)         \
  type name{};                                    \
  void set_##name(type to_) { this->name = to_; } \
  type get_##name() const { return this->name; }
#define TILING_DATA_FIELD_DEF_ARR(type, count, name) \
  type name[count]{};                                \
  void set_##name(const type* to_) { std::memcpy(this->name, to_, sizeof this->name); }
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name{};
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(...)
