// Sorting. A sorted element is 8 B, a score and then an index, and the order is descending.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

namespace Sim {
template <class T>
struct Scored {
  T score;
  alignas(4) uint32_t index;
};
template <class T>
Scored<T>* scored(const LocalTensor<T>& tensor) {
  return reinterpret_cast<Scored<T>*>(tensor.raw_());
}
/// Two elements a cycle, in each pass.
inline bool issue_sort(At at, const char* name, Size elements, Size passes, Place to,
                       std::initializer_list<Place> from) {
  return issue(at, name, {16.0 * passes, 0}, first<uint64_t>(elements), to, from);
}

template <class T>
void sort(At at, Size run, const LocalTensor<T>& to, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          Size count) {
  Size passes = 1;
  for (Size sorted = 32; sorted < run; sorted *= 4) ++passes;
  if (!issue_sort(at, "Sort", count, passes, to.runs_(count * 8), {scores.place_(count), indices.place_(count)})) {
    return;
  }
  Scored<T>* all = new Scored<T>[count]();
  for (Size i = 0; i < count; ++i) {
    const Scored<T> next{scores.data_()[i], indices.data_()[i]};
    Size place = i;
    while (place % run > 0 && all[place - 1].score < next.score) --place;
    std::memmove(all + place + 1, all + place, (i - place) * 8);
    all[place] = next;
  }
  std::memcpy(to.raw_(), all, count * 8);
  delete[] all;
}
}  // namespace Sim

template <class T>
constexpr uint32_t GetSortLen(uint32_t elements) {
  return elements * 8 / sizeof(T);
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t elements) {
  return GetSortLen<T>(elements);
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeats, Sim::At at = {}) {
  Sim::sort(at, 32, dst, scores, indices, repeats * 32);
}
template <class T, bool isFull>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>&, int32_t repeats, Sim::At at = {}) {
  Sim::sort(at, isFull ? repeats * 32 : 32, dst, scores, indices, repeats * 32);
}
template <class T>
void Concat(LocalTensor<T>& concatenated, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
  concatenated = src;
}
template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t repeats, Sim::At at = {}) {
  const Sim::Size count = repeats * 32;
  Sim::issue(at, "Extract", Sim::kPlain, Sim::first<uint64_t>(count), scores.place_(count), {sorted.runs_(count * 8)});
  if (!Sim::issue(at, "Extract", Sim::kPlain, Sim::first<uint64_t>(count), indices.place_(count),
                  {sorted.runs_(count * 8)})) {
    return;
  }
  for (Sim::Size i = 0; i < count; ++i) {
    const Sim::Scored<T> element = Sim::scored(sorted)[i];
    scores.data_()[i] = element.score, indices.data_()[i] = element.index;
  }
}

template <class T>
struct MrgSortSrcList {
  LocalTensor<T> src1, src2, src3, src4;
};
struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stops, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid),
        repeatTimes(repeats) {}
  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0, repeatTimes = 1;
};
/// Merges up to four sorted lists.
template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& p, Sim::At at = {}) {
  using Sim::Size;
  const LocalTensor<T>* lists[] = {&src.src1, &src.src2, &src.src3, &src.src4};
  Size lengths[4], total = 0;
  for (int i = 0; i < 4; ++i) total += lengths[i] = (p.validBit >> i & 1) * p.elementLengths[i];
  // An instruction names at most three sources; the first list's lanes carry the time.
  const auto place = [&](int i) {
    return lengths[i] == 0 ? Sim::Place{Sim::Memory::ub} : lists[i]->runs_(lengths[i] * 8, p.repeatTimes, total * 8);
  };
  Sim::issue_sort(at, "MrgSort", 0, 1, {Sim::Memory::ub}, {place(3)});
  if (!Sim::issue_sort(at, "MrgSort", total * p.repeatTimes, 1, dst.runs_(total * p.repeatTimes * 8),
                       {place(0), place(1), place(2)})) {
    return;
  }
  for (Size base = 0; base < total * p.repeatTimes; base += total) {
    uint16_t* taken = Sim::core().registers.merged;
    std::memset(taken, 0, 8);
    for (Size out = 0; out < total; ++out) {
      const auto head = [&](int i) { return Sim::scored(*lists[i])[base + taken[i]]; };
      int best = -1;
      for (int i = 0; i < 4; ++i) {
        if (taken[i] < lengths[i] && (best < 0 || head(i).score > head(best).score)) best = i;
      }
      Sim::scored(dst)[base + out] = head(best);
      if (++taken[best] == lengths[best] && p.ifExhaustedSuspension) return;
    }
  }
}
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  atlasim_reads_values();
  const uint16_t* taken = Sim::core().registers.merged;
  first = taken[0], second = taken[1], third = taken[2], fourth = taken[3];
}
template <class T, bool stops = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* taken,
             uint16_t valid, int32_t repeats, Sim::At at = {}) {
  MrgSort(dst, src, MrgSort4Info(lengths, stops, valid, repeats), at);
  if constexpr (stops) {
    atlasim_reads_values();
    for (int i = 0; i < 4; ++i) taken[i] = Sim::core().registers.merged[i];
  }
}

}  // namespace AscendC
