// The cube core's own instructions: LoadData and Mmad.
//
// A fractal is 16 rows of 32 B. L0A holds them row by row; L0B holds B transposed, a row of K at a
// time; L0C holds fractals of 16 x 16, column by column.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

struct LoadData2DParams {
  constexpr LoadData2DParams(uint16_t start = 0, uint8_t repeats = 0, uint16_t stride = 0, uint8_t id = 0,
                             uint16_t gap = 0, bool transposes = false, uint8_t mode = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        sid(id),
        dstGap(gap),
        ifTranspose(transposes),
        addrMode(mode) {}
  uint16_t startIndex;
  uint8_t repeatTimes;
  uint16_t srcStride;
  uint8_t sid;
  uint16_t dstGap;
  bool ifTranspose;
  uint8_t addrMode;
};
using LoadData2dParams = LoadData2DParams;
struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams(uint16_t start = 0, uint8_t repeats = 0, uint16_t stride = 0, uint16_t gap = 0,
                                      uint16_t fractalGap = 0, uint8_t mode = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(fractalGap),
        addrMode(mode) {}
  uint16_t startIndex;
  uint8_t repeatTimes;
  uint16_t srcStride, dstGap, dstFracGap;
  uint8_t addrMode;
};
template <class T>
struct LoadData3DParamsV2 {
  uint8_t padList[4] = {};  ///< Left, right, top, bottom.
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  T padValue = T(0);
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};
struct MmadParams {
  constexpr MmadParams() = default;
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBias, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBias), cmatrixInitVal(fromZero) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t, bool, bool, bool)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}
  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false, cmatrixInitVal = true, isBias = false, kDirectionAlign = false, disableGemv = false;
};
namespace Sim {
/// The element at row `r` and column `c` of a grid of fractals, which are `down` and `across` fractals apart.
template <class T>
constexpr Size in_fractals(Size r, Size c, Size down, Size across) {
  constexpr Size kWidth = 32 / sizeof(T);
  return ((r / 16 * down + c / kWidth * across) * 16 + r % 16) * kWidth + c % kWidth;
}

template <class T>
void copy_fractals(T* to, const T* from, const LoadData2DParams& p) {
  constexpr Size kElements = 512 / sizeof(T);
  for (Size r = 0; r < p.repeatTimes; ++r, to += (1 + p.dstGap) * kElements) {
    const T* fractal = from + (p.startIndex + r * p.srcStride) * kElements;
    for (Size i = 0; i < kElements; ++i) to[i] = fractal[p.ifTranspose && sizeof(T) == 2 ? i % 16 * 16 + i / 16 : i];
  }
}

}  // namespace Sim

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& p, Sim::At at = {}) {
  if (Sim::core().move(at, "LoadData", dst.runs_(512, p.repeatTimes, (1 + p.dstGap) * 512),
                       src[p.startIndex * 512 / sizeof(T)].runs_(512, p.repeatTimes, p.srcStride * 512))) {
    Sim::copy_fractals(dst.data_(), src.data_(), p);
  }
}
template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& p, Sim::At at = {}) {
  if (Sim::core().load(at, dst.runs_(512, p.repeatTimes, (1 + p.dstGap) * 512),
                       src[p.startIndex * 512 / sizeof(T)].rows_(512, p.repeatTimes, p.srcStride * 512))) {
    Sim::copy_fractals(dst.data_(), src.start_, p);
  }
}

template <class T>
struct InitConstValueParams {
  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue = T(0);
};
/// Fills blocks of 32 B in L1, or of 512 B in L0.
template <class T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<Sim::Same<T>>& p, Sim::At at = {}) {
  const bool is_l1 = dst.memory_() == Sim::Memory::l1;
  const Sim::Size unit = is_l1 ? 32 : 512, pitch = (p.blockNum + p.dstGap) * unit;
  const Sim::Place place = dst.runs_(p.blockNum * unit, p.repeatTimes, pitch);
  if (!(is_l1 ? Sim::core().load(at, place, {}) : Sim::core().move(at, "InitConstValue", place, {Sim::Memory::l1}))) {
    return;
  }
  for (Sim::Size r = 0; r < p.repeatTimes; ++r) {
    for (Sim::Size i = 0; i < place.bytes / sizeof(T); ++i) dst.data_()[r * pitch / sizeof(T) + i] = p.initValue;
  }
}
template <class T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<Sim::Same<T>>& p, Sim::At at = {}) {
  InitConstValue(dst, p, at);
}

/// Each repeat transposes a square: one fractal of 16-bit elements, or two of other sizes.
template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2dTransposeParams& p,
                           Sim::At at = {}) {
  using Sim::Size;
  constexpr Size kSide = sizeof(T) == 1 ? 32 : 16, kSquare = kSide * kSide, kFractal = 512 / sizeof(T);
  const Size apart = 1 + p.dstFracGap;
  bool moves = false;
  for (Size part = 0; part < kSquare / kFractal; ++part) {
    moves = Sim::core().move(
        at, "LoadDataWithTranspose", dst[part * apart * kFractal].runs_(512, p.repeatTimes, (1 + p.dstGap) * 512),
        src[p.startIndex * kSquare].runs_(kSquare * sizeof(T), p.repeatTimes, p.srcStride * kSquare * sizeof(T)));
  }
  for (Size r = 0; moves && r < p.repeatTimes; ++r) {
    const T* from = src.data_() + (p.startIndex + r * p.srcStride) * kSquare;
    T* to = dst.data_() + r * (1 + p.dstGap) * kFractal;
    for (Size i = 0; i < kSquare; ++i) {
      to[Sim::in_fractals<T>(i / kSide, i % kSide, apart, apart)] =
          from[Sim::in_fractals<T>(i % kSide, i / kSide, 1, 1)];
    }
  }
}

/// Unfolds an image in NC1HWC0 into a matrix with a row for each place of the filter, and moves a tile of it.
template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& p, Sim::At at = {}) {
  using Sim::Size;
  constexpr Size kWidth = 32 / sizeof(T);
  const bool is_b = dst.memory_() == Sim::Memory::l0b, turns = is_b || p.enTranspose;
  const Size rows = turns ? p.kExtension : p.mExtension, columns = turns ? p.mExtension : p.kExtension;
  const Size high = Sim::divide_up(rows, 16), wide = Sim::divide_up(turns ? Sim::align(columns, 16) : columns, kWidth);
  const Size plane = Size{p.l1H} * p.l1W, window = p.filterH * p.filterW;
  Sim::require(at, window > 0 && p.strideW > 0 && plane > 0,
               "LoadData: the image, the filter and the strides must not be empty");
  const Size planes = Sim::divide_up(p.kStartPt + p.kExtension, kWidth * window),
             skipped = p.kStartPt / (kWidth * window);
  const bool is_plain = window == 1 && p.l1H == 1 && p.strideW == 1 && p.padList[0] == 0 && p.mStartPt < plane;
  const Sim::Place read = src[(skipped * plane + (is_plain ? p.mStartPt : 0)) * kWidth].runs_(
      (is_plain ? Sim::least(p.mExtension, plane - p.mStartPt) : plane) * 32, planes - skipped, plane * 32);
  if (!Sim::core().move(at, "LoadData", dst.runs_(high * wide * 512), read)) return;
  const int64_t across =
      (p.l1W + p.padList[0] + p.padList[1] - p.dilationFilterW * (p.filterW - 1) - 1) / p.strideW + 1;
  T* to = dst.data_();
  const T* from = src.data_();
  for (int64_t m = 0; m < p.mExtension; ++m) {
    for (int64_t k = 0; k < p.kExtension; k += kWidth) {
      const int64_t place = m + p.mStartPt, tap = (k + p.kStartPt) / kWidth % window;
      const Size y = place / across * p.strideH + tap / p.filterW * p.dilationFilterH - p.padList[2];
      const Size x = place % across * p.strideW + tap % p.filterW * p.dilationFilterW - p.padList[0];
      const T* block = from + ((k + p.kStartPt) / kWidth / window * plane + y * p.l1W + x) * kWidth;
      for (Size c = 0; c < kWidth; ++c) {
        to[Sim::in_fractals<T>(turns ? k + c : m, turns ? m : k + c, is_b ? 1 : wide, is_b ? high : 1)] =
            y < p.l1H && x < p.l1W ? block[c] : p.padValue;
      }
    }
  }
}

template <class T, class U, class V, class B>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const LocalTensor<B>& bias,
          const MmadParams& p, Sim::At at = {}) {
  using Sim::align;
  const Sim::Size depth = align(p.k * sizeof(U), 32);
  const bool has_bias = bias.memory_() != Sim::Memory::none;
  Sim::core().multiply(
      at, c.place_(align(p.m, 16) * align(p.n, 16)),
      a.runs_((p.m == 1 ? 1 : align(p.m, 16)) * (p.kDirectionAlign ? align(p.k, 16) * sizeof(U) : depth)),
      b.runs_(align(p.n, 16) * depth), bias.place_(has_bias ? p.n : 0),
      {p.m, p.n, p.k, Sim::type_of<U>(), p.unitFlag, !has_bias && (p.isBias || !p.cmatrixInitVal), p.kDirectionAlign});
}
template <class T, class U, class V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const MmadParams& p,
          Sim::At at = {}) {
  const bool from_table = p.cmatrixSource && !p.cmatrixInitVal;
  Mmad(c, a, b, from_table ? LocalTensor<T>(TPosition::C2, 0, p.n, at) : LocalTensor<T>(), p, at);
}
/// The multiply keeps full precision, and its time.
inline void SetHF32Mode(bool) {}
inline void SetHF32TransMode(bool) {}
inline void SetMMLayoutTransform(bool) {}

}  // namespace AscendC
