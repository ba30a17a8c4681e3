// Comparisons, which give a bit for each lane, and selection by such bits.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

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
  if (Sim::issue(at, "GetCmpMask", Sim::kPlain, Sim::first<char>(16), dst.runs_(16), {})) {
    std::memcpy(dst.raw_(), Sim::compared(), 16);
  }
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

}  // namespace AscendC
