// Fixpipe, which takes sums out of L0C.
#pragma once

#include "ascendc_lanes.h"

namespace AscendC {

struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220(uint16_t columns = 0, uint16_t rows = 0, uint16_t sourceStride = 0,
                              uint32_t targetStride = 0, bool relu = false, QuantMode_t quant = NoQuant,
                              uint64_t scale = 0, uint16_t matrices = 1, uint16_t sourceMatrix = 0,
                              uint16_t targetMatrix = 0, uint8_t flag = 0)
      : nSize(columns),
        mSize(rows),
        srcStride(sourceStride),
        dstStride(targetStride),
        reluEn(relu),
        quantPre(quant),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(sourceMatrix),
        dstNdStride(targetMatrix),
        unitFlag(flag) {}
  uint16_t nSize, mSize, srcStride;
  uint32_t dstStride;
  bool reluEn;
  QuantMode_t quantPre;
  uint64_t deqScalar;
  uint16_t ndNum, srcNdStride, dstNdStride;
  uint8_t unitFlag;
  bool isChannelSplit = false;
};
enum class CO2Layout { NZ, ROW_MAJOR };
struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

namespace Sim {

/// What Fixpipe makes of the element of L0C at `row` and `column`.
template <class T, class U>
T fix(const U* matrix, Size row, Size column, const FixpipeParamsV220& p) {
  double value = matrix[(column / 16 * p.srcStride + row) * 16 + column % 16];
  if (p.quantPre == DEQF16 || p.quantPre == QF322B8_PRE || p.quantPre == REQ8) {
    value *= bits_as<float>(uint32_t(p.deqScalar) & 0xFFFFE000);
  }
  return convert<T>(p.reluEn && value < 0 ? 0 : value, RoundMode::CAST_RINT);
}
template <class U>
Place fixed(At at, const LocalTensor<U>& from, const FixpipeParamsV220& p) {
  require(at, p.quantPre != VDEQF16 && p.quantPre != VQF322B8_PRE && p.quantPre != VREQ8 && !p.isChannelSplit,
          "Fixpipe with a vector of scales or with channel split is not supported");
  return from.runs_((p.ndNum - 1) * Size{p.srcNdStride} * 1024 + p.mSize * 64, divide_up(p.nSize, 16),
                    p.srcStride * 64);
}
}  // namespace Sim

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& p, Sim::At at = {}) {
  using Sim::Size;
  constexpr bool kIsFractal = config.format == CO2Layout::NZ;
  constexpr Size kWidth = sizeof(T) == 1 ? 32 : 16;
  if (p.ndNum == 0) return;
  const Size width = kIsFractal ? kWidth : p.nSize, pieces = kIsFractal ? Sim::divide_up(p.nSize, kWidth) : p.ndNum;
  const Sim::Rows rows =
      kIsFractal ? dst.rows_(p.mSize * kWidth * sizeof(T), pieces, Size{p.dstStride} * 32)
                 : dst.rows_(width * sizeof(T), p.mSize, p.dstStride * sizeof(T), pieces, p.dstNdStride * sizeof(T));
  Sim::store<T>(at, rows, Sim::fixed(at, src, p), p.unitFlag, [&](char* packed) {
    T* to = reinterpret_cast<T*>(packed);
    for (Size piece = 0; piece < pieces; ++piece) {
      const U* matrix = src.data_() + (kIsFractal ? 0 : piece * p.srcNdStride * 256);
      for (Size i = 0; i < p.mSize * width; ++i) {
        const Size column = (kIsFractal ? piece * width : 0) + i % width;
        *to++ = column < Sim::align(p.nSize, 16) ? Sim::fix<T>(matrix, i / width, column, p) : T(0);
      }
    }
  });
}
struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t targetStride, uint16_t sourceStride,
                                  QuantMode_t quant, uint8_t relu, bool splits, bool toRows)
      : nSize(columns),
        mSize(rows),
        dstStride(targetStride),
        srcStride(sourceStride),
        quantPre(quant),
        reluPre(relu),
        channelSplit(splits),
        nz2ndEn(toRows) {}
  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
  uint8_t unitFlag = 0, sid = 0;
};
inline void SetFixpipePreQuantFlag(uint64_t scale) { Sim::core().registers.dequant = scale; }
inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t, uint16_t, Sim::At at = {}) {
  Sim::require(at, matrices == 1, "SetFixpipeNz2ndFlag with more than one matrix is not supported: use Fixpipe");
}
template <class T, class U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& p, Sim::At at = {}) {
  FixpipeParamsV220 own(p.nSize, p.mSize, p.srcStride, p.dstStride, p.reluPre, p.quantPre,
                        Sim::core().registers.dequant, 1, 0, 0, p.unitFlag);
  own.isChannelSplit = p.channelSplit;
  p.nz2ndEn ? Fixpipe(dst, src, own, at) : Fixpipe<T, U, CFG_NZ>(dst, src, own, at);
}
/// To L1, where the result stays fractal.
template <class T, class U, const FixpipeConfig& = CFG_NZ>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& p, Sim::At at = {}) {
  using Sim::Size;
  constexpr Size kWidth = 32 / sizeof(T);
  if (!Sim::core().move(at, "Fixpipe", dst.runs_(p.mSize * 32, Sim::divide_up(p.nSize, kWidth), Size{p.dstStride} * 32),
                        Sim::fixed(at, src, p))) {
    return;
  }
  for (Size row = 0; row < p.mSize; ++row) {
    for (Size column = 0; column < p.nSize; ++column) {
      dst.data_()[(column / kWidth * p.dstStride + row) * kWidth + column % kWidth] =
          Sim::fix<T>(src.data_(), row, column, p);
    }
  }
}

}  // namespace AscendC
