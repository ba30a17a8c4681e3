// Vector instructions that fold many lanes into one.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

enum class ReduceType { SUM, MAX, MIN };
enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

namespace Sim {
template <ReduceType type, class T>
struct Fold {
  double value = 0;
  Size index = 0;
  bool is_empty = true;

  void add(T element, Size place) {
    const double x = Wide<T>(element);
    if (type == ReduceType::SUM) {
      value += x;
    } else if (is_empty || x != x || (type == ReduceType::MAX ? x > value : x < value)) {
      value = x, index = place;
    }
    is_empty = false;
  }
  /// An index is an integer, kept in the bits of a T.
  void write(T* to, ReduceOrder order) const {
    if (order != ReduceOrder::ORDER_ONLY_INDEX) to[order == ReduceOrder::ORDER_INDEX_VALUE] = T(value);
    if (order != ReduceOrder::ORDER_ONLY_VALUE) to[order == ReduceOrder::ORDER_VALUE_INDEX] = bits_as<T>(index);
  }
};

/// Reduces each `group` of lanes. A repeat's results lie together, `stride` such sets from the last repeat's.
template <ReduceType type, class T>
void reduce_groups(At at, const char* name, Cost cost, const Lanes& lanes, Size group, const LocalTensor<T>& to,
                   Size stride, Walk<T> from, ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE) {
  const Size each = order < ReduceOrder::ORDER_ONLY_VALUE ? 2 : 1, pitch = stride * lanes.width / group * each;
  const Size groups = divide_up(lanes.reach(), group);
  if (!issue(at, name, cost, lanes, to.runs_(groups * each * sizeof(T), lanes.repeats, pitch * sizeof(T)),
             {from.place(lanes)})) {
    return;
  }
  double& total = core().registers.accumulator = 0;
  for (Size r = 0; r < lanes.repeats; ++r) {
    for (Size g = 0; g < groups; ++g) {
      Fold<type, T> fold;
      for (Size lane = g * group; lane < (g + 1) * group; ++lane) {
        if (lanes.is_on(r, lane)) fold.add(from.at(r, lane), lane);
      }
      if (!fold.is_empty) fold.write(to.data_() + r * pitch + g * each, order);
      const bool is_first = r == 0 && g == 0;
      if (type == ReduceType::SUM) {
        total += fold.value;
      } else if (is_first || (type == ReduceType::MAX ? fold.value > total : fold.value < total)) {
        total = fold.value, core().registers.extreme_index = r * lanes.width + fold.index;
      }
    }
  }
}

template <ReduceType type, class T>
void reduce_all(At at, const char* name, const Lanes& lanes, const LocalTensor<T>& to, Walk<T> from, bool with_index) {
  // A second, short pass folds the repeats' results.
  const Cost cost{kWholeReduce.cycles, kWholeReduce.latency + (lanes.repeats > 1 ? 53 : 0)};
  if (!issue(at, name, cost, lanes, to.place_(1 + with_index), {from.place(lanes)})) return;
  Fold<type, T> fold;
  lanes.each([&](Size r, Size lane) { fold.add(from.at(r, lane), from.index(r, lane)); });
  fold.write(to.data_(), with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE);
  core().registers.accumulator = fold.value;
  core().registers.extreme_index = fold.index;
}

/// Reduces a matrix along its rows or down its columns.
template <ReduceType type, class T>
void reduce_axis(At at, const char* name, bool along_rows, const LocalTensor<T>& to, const LocalTensor<T>& from,
                 Size rows, Size columns, Size pitch, double scale = 1) {
  const Size results = along_rows ? rows : columns;
  if (!issue(at, name, along_rows ? kWholeReduce : kPlain, first<T>(rows * pitch), to.place_(results),
             {from.runs_(columns * sizeof(T), rows, pitch * sizeof(T))})) {
    return;
  }
  for (Size i = 0; i < results; ++i) {
    Fold<type, T> fold;
    for (Size j = 0; j < (along_rows ? columns : rows); ++j) {
      fold.add(from.data_()[along_rows ? i * pitch + j : j * pitch + i], j);
    }
    to.data_()[i] = T(fold.value * scale);
  }
}
template <class T>
constexpr Size padded(Size elements) {
  return align(elements, 32 / sizeof(T));
}
}  // namespace Sim

template <ReduceType type, class T, class U = T, bool setsMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Mask mask, int32_t repeats,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, Sim::At at = {}) {
  Sim::reduce_groups<type>(at, "WholeReduce", Sim::kWholeReduce, Sim::masked<setsMask, T>(mask, repeats),
                           Sim::lanes_of<T>(), dst, dstRepStride, Sim::walk(src, srcBlkStride, srcRepStride),
                           type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order);
}
template <ReduceType type, class T, class U = T, bool setsMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Mask mask, int32_t repeats,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, Sim::At at = {}) {
  Sim::reduce_groups<type>(at, "BlockReduce", {1, Sim::kWholeReduce.latency}, Sim::masked<setsMask, T>(mask, repeats),
                           32 / sizeof(T), dst, dstRepStride, Sim::walk(src, srcBlkStride, srcRepStride));
}
template <class T, bool setsMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, Sim::Mask mask,
                   int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, Sim::At at = {}) {
  Sim::reduce_groups<ReduceType::SUM>(at, "PairReduceSum", Sim::kPlain, Sim::masked<setsMask, T>(mask, repeats), 2, dst,
                                      dstRepStride, Sim::walk(src, srcBlkStride, srcRepStride));
}
template <ReduceType type, class T, class U = T, bool setsMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Mask mask, int32_t repeats,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, Sim::At at = {}) {
  static_assert(type == ReduceType::SUM);
  PairReduceSum<T, setsMask>(dst, src, repeats, mask, dstRepStride, srcBlkStride, srcRepStride, at);
}
template <class T, bool setsMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask, int32_t,
                     int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride, Sim::At at = {}) {
  ReduceRepeat<ReduceType::SUM, T, T, setsMask>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride, {},
                                                at);
}

namespace Pattern::Reduce {
struct AR {
  static constexpr bool kAlongRows = true;
};
struct RA {
  static constexpr bool kAlongRows = false;
};
}  // namespace Pattern::Reduce

#define ATLASIM_REDUCE_AXIS(Name, TYPE, scale)                                                                        \
  template <class T, class Axes, bool = false>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool isPadded,               \
            Sim::At at = {}) {                                                                                        \
    Sim::reduce_axis<ReduceType::TYPE>(at, #Name, Axes::kAlongRows, dst, src, shape[0], shape[1],                     \
                                       isPadded ? Sim::padded<T>(shape[1]) : shape[1], scale);                        \
  }                                                                                                                   \
  template <class T, class Axes, bool = false>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const uint32_t* shape, \
            bool isPadded, Sim::At at = {}) {                                                                         \
    Name<T, Axes>(dst, src, shape, isPadded, at);                                                                     \
  }
#define ATLASIM_REDUCE(Name, TYPE)                                                                                  \
  ATLASIM_REDUCE_AXIS(Reduce##Name, TYPE, 1)                                                                        \
  template <class T, bool setsMask = true>                                                                          \
  void WholeReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::Mask mask, int32_t repeats,     \
                         int32_t dstRep, int32_t srcBlk, int32_t srcRep, ReduceOrder order = {}, Sim::At at = {}) { \
    ReduceRepeat<ReduceType::TYPE, T, T, setsMask>(dst, src, mask, repeats, dstRep, srcBlk, srcRep, order, at);     \
  }                                                                                                                 \
  template <class T, bool setsMask = true>                                                                          \
  void BlockReduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, Sim::Mask mask,     \
                         int32_t dstRep, int32_t srcBlk, int32_t srcRep, Sim::At at = {}) {                         \
    ReduceDataBlock<ReduceType::TYPE, T, T, setsMask>(dst, src, mask, repeats, dstRep, srcBlk, srcRep, at);         \
  }                                                                                                                 \
  template <class T, bool = true>                                                                                   \
  void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t count,     \
                    bool withIndex = false, Sim::At at = {}) {                                                      \
    const Sim::Lanes lanes = Sim::first<T>(count);                                                                  \
    Sim::reduce_all<ReduceType::TYPE>(at, "Reduce" #Name, lanes, dst, Sim::dense(src, lanes), withIndex);           \
  }                                                                                                                 \
  template <class T>                                                                                                \
  void Reduce##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, Sim::Mask mask,    \
                    int32_t repeats, int32_t srcRep, bool withIndex = false, Sim::At at = {}) {                     \
    Sim::reduce_all<ReduceType::TYPE>(at, "Reduce" #Name, Sim::masked<true, T>(mask, repeats), dst,                 \
                                      Sim::walk(src, 1, srcRep), withIndex);                                        \
  }
ATLASIM_REDUCE(Sum, SUM)
ATLASIM_REDUCE(Max, MAX)
ATLASIM_REDUCE(Min, MIN)
ATLASIM_REDUCE_AXIS(ReduceMean, SUM, 1.0 / shape[Axes::kAlongRows])

/// The last sum; as an integer, the bits of a float.
template <class T = int64_t>
T GetAccVal() {
  atlasim_reads_values();
  const float sum = Sim::core().registers.accumulator;
  return std::is_integral_v<T> ? Sim::bits_as<T>(sum) : T(sum);
}
/// The last reduction to a maximum or minimum: its value, and its index in the bits of a T.
template <class T>
void GetReduceMaxMinCount(T& value, T& index) {
  value = GetAccVal<T>();
  index = Sim::bits_as<T>(Sim::core().registers.extreme_index);
}
template <class T>
T GetReduceRepeatSumSpr() {
  return GetAccVal<T>();
}

struct SumParams {
  uint32_t outter = 1, inner = 0, n = 0;
};
using MeanParams = SumParams;
#define ATLASIM_ROW_SUM(Name, scale)                                                                               \
  template <class T, class... Options>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& p, Sim::At at = {}) {           \
    Sim::reduce_axis<ReduceType::SUM>(at, #Name, true, dst, src, p.outter, p.n, p.inner, scale);                   \
  }                                                                                                                \
  template <class T, class... Options>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const SumParams& p, \
            Sim::At at = {}) {                                                                                     \
    Name(dst, src, p, at);                                                                                         \
  }
ATLASIM_ROW_SUM(Sum, 1)
ATLASIM_ROW_SUM(Mean, 1.0 / p.n)

}  // namespace AscendC
