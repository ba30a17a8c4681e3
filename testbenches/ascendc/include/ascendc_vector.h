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
    if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
      return T(a * scale);
    } else {
      return convert<T>(a, mode);
    }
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
