// How a vector instruction walks its operands: masks, repeats and strides.
#pragma once

#include "ascendc_copy.h"

namespace AscendC {

enum class MaskMode { NORMAL, COUNTER };
enum class RoundMode { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat, bool = false)
      : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  uint32_t blockNumber = 8;
};
struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat,
                               uint8_t src0Repeat, uint8_t src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, dstRepStride = 8, src0RepStride = 8,
          src1RepStride = 8;
  uint32_t blockNumber = 8;
};

inline void SetMaskCount() { Sim::core().registers.mask_counts = true; }
inline void SetMaskNorm() { Sim::core().registers.mask_counts = false; }
template <class T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
  Sim::core().registers.mask_high = high;
  Sim::core().registers.mask_low = low;
}
template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t count) {
  const auto ones = [](int bits) { return bits <= 0 ? 0 : bits >= 64 ? FULL_MASK : (uint64_t{1} << bits) - 1; };
  mode == MaskMode::COUNTER ? SetVectorMask<T>(0, count) : SetVectorMask<T>(ones(count - 64), ones(count));
}
inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }

namespace Sim {

// From Huawei's table of vector rates, and the latencies that pto-isa fitted on a 910B3.
inline constexpr Cost kPlain{1, 0}, kScalarForm{1, 2}, kConvert{1, 3}, kWholeReduce{7, 22};
/// Exponentials, logarithms, roots and division take 32 elements a cycle, whatever their type.
template <class T>
constexpr Cost slow(Size latency) {
  return {8.0 / sizeof(T), latency};
}

/// A mask as a call gives it: a count of elements, or a bit for each.
struct Mask {
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  Mask(Number elements) : count(elements) {}
  Mask(const uint64_t* each) : bits(each) {}
  Size count = 0;
  const uint64_t* bits = nullptr;
};

/// The elements that an instruction works on: those of `repeats` x `width` that are on.
struct Lanes {
  Size width, repeats, total;
  Size low = FULL_MASK, high = FULL_MASK;

  bool is_on(Size repeat, Size lane) const {
    return repeat * width + lane < total && ((lane & 64 ? high : low) >> lane % 64 & 1);
  }
  /// One past the last lane of a repeat that is on.
  Size reach() const {
    const Size masked = width > 128 && high == FULL_MASK ? width
                        : width > 64 && high != 0        ? 128 - __builtin_clzll(high)
                                                         : (low == 0 ? 0 : 64 - __builtin_clzll(low));
    return least(least(width, total), masked);
  }
  template <class Visit>
  void each(Visit visit) const {
    for (Size repeat = 0; repeat < repeats; ++repeat) {
      for (Size lane = 0; lane < width; ++lane) {
        if (is_on(repeat, lane)) visit(repeat, lane);
      }
    }
  }
};

template <class... T>
constexpr Size lanes_of() {
  Size widest = 1;
  ((widest = most(widest, sizeof(T))), ...);
  return 256 / widest;
}
template <class... T>
Lanes first(int64_t count) {
  const Size total = count < 0 ? 0 : count;
  return {lanes_of<T...>(), divide_up(total, lanes_of<T...>()), total};
}
template <bool sets_mask, class... T>
Lanes masked(Mask mask, Size repeats) {
  const Core::Registers& registers = core().registers;
  if (sets_mask && mask.bits != nullptr) {
    SetVectorMask<half>(lanes_of<T...>() > 64 ? mask.bits[1] : 0, mask.bits[0]);
  } else if (sets_mask) {
    registers.mask_counts ? SetVectorMask<half, MaskMode::COUNTER>(mask.count)
                          : SetVectorMask<half>(int32_t(mask.count));
  }
  if (registers.mask_counts) return first<T...>(uint32_t(registers.mask_low));
  return {lanes_of<T...>(), repeats, lanes_of<T...>() * repeats, registers.mask_low, registers.mask_high};
}

/// An operand, with its strides in blocks of 32 B.
template <class T>
struct Walk {
  static constexpr Size kPerBlock = 32 / sizeof(T);
  const LocalTensor<T>& tensor;
  Size block, repeat;
  T* data = tensor.data_();

  Size index(Size r, Size lane) const { return (r * repeat + lane / kPerBlock * block) * kPerBlock + lane % kPerBlock; }
  T& at(Size r, Size lane) const { return data[index(r, lane)]; }
  Place place(const Lanes& lanes) const {
    if (lanes.repeats == 0 || lanes.reach() == 0) return tensor.place_(0);
    if (block == 1 && repeat * kPerBlock == lanes.width && lanes.reach() == lanes.width) {
      return tensor.place_(lanes.total);
    }
    if (lanes.repeats == 1 && block > 1) return tensor.runs_(32, divide_up(lanes.reach(), kPerBlock), block * 32);
    return tensor.runs_((index(0, lanes.reach() - 1) + 1) * sizeof(T), repeat == 0 ? 1 : lanes.repeats, repeat * 32);
  }
};
template <class T>
Walk<T> walk(const LocalTensor<T>& tensor, Size block, Size repeat) {
  return {tensor, block, repeat};
}
template <class T>
Walk<T> dense(const LocalTensor<T>& tensor, const Lanes& lanes) {
  return {tensor, 1, lanes.width * sizeof(T) / 32};
}

/// Times an instruction, and says whether its data is wanted.
inline bool issue(At at, const char* name, Cost cost, const Lanes& lanes, Place to, std::initializer_list<Place> from) {
  const Size elements = lanes.reach() == 0 ? 0 : lanes.total;
  return core().vector(at, name, to, from, elements, 256 / lanes.width, cost);
}

/// `to = f(to, from...)` in every lane.
template <class F, class T, class... U>
void map(At at, const char* name, Cost cost, const Lanes& lanes, F f, Walk<T> to, Walk<U>... from) {
  require(at, ((from.tensor.offset_ % 32 == 0) && ... && (to.tensor.offset_ % 32 == 0)),
          "a vector operand must start on a multiple of 32 B");
  if (!issue(at, name, cost, lanes, to.place(lanes), {from.place(lanes)...})) return;
  // A repeat reads all that it needs before it writes, so operands may overlap.
  T results[256];
  for (Size r = 0; r < lanes.repeats; ++r) {
    for (Size lane = 0; lane < lanes.width; ++lane) {
      if (lanes.is_on(r, lane)) results[lane] = T(f(to.at(r, lane), Wide<U>(from.at(r, lane))...));
    }
    for (Size lane = 0; lane < lanes.width; ++lane) {
      if (lanes.is_on(r, lane)) to.at(r, lane) = results[lane];
    }
  }
}
template <class F, class T, class... U>
void map_first(At at, const char* name, Cost cost, int64_t count, F f, const LocalTensor<T>& to,
               const LocalTensor<U>&... from) {
  const Lanes lanes = first<T, U...>(count);
  map(at, name, cost, lanes, f, dense(to, lanes), dense(from, lanes)...);
}

/// Rounds as `mode` says, and saturates.
template <class To, class From>
To convert(From value, RoundMode mode) {
  const auto whole = [mode](double x) {
    switch (mode) {
      case RoundMode::CAST_FLOOR: return std::floor(x);
      case RoundMode::CAST_CEIL: return std::ceil(x);
      case RoundMode::CAST_ROUND: return std::round(x);
      case RoundMode::CAST_TRUNC: return std::trunc(x);
      case RoundMode::CAST_ODD:
        return x == std::trunc(x) || std::fmod(std::floor(x), 2) != 0 ? std::floor(x) : std::ceil(x);
      default: return std::nearbyint(x);
    }
  };
  if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    const long double x = std::is_integral_v<From> ? (long double)value : whole(value);
    return x != x ? 0 : x <= Limits::min() ? Limits::min() : x >= Limits::max() ? Limits::max() : To(x);
  } else if constexpr (std::is_same_v<To, From>) {
    return mode == RoundMode::CAST_NONE ? value : To(whole(value));
  } else {
    const double x = value;
    if (mode <= RoundMode::CAST_RINT || x == 0 || !std::isfinite(x)) return To(x);
    constexpr bool kIsHalf = std::is_same_v<To, half>;
    const int exponent = std::ilogb(x) < -14 && kIsHalf ? -14 : std::ilogb(x);
    const double step = std::ldexp(1.0, exponent - (kIsHalf ? 10 : sizeof(To) == 2 ? 7 : 23));
    return To(whole(x / step) * step);
  }
}

}  // namespace Sim

template <class From, class To, RoundMode mode>
To ScalarCast(From value) {
  return Sim::convert<To>(Sim::Wide<From>(value), mode);
}

}  // namespace AscendC
