// Vector instructions that cross lanes: reductions, broadcasts, gathers and transposes.
#pragma once

#include "ascendc_vector.h"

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
    if (type == ReduceType::SUM)
      value += x;
    else if (is_empty || x != x || (type == ReduceType::MAX ? x > value : x < value))
      value = x, index = place;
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
             {from.place(lanes)}))
    return;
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
             {from.runs_(columns * sizeof(T), rows, pitch * sizeof(T))}))
    return;
  for (Size i = 0; i < results; ++i) {
    Fold<type, T> fold;
    for (Size j = 0; j < (along_rows ? columns : rows); ++j)
      fold.add(from.data_()[along_rows ? i * pitch + j : j * pitch + i], j);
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

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams(uint16_t block = 1, uint16_t repeat = 8) : dstBlkStride(block), dstRepStride(repeat) {}
  uint16_t dstBlkStride, dstRepStride;
};
/// Each of eight elements fills a block.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats, const BrcbRepeatParams& p,
          Sim::At at = {}) {
  const Sim::Lanes lanes = Sim::first<T>(repeats * Sim::lanes_of<T>());
  const auto to = Sim::walk(dst, p.dstBlkStride, p.dstRepStride);
  if (!Sim::issue(at, "Brcb", Sim::kPlain, lanes, to.place(lanes), {src.place_(repeats * 8)})) return;
  for (Sim::Size r = 0; r < repeats; ++r) {
    T values[8];
    std::memcpy(values, src.data_() + r * 8, sizeof values);
    for (Sim::Size lane = 0; lane < lanes.width; ++lane) to.at(r, lane) = values[lane / to.kPerBlock];
  }
}

#define ATLASIM_BROADCAST(Name)                                                                             \
  template <class T, int32_t rank, int32_t axis, bool = false>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* to, const uint32_t* from, \
            Sim::At at = {}) {                                                                              \
    const Sim::Size rows = rank == 1 ? 1 : to[0], columns = to[rank - 1], height = rank == 1 ? 1 : from[0], \
                    width = from[rank - 1];                                                                 \
    if (!Sim::issue(at, #Name, Sim::kPlain, Sim::first<T>(rows * columns), dst.place_(rows * columns),      \
                    {src.place_(height * width)}))                                                          \
      return;                                                                                               \
    for (Sim::Size i = rows * columns; i-- > 0;)                                                            \
      dst.data_()[i] = src.data_()[i / columns % height * width + i % columns % width];                     \
  }                                                                                                         \
  template <class T, int32_t rank, int32_t axis, bool = false>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* to, const uint32_t* from, \
            const LocalTensor<uint8_t>&, Sim::At at = {}) {                                                 \
    Name<T, rank, axis>(dst, src, to, from, at);                                                            \
  }
ATLASIM_BROADCAST(Broadcast)
ATLASIM_BROADCAST(BroadCast)

namespace Sim {
template <class T>
void gather(At at, const Lanes& lanes, Walk<T> to, const LocalTensor<T>& from, const LocalTensor<uint32_t>& offsets,
            Size base) {
  // Five elements a cycle.
  if (!issue(at, "Gather", {lanes.width / 5.0, 0}, lanes, to.place(lanes),
             {from.place_(from.GetSize()), offsets.place_(lanes.total)}))
    return;
  const Size size = atlasim_host->size_of(Memory::ub);
  lanes.each([&](Size r, Size lane) {
    const Size offset = uint32_t(from.offset_ + base + offsets.data_()[r * lanes.width + lane]);
    require(at, offset + sizeof(T) <= size, "Gather: an offset is out of bounds of UB");
    std::memcpy(&to.at(r, lane), core().memory[0] + offset, sizeof(T));
  });
}
}  // namespace Sim
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, Sim::At at = {}) {
  Sim::gather(at, Sim::first<T>(count), Sim::walk(dst, 1, 8), src, offsets, base);
}
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            Sim::Mask mask, uint8_t repeats, uint16_t dstRepStride, Sim::At at = {}) {
  Sim::gather(at, Sim::masked<true, T>(mask, repeats), Sim::walk(dst, 1, dstRepStride), src, offsets, base);
}

using GatherRepeatParams = BrcbRepeatParams;
/// Gathers whole blocks, eight in a repeat.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             uint8_t repeats, const GatherRepeatParams& p, Sim::At at = {}) {
  const Sim::Lanes lanes = Sim::first<T>(repeats * Sim::lanes_of<T>());
  const auto to = Sim::walk(dst, p.dstBlkStride, p.dstRepStride);
  if (!Sim::issue(at, "Gatherb", Sim::kPlain, lanes, to.place(lanes),
                  {src.place_(src.GetSize()), offsets.place_(repeats * 8)}))
    return;
  for (Sim::Size i = 0; i < repeats * 8; ++i) {
    Sim::core().reserve(at, Sim::Memory::ub, src.offset_ + offsets.data_()[i] + 32);
    std::memcpy(&to.at(i / 8, i % 8 * to.kPerBlock), src.raw_() + offsets.data_()[i], 32);
  }
}

struct GatherMaskParams {
  constexpr GatherMaskParams(uint8_t block = 1, uint16_t repeats = 0, uint16_t repeat = 8, uint8_t patternRepeat = 8)
      : src0BlockStride(block), repeatTimes(repeats), src0RepeatStride(repeat), src1RepeatStride(patternRepeat) {}
  uint8_t src0BlockStride;
  uint16_t repeatTimes, src0RepeatStride;
  uint8_t src1RepeatStride;
};
/// Packs the elements that a pattern keeps. `kept` is known without data only for the fixed patterns.
template <class T, class Keep>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Keep& pattern, bool counts, uint32_t mask,
                const GatherMaskParams& p, uint64_t& kept, Sim::At at = {}) {
  using Sim::Size;
  constexpr bool kIsFixed = std::is_arithmetic_v<Keep>;
  const Size width = counts ? mask : Sim::lanes_of<T>();
  const auto from = Sim::walk(src, p.src0BlockStride, p.src0RepeatStride);
  Sim::Place bits{Sim::Memory::ub};
  if constexpr (!kIsFixed)
    atlasim_reads_values(), bits = pattern.runs_(Sim::divide_up(width, 8), p.repeatTimes, p.src1RepeatStride * 32);
  const auto keeps = [&](Size r, Size lane) {
    if constexpr (kIsFixed)
      return pattern == 7 || (pattern < 3 ? lane % 2 == pattern - 1 : lane % 4 == pattern - 3);
    else
      return Sim::bit(pattern.raw_() + r * p.src1RepeatStride * 32, lane);
  };
  const auto each_kept = [&](auto visit) {
    for (Size r = 0; r < p.repeatTimes; ++r) {
      for (Size lane = 0; lane < width; ++lane) {
        if (keeps(r, lane)) visit(r, lane);
      }
    }
  };
  Sim::core().reserve(at, bits.memory, bits.offset + (bits.count - 1) * bits.stride + bits.bytes);
  kept = 0;
  each_kept([&](Size, Size) { ++kept; });
  const Sim::Place read =
      src.runs_(width == 0 ? 0 : (from.index(0, width - 1) + 1) * sizeof(T), p.repeatTimes, from.repeat * 32);
  if (!Sim::issue(at, "GatherMask", Sim::kPlain, Sim::first<T>(width * p.repeatTimes), dst.place_(kept), {read, bits}))
    return;
  each_kept([&, to = dst.data_()](Size r, Size lane) mutable { *to++ = from.at(r, lane); });
}

/// Transposes 16 x 16 elements of two bytes.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::At at = {}) {
  if (!Sim::issue(at, "Transpose", Sim::kPlain, Sim::first<T>(256), dst.place_(256), {src.place_(256)})) return;
  T square[256];
  std::memcpy(square, src.data_(), sizeof square);
  for (int i = 0; i < 256; ++i) dst.data_()[i] = square[i % 16 * 16 + i / 16];
}

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams(bool dstHigh = false, bool srcHigh = false, uint8_t repeats = 1,
                                 uint16_t dstRepeat = 0, uint16_t srcRepeat = 0)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}
  bool dstHighHalf, srcHighHalf;
  uint8_t repeatTimes;
  uint16_t dstRepStride, srcRepStride;
};
/// Transposes sixteen blocks, given by address, into sixteen others.
template <class T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& p, Sim::At at = {}) {
  Sim::require(at, sizeof(T) > 1, "TransDataTo5HD of bytes is not supported");
  constexpr int kPerBlock = 32 / sizeof(T);
  const auto hull = [&](const uint64_t* blocks, Sim::Size stride) {
    Sim::Size low = blocks[0], high = low;
    for (int i = 1; i < 16; ++i) low = Sim::least(low, blocks[i]), high = Sim::most(high, blocks[i]);
    return Sim::Place{Sim::Memory::ub, low - Sim::Size(Sim::core().memory[0]),
                      FULL_MASK,       high - low + 32,
                      p.repeatTimes,   stride * 32};
  };
  if (!Sim::issue(at, "TransDataTo5HD", Sim::kPlain, Sim::first<T>(16 * kPerBlock * p.repeatTimes),
                  hull(dst, p.dstRepStride), {hull(src, p.srcRepStride)}))
    return;
  for (Sim::Size r = 0; r < p.repeatTimes; ++r) {
    T turned[16 * kPerBlock];
    for (int i = 0; i < 16 * kPerBlock; ++i)
      turned[i] = reinterpret_cast<T*>(src[i % 16] + r * p.srcRepStride * 32)[i / 16];
    for (int i = 0; i < 16; ++i)
      std::memcpy(reinterpret_cast<T*>(dst[i] + r * p.dstRepStride * 32), turned + i * kPerBlock, 32);
  }
}
template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16], const TransDataTo5HDParams& p,
                    Sim::At at = {}) {
  uint64_t to[16], from[16];
  for (int i = 0; i < 16; ++i) to[i] = uint64_t(dst[i].raw_()), from[i] = uint64_t(src[i].raw_());
  TransDataTo5HD<T>(to, from, p, at);
}

}  // namespace AscendC
