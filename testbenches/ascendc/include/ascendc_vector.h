// Vector instructions that work lane by lane. Each takes a count, or a mask, repeats and strides.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

// In `value`, a and b are the sources and d is what the destination holds.
#define ATLASIM_UNARY(Name, cost, value)                                                                 \
  template <class T, bool = true>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, Sim::At at = {}) {      \
    Sim::map_first(                                                                                      \
        at, #Name, cost, count, [](auto, auto a) { return value; }, dst, src);                           \
  }                                                                                                      \
  template <class T, bool setsMask = true>                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::Mask mask, uint8_t repeats,       \
            const UnaryRepeatParams& p, Sim::At at = {}) {                                               \
    Sim::map(                                                                                            \
        at, #Name, cost, Sim::masked<setsMask, T>(mask, repeats), [](auto, auto a) { return value; },    \
        Sim::walk(dst, p.dstBlkStride, p.dstRepStride), Sim::walk(src, p.srcBlkStride, p.srcRepStride)); \
  }
#define ATLASIM_BINARY_OF(Name, U, cost, value, ...)                                                           \
  template <__VA_ARGS__, bool = true>                                                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,  \
            Sim::At at = {}) {                                                                                 \
    Sim::map_first(                                                                                            \
        at, #Name, cost, count, [](Sim::Wide<T> d, auto a, auto b) { return value; }, dst, src0, src1);        \
  }                                                                                                            \
  template <__VA_ARGS__, bool setsMask = true>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, Sim::Mask mask, \
            uint8_t repeats, const BinaryRepeatParams& p, Sim::At at = {}) {                                   \
    Sim::map(                                                                                                  \
        at, #Name, cost, Sim::masked<setsMask, T, U>(mask, repeats),                                           \
        [](Sim::Wide<T> d, auto a, auto b) { return value; }, Sim::walk(dst, p.dstBlkStride, p.dstRepStride),  \
        Sim::walk(src0, p.src0BlkStride, p.src0RepStride), Sim::walk(src1, p.src1BlkStride, p.src1RepStride)); \
  }
#define ATLASIM_BINARY(Name, cost, value) ATLASIM_BINARY_OF(Name, T, cost, value, class T)
#define ATLASIM_SCALAR_OF(Name, U, value, ...)                                                                         \
  template <__VA_ARGS__, bool = true>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Same<U> scalar, int32_t count,                  \
            Sim::At at = {}) {                                                                                         \
    Sim::map_first(                                                                                                    \
        at, #Name, Sim::kScalarForm, count, [b = Sim::Wide<U>(scalar)](Sim::Wide<T> d, auto a) { return value; }, dst, \
        src);                                                                                                          \
  }                                                                                                                    \
  template <__VA_ARGS__, bool setsMask = true>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Same<U> scalar, Sim::Mask mask,                 \
            uint8_t repeats, const UnaryRepeatParams& p, Sim::At at = {}) {                                            \
    Sim::map(                                                                                                          \
        at, #Name, Sim::kScalarForm, Sim::masked<setsMask, T, U>(mask, repeats),                                       \
        [b = Sim::Wide<U>(scalar)](Sim::Wide<T> d, auto a) { return value; },                                          \
        Sim::walk(dst, p.dstBlkStride, p.dstRepStride), Sim::walk(src, p.srcBlkStride, p.srcRepStride));               \
  }
#define ATLASIM_SCALAR(Name, value) ATLASIM_SCALAR_OF(Name, T, value, class T)

ATLASIM_UNARY(Abs, Sim::kPlain, std::abs(a))
ATLASIM_UNARY(Relu, Sim::kPlain, a > 0 ? a : 0)
ATLASIM_UNARY(Not, Sim::kPlain, ~a)
ATLASIM_UNARY(Reciprocal, Sim::kPlain, 1 / a)
ATLASIM_UNARY(Rsqrt, Sim::kPlain, 1 / std::sqrt(a))
ATLASIM_UNARY(Exp, Sim::slow<T>(7), std::exp(a))
ATLASIM_UNARY(Ln, Sim::slow<T>(9), std::log(a))
ATLASIM_UNARY(Sqrt, Sim::slow<T>(7), std::sqrt(a))
ATLASIM_BINARY(Add, Sim::kPlain, a + b)
ATLASIM_BINARY(Sub, Sim::kPlain, a - b)
ATLASIM_BINARY(Mul, Sim::kPlain, a* b)
ATLASIM_BINARY(Div, Sim::slow<T>(6), std::is_integral_v<T>&& b == 0 ? 0 : a / b)
ATLASIM_BINARY(Max, Sim::kPlain, a > b || a != a ? a : b)
ATLASIM_BINARY(Min, Sim::kPlain, a < b || a != a ? a : b)
ATLASIM_BINARY(And, Sim::kPlain, a& b)
ATLASIM_BINARY(Or, Sim::kPlain, a | b)
ATLASIM_BINARY(AddRelu, Sim::kPlain, a + b > 0 ? a + b : 0)
ATLASIM_BINARY(SubRelu, Sim::kPlain, a - b > 0 ? a - b : 0)
ATLASIM_BINARY(FusedMulAdd, Sim::kPlain, a* d + b)
ATLASIM_BINARY(FusedMulAddRelu, Sim::kPlain, a* d + b > 0 ? a * d + b : 0)
ATLASIM_BINARY(MulAddRelu, Sim::kPlain, a* d + b > 0 ? a * d + b : 0)
ATLASIM_BINARY_OF(MulAddDst, U, Sim::kPlain, a* b + d, class T, class U)
ATLASIM_BINARY_OF(MulCast, U, Sim::kPlain, Sim::convert<T>(a* b, {}), class T, class U)
ATLASIM_BINARY_OF(AddReluCast, U, Sim::kPlain, Sim::convert<T>(a + b > 0 ? a + b : 0, {}), class T, class U)
ATLASIM_BINARY_OF(SubReluCast, U, Sim::kPlain, Sim::convert<T>(a - b > 0 ? a - b : 0, {}), class T, class U)
ATLASIM_SCALAR(Adds, a + b)
ATLASIM_SCALAR(Muls, a* b)
ATLASIM_SCALAR(Maxs, a > b || a != a ? a : b)
ATLASIM_SCALAR(Mins, a < b || a != a ? a : b)
ATLASIM_SCALAR(LeakyRelu, a > 0 ? a : a * b)
ATLASIM_SCALAR(ShiftLeft, uint64_t(a) << int(b))
ATLASIM_SCALAR(ShiftRight, int64_t(a) >> int(b))
ATLASIM_SCALAR_OF(Axpy, U, a* b + d, class T, class U)

/// `z = x + y` on whole tensors, and the like.
#define ATLASIM_OPERATOR(symbol, Name)                                                            \
  template <class T>                                                                              \
  Sim::Formula<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) {             \
    return {a, b, [](const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& y) { \
              Name(z, x, y, z.GetSize(), Sim::last_line());                                       \
            }};                                                                                   \
  }
ATLASIM_OPERATOR(+, Add)
ATLASIM_OPERATOR(-, Sub)
ATLASIM_OPERATOR(*, Mul)
ATLASIM_OPERATOR(/, Div)
ATLASIM_OPERATOR(&, And)
ATLASIM_OPERATOR(|, Or)

template <class T, bool = true>
void Duplicate(const LocalTensor<T>& dst, Sim::Same<T> value, int32_t count, Sim::At at = {}) {
  Sim::map_first(
      at, "Duplicate", Sim::kPlain, count, [value](auto) { return value; }, dst);
}
template <class T, bool setsMask = true>
void Duplicate(const LocalTensor<T>& dst, Sim::Same<T> value, Sim::Mask mask, uint8_t repeats, uint16_t blockStride,
               uint8_t repeatStride, Sim::At at = {}) {
  Sim::map(
      at, "Duplicate", Sim::kPlain, Sim::masked<setsMask, T>(mask, repeats), [value](auto) { return value; },
      Sim::walk(dst, blockStride, repeatStride));
}

/// The scale of a cast from int32 to half.
inline void SetDeqScale(half scale) { Sim::core().registers.dequant = Sim::bits_as<uint32_t>(float(scale)); }
namespace Sim {
template <class T, class U>
auto caster(RoundMode mode) {
  return [mode, scale = bits_as<float>(core().registers.dequant)](auto, auto a) {
    if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>)
      return T(a * scale);
    else
      return convert<T>(a, mode);
  };
}
}  // namespace Sim
template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, Sim::At at = {}) {
  Sim::map_first(at, "Cast", Sim::kConvert, count, Sim::caster<T, U>(mode), dst, src);
}
template <class T, class U, bool setsMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, Sim::Mask mask, uint8_t repeats,
          const UnaryRepeatParams& p, Sim::At at = {}) {
  Sim::map(at, "Cast", Sim::kConvert, Sim::masked<setsMask, T, U>(mask, repeats), Sim::caster<T, U>(mode),
           Sim::walk(dst, p.dstBlkStride, p.dstRepStride), Sim::walk(src, p.srcBlkStride, p.srcRepStride));
}

struct CopyRepeatParams {
  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
};
template <class T, bool setsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::Mask mask, uint8_t repeats,
          const CopyRepeatParams& p, Sim::At at = {}) {
  Sim::map(
      at, "Copy", Sim::kPlain, Sim::masked<setsMask, T>(mask, repeats), [](auto, auto a) { return a; },
      Sim::walk(dst, p.dstStride, p.dstRepeatSize), Sim::walk(src, p.srcStride, p.srcRepeatSize));
}

template <class T>
void ArithProgression(const LocalTensor<T>& dst, Sim::Same<T> first, Sim::Same<T> step, int32_t count,
                      Sim::At at = {}) {
  const auto next = [=, i = 0](auto) mutable { return Sim::Wide<T>(first) + Sim::Wide<T>(step) * i++; };
  Sim::map_first(at, "ArithProgression", Sim::kScalarForm, count, next, dst);
}
template <class T>
void Arange(const LocalTensor<T>& dst, Sim::Same<T> first, Sim::Same<T> step, int32_t count, Sim::At at = {}) {
  ArithProgression(dst, first, step, count, at);
}
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, Sim::Same<T> first, uint32_t count, Sim::At at = {}) {
  ArithProgression(dst, first, T(1), count, at);
}

enum class CMPMODE { LT, GT, EQ, LE, GE, NE };
enum class SELMODE { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

namespace Sim {
/// A scalar that stands where a `Walk` would.
template <class T>
struct Constant {
  T value;
  T at(Size, Size) const { return value; }
  Place place(const Lanes&) const { return {Memory::ub}; }
};

inline bool bit(const char* bits, Size index) { return bits[index / 8] >> index % 8 & 1; }
inline char* compared() { return reinterpret_cast<char*>(&core().registers.compared_low); }

template <class T, class B>
void compare(At at, const Lanes& lanes, CMPMODE mode, char* bits, Place to, Walk<T> left, B right) {
  if (!issue(at, "Compare", kPlain, lanes, to, {left.place(lanes), right.place(lanes)})) return;
  lanes.each([&](Size r, Size lane) {
    const Wide<T> a = left.at(r, lane), b = right.at(r, lane);
    const bool answers[] = {a<b, a> b, a == b, a <= b, a >= b, a != b};
    const Size index = r * lanes.width + lane;
    bits[index / 8] = (bits[index / 8] & ~(1 << index % 8)) | answers[int(mode)] << index % 8;
  });
}
template <class U, class T, class B>
void compare(At at, const Lanes& lanes, CMPMODE mode, const LocalTensor<U>& to, Walk<T> left, B right) {
  compare(at, lanes, mode, to.raw_(), to.runs_(divide_up(lanes.total, 8)), left, right);
}

template <class T, class U, class B>
void select(At at, const Lanes& lanes, SELMODE mode, Walk<T> to, const LocalTensor<U>& bits, Walk<T> set, B clear) {
  const Size period = mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : lanes.width;
  const Place read = bits.runs_(divide_up(period == 0 ? lanes.reach() : lanes.total, 8));
  if (!issue(at, "Select", kPlain, lanes, to.place(lanes), {set.place(lanes), clear.place(lanes), read})) return;
  const char* choices = bits.raw_();
  lanes.each([&](Size r, Size lane) {
    to.at(r, lane) = bit(choices, r * period + lane) ? set.at(r, lane) : clear.at(r, lane);
  });
}
}  // namespace Sim

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count, Sim::At at = {}) {
  const Sim::Lanes lanes = Sim::first<T>(count);
  Sim::compare(at, lanes, mode, dst, Sim::dense(src0, lanes), Sim::dense(src1, lanes));
}
template <class T, class U, bool = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, Sim::Mask,
             uint8_t repeats, const BinaryRepeatParams& p, Sim::At at = {}) {
  Sim::compare(at, Sim::first<T>(repeats * Sim::lanes_of<T>()), mode, dst,
               Sim::walk(src0, p.src0BlkStride, p.src0RepStride), Sim::walk(src1, p.src1BlkStride, p.src1RepStride));
}
template <class T, bool setsMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, Sim::Mask mask,
             const BinaryRepeatParams& p, Sim::At at = {}) {
  Sim::compare(at, Sim::masked<setsMask, T>(mask, 1), mode, Sim::compared(), {Sim::Memory::ub},
               Sim::walk(src0, p.src0BlkStride, 8), Sim::walk(src1, p.src1BlkStride, 8));
}
template <class T>
void GetCmpMask(const LocalTensor<T>& dst, Sim::At at = {}) {
  if (Sim::issue(at, "GetCmpMask", Sim::kPlain, Sim::first<char>(16), dst.runs_(16), {}))
    std::memcpy(dst.raw_(), Sim::compared(), 16);
}
#define ATLASIM_COMPARE_SCALAR(Name)                                                                                 \
  template <class T, class U>                                                                                        \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, Sim::Same<T> scalar, CMPMODE mode, uint32_t count, \
            Sim::At at = {}) {                                                                                       \
    const Sim::Lanes lanes = Sim::first<T>(count);                                                                   \
    Sim::compare(at, lanes, mode, dst, Sim::dense(src, lanes), Sim::Constant<T>{scalar});                            \
  }                                                                                                                  \
  template <class T, class U, bool = true>                                                                           \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, Sim::Same<T> scalar, CMPMODE mode, Sim::Mask,      \
            uint8_t repeats, const UnaryRepeatParams& p, Sim::At at = {}) {                                          \
    Sim::compare(at, Sim::first<T>(repeats * Sim::lanes_of<T>()), mode, dst,                                         \
                 Sim::walk(src, p.srcBlkStride, p.srcRepStride), Sim::Constant<T>{scalar});                          \
  }
ATLASIM_COMPARE_SCALAR(CompareScalar)
ATLASIM_COMPARE_SCALAR(Compares)
#define ATLASIM_RELATION(symbol, mode)                                                                  \
  template <class T>                                                                                    \
  Sim::Formula<uint8_t, T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) {          \
    return {a, b, [](const LocalTensor<uint8_t>& z, const LocalTensor<T>& x, const LocalTensor<T>& y) { \
              Compare(z, x, y, CMPMODE::mode, x.GetSize(), Sim::last_line());                           \
            }};                                                                                         \
  }
ATLASIM_RELATION(<, LT)
ATLASIM_RELATION(>, GT)
ATLASIM_RELATION(==, EQ)
ATLASIM_RELATION(<=, LE)
ATLASIM_RELATION(>=, GE)
ATLASIM_RELATION(!=, NE)

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, Sim::At at = {}) {
  const Sim::Lanes lanes = Sim::first<T>(count);
  Sim::select(at, lanes, mode, Sim::dense(dst, lanes), bits, Sim::dense(src0, lanes), Sim::dense(src1, lanes));
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Sim::Same<T> scalar,
            SELMODE mode, uint32_t count, Sim::At at = {}) {
  const Sim::Lanes lanes = Sim::first<T>(count);
  Sim::select(at, lanes, mode, Sim::dense(dst, lanes), bits, Sim::dense(src0, lanes), Sim::Constant<T>{scalar});
}
template <class T, class U, bool setsMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, Sim::Mask mask, uint8_t repeats, const BinaryRepeatParams& p,
            Sim::At at = {}) {
  Sim::select(at, Sim::masked<setsMask, T>(mask, repeats), mode, Sim::walk(dst, p.dstBlkStride, p.dstRepStride), bits,
              Sim::walk(src0, p.src0BlkStride, p.src0RepStride), Sim::walk(src1, p.src1BlkStride, p.src1RepStride));
}
template <class T, class U, bool setsMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Sim::Same<T> scalar,
            SELMODE mode, Sim::Mask mask, uint8_t repeats, const BinaryRepeatParams& p, Sim::At at = {}) {
  Sim::select(at, Sim::masked<setsMask, T>(mask, repeats), mode, Sim::walk(dst, p.dstBlkStride, p.dstRepStride), bits,
              Sim::walk(src0, p.src0BlkStride, p.src0RepStride), Sim::Constant<T>{scalar});
}

/// Fills global memory through a piece of free UB.
template <class T>
void InitOutput(const GlobalTensor<T>& dst, uint64_t count, Sim::Same<T> value = T(0), Sim::At at = {}) {
  if (g_coreType == AIC) return;
  LocalTensor<T> spare;
  PopStackBuffer<T, TPosition::LCM>(spare, at);
  const Sim::Size piece = Sim::least(spare.GetSize(), count);
  Sim::require(at, piece > 0 || count == 0, "filling global memory needs some free UB");
  Duplicate(spare, value, piece, at);
  Sim::order(at, Sim::Unit::vector, Sim::Unit::mte3);
  for (Sim::Size done = 0; done < count; done += piece) {
    Sim::store_rows(at, dst[done], 0, spare, 0, Sim::least(piece, count - done) * sizeof(T), 1);
  }
  PipeBarrier<PIPE_ALL>(at);
}
template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, Sim::Same<T> value, Sim::At at = {}) {
  InitOutput(dst, count, value, at);
}
template <class T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, Sim::Same<T> value, Sim::At at = {}) {
  InitOutput(dst, count, value, at);
}

}  // namespace AscendC
