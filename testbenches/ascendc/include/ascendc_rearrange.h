// Vector instructions that move elements between lanes: broadcasts, gathers and transposes.
#pragma once

#include "ascendc_compare.h"

namespace AscendC {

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
                    {src.place_(height * width)})) {                                                        \
      return;                                                                                               \
    }                                                                                                       \
    for (Sim::Size i = rows * columns; i-- > 0;) {                                                          \
      dst.data_()[i] = src.data_()[i / columns % height * width + i % columns % width];                     \
    }                                                                                                       \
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
             {from.place_(from.GetSize()), offsets.place_(lanes.total)})) {
    return;
  }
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
                  {src.place_(src.GetSize()), offsets.place_(repeats * 8)})) {
    return;
  }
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
  if constexpr (!kIsFixed) {
    atlasim_reads_values(), bits = pattern.runs_(Sim::divide_up(width, 8), p.repeatTimes, p.src1RepeatStride * 32);
  }
  const auto keeps = [&](Size r, Size lane) {
    if constexpr (kIsFixed) {
      return pattern == 7 || (pattern < 3 ? lane % 2 == pattern - 1 : lane % 4 == pattern - 3);
    } else {
      return Sim::bit(pattern.raw_() + r * p.src1RepeatStride * 32, lane);
    }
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
  if (!Sim::issue(at, "GatherMask", Sim::kPlain, Sim::first<T>(width * p.repeatTimes), dst.place_(kept),
                  {read, bits})) {
    return;
  }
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
                  hull(dst, p.dstRepStride), {hull(src, p.srcRepStride)})) {
    return;
  }
  for (Sim::Size r = 0; r < p.repeatTimes; ++r) {
    T turned[16 * kPerBlock];
    for (int i = 0; i < 16 * kPerBlock; ++i) {
      turned[i] = reinterpret_cast<T*>(src[i % 16] + r * p.srcRepStride * 32)[i / 16];
    }
    for (int i = 0; i < 16; ++i) {
      std::memcpy(reinterpret_cast<T*>(dst[i] + r * p.dstRepStride * 32), turned + i * kPerBlock, 32);
    }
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
