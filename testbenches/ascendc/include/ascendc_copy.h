// DataCopy and DataCopyPad.
#pragma once

#include "ascendc_queue.h"

namespace AscendC {

struct DataCopyParams {
  constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t targetGap)
      : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(targetGap) {}
  uint16_t blockCount, blockLen;
  union {
    uint16_t srcStride, srcGap;
  };
  union {
    uint16_t dstStride, dstGap;
  };
};
struct DataCopyExtParams {
  constexpr DataCopyExtParams() : DataCopyExtParams(1, 0, 0, 0, 0) {}
  constexpr DataCopyExtParams(uint16_t count, uint32_t length, uint32_t sourceGap, uint32_t targetGap,
                              uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(targetGap), rsv(reserved) {}
  uint16_t blockCount;
  uint32_t blockLen, srcStride, dstStride, rsv;
};
template <class T>
struct DataCopyPadExtParams {
  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue = T(0);
  constexpr DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
      : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};
/// Its padding value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};
struct Nd2NzParams {
  constexpr Nd2NzParams() : Nd2NzParams(0, 0, 0, 0, 0, 0, 0, 0) {}
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t sourceMatrix, uint16_t sourceRow,
                        uint16_t targetColumn, uint16_t targetRow, uint16_t targetMatrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(sourceMatrix),
        srcDValue(sourceRow),
        dstNzC0Stride(targetColumn),
        dstNzNStride(targetRow),
        dstNzMatrixStride(targetMatrix) {}
  uint16_t ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride;
};

template <class T = float>
void SetAtomicAdd() {
  Sim::core().registers.combine = Sim::Combine::add;
}
template <class T = float>
void SetAtomicMax() {
  Sim::core().registers.combine = Sim::Combine::max;
}
template <class T = float>
void SetAtomicMin() {
  Sim::core().registers.combine = Sim::Combine::min;
}
template <class T>
void SetAtomicType() {}
inline void SetAtomicNone() { Sim::core().registers.combine = Sim::Combine::none; }
inline void DisableDmaAtomic() { SetAtomicNone(); }
template <class T, TPosition = TPosition::MAX>
void SetPadValue(T value) {
  Sim::core().registers.pad_value = Sim::bits_as<uint64_t>(value);
}

namespace Sim {
inline void copy_rows(char* to, Size to_pitch, const char* from, Size from_pitch, Size bytes, Size rows) {
  for (Size row = 0; row < rows; ++row) std::memmove(to + row * to_pitch, from + row * from_pitch, bytes);
}

template <class T, class Pack>
void store(At at, const Rows& to, const Place& from, unsigned unit_flag, const Pack& pack) {
  const auto run = [](const void* context, char* rows) { (*static_cast<const Pack*>(context))(rows); };
  core().store(at, to, from, type_of<T>(), unit_flag, {run, &pack});
}
template <class T>
void store_rows(At at, const GlobalTensor<T>& to, Size to_pitch, const LocalTensor<T>& from, Size from_pitch,
                Size bytes, Size rows) {
  store<T>(at, to.rows_(bytes, rows, to_pitch), from.runs_(bytes, rows, from_pitch), 0,
           [&](char* packed) { copy_rows(packed, bytes, from.raw_(), from_pitch, bytes, rows); });
}

/// `rows` runs of `blocks` blocks of 32 B, with gaps in blocks.
struct Blocks {
  Size rows, blocks, from_gap = 0, to_gap = 0;
  Size bytes() const { return blocks * 32; }
  Size from_pitch() const { return (blocks + from_gap) * 32; }
  Size to_pitch() const { return (blocks + to_gap) * 32; }
};
template <class T>
void copy(At at, const LocalTensor<T>& to, const GlobalTensor<T>& from, Blocks b) {
  if (core().load(at, to.runs_(b.bytes(), b.rows, b.to_pitch()), from.rows_(b.bytes(), b.rows, b.from_pitch()))) {
    copy_rows(to.raw_(), b.to_pitch(), from.raw_(), b.from_pitch(), b.bytes(), b.rows);
  }
}
template <class T>
void copy(At at, const GlobalTensor<T>& to, const LocalTensor<T>& from, Blocks b) {
  store_rows(at, to, b.to_pitch(), from, b.from_pitch(), b.bytes(), b.rows);
}
template <class T, class U>
void copy(At at, const LocalTensor<T>& to, const LocalTensor<U>& from, Blocks b) {
  // The bias table holds 32-bit values, and widens halves on the way in.
  constexpr Size kGrowth = sizeof(T) / sizeof(U);
  if (!core().move(at, "DataCopy", to.runs_(b.bytes(), b.rows, b.to_pitch()),
                   from.runs_(b.bytes() / kGrowth, b.rows, b.from_pitch()))) {
    return;
  }
  if constexpr (kGrowth == 1) {
    copy_rows(to.raw_(), b.to_pitch(), from.raw_(), b.from_pitch(), b.bytes(), b.rows);
  } else {
    for (Size i = 0; i < b.bytes() / sizeof(T); ++i) to.data_()[i] = T(from.data_()[i]);
  }
}

template <class T, class Params>
void load_padded(At at, const LocalTensor<T>& to, const GlobalTensor<T>& from, const Params& p, bool pads, Size left,
                 Size right, T value) {
  require(at, left * sizeof(T) <= 32 && right * sizeof(T) <= 32, "DataCopyPad pads at most 32 B on each side");
  const Size bytes = align(p.blockLen + (left + right) * sizeof(T), 32);
  const Size to_pitch = bytes + Size{p.dstStride} * 32, from_pitch = Size{p.blockLen} + p.srcStride;
  if (!core().load(at, to.runs_(bytes, p.blockCount, to_pitch), from.rows_(p.blockLen, p.blockCount, from_pitch))) {
    return;
  }
  for (Size row = 0; row < p.blockCount && p.blockLen > 0; ++row) {
    T* target = reinterpret_cast<T*>(to.raw_() + row * to_pitch);
    const char* source = from.raw_() + row * from_pitch;
    // With no padding asked for, a chip fills the last block with the row's first element.
    T fill = pads ? value : bits_as<T>(core().registers.pad_value);
    if (left + right == 0) std::memcpy(&fill, source, sizeof fill);
    for (Size i = 0; i < left; ++i) target[i] = fill;
    for (Size i = left + p.blockLen / sizeof(T); i < bytes / sizeof(T); ++i) target[i] = fill;
    std::memcpy(target + left, source, p.blockLen);
  }
}
}  // namespace Sim

template <class T, template <class> class To, template <class> class From, class U>
void DataCopy(const To<T>& dst, const From<U>& src, uint32_t count, Sim::At at = {}) {
  Sim::copy(at, dst, src, {1, count * sizeof(T) / 32});
}
template <class T, template <class> class To, template <class> class From, class U>
void DataCopy(const To<T>& dst, const From<U>& src, const DataCopyParams& p, Sim::At at = {}) {
  Sim::require(at, p.blockCount <= 4095, "DataCopy takes a blockCount of at most 4095");
  Sim::Size blocks = p.blockLen;
  if constexpr (std::is_same_v<To<T>, LocalTensor<T>>) {
    if (dst.memory_() == Sim::Memory::bias) blocks *= 2 * sizeof(T) / sizeof(U);  // Counted in 64 B of the source.
  }
  Sim::copy(at, dst, src, {p.blockCount, blocks, p.srcStride, p.dstStride});
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& p, Sim::At at = {}) {
  using Sim::Size;
  if (p.ndNum == 0 || p.nValue == 0) return;
  const Size bytes = p.dValue * sizeof(T), columns = Sim::divide_up(bytes, 32);
  const Size to_matrix = p.dstNzMatrixStride * sizeof(T), from_matrix = p.srcNdMatrixStride * sizeof(T);
  const Size column_bytes = (p.ndNum - 1) * to_matrix + ((p.nValue - 1) * Size{p.dstNzNStride} + 1) * 32;
  Sim::Rows rows = src.rows_(bytes, p.nValue, p.srcDValue * sizeof(T), p.ndNum, from_matrix);
  rows.to_fractal = dst.memory_() == Sim::Memory::l1;
  if (!Sim::core().load(at, dst.runs_(column_bytes, columns, Size{p.dstNzC0Stride} * 32), rows)) return;
  for (Size matrix = 0; matrix < p.ndNum; ++matrix) {
    for (Size row = 0; row < p.nValue; ++row) {
      for (Size column = 0; column < columns; ++column) {
        char* to = dst.raw_() + matrix * to_matrix + (column * p.dstNzC0Stride + row * p.dstNzNStride) * 32;
        std::memset(to, 0, 32);
        std::memcpy(to, src.raw_() + matrix * from_matrix + row * p.srcDValue * sizeof(T) + column * 32,
                    Sim::least(32, bytes - column * 32));
      }
    }
  }
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& p,
                 const DataCopyPadExtParams<T>& pad, Sim::At at = {}) {
  Sim::load_padded(at, dst, src, p, pad.isPad, pad.leftPadding, pad.rightPadding, pad.paddingValue);
}
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& p,
                 const DataCopyPadParams& pad, Sim::At at = {}) {
  Sim::load_padded(at, dst, src, p, pad.isPad, pad.leftPadding, pad.rightPadding, Sim::bits_as<T>(pad.paddingValue));
}
template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& p, Sim::At at = {}) {
  Sim::store_rows(at, dst, Sim::Size{p.blockLen} + p.dstStride, src,
                  Sim::align(p.blockLen, 32) + Sim::Size{p.srcStride} * 32, p.blockLen, p.blockCount);
}
template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& p, Sim::At at = {}) {
  DataCopyPad(dst, src, DataCopyExtParams(p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0), at);
}

}  // namespace AscendC
