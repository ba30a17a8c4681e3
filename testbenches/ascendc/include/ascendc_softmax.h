// Softmax, whole or a step at a time. It is timed as the other functions of the library are.
#pragma once

#include "ascendc_math.h"

struct SoftMaxTiling {
  uint32_t srcM = 0, srcK = 0, srcSize = 0, outMaxM = 0, outMaxK = 0, outMaxSize = 0, splitM = 0, splitK = 0,
           splitSize = 0, reduceM = 0, reduceK = 0, reduceSize = 0, rangeM = 0, tailM = 0, tailSplitSize = 0,
           tailReduceSize = 0;
};

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
namespace tiling {
using ::SoftMaxTiling;
}
namespace Sim {
/// Times a pass over the rows of a softmax, and gives each row to `visit` with its greatest element.
template <class T, class Visit>
void each_row(At at, const char* name, const LocalTensor<T>& to, const LocalTensor<T>& from, SoftMaxShapeInfo shape,
              Visit visit) {
  if (shape.srcM == 0) {
    const ShapeInfo& own = from.shape_;
    require(at, own.shapeDim == 2, "a softmax needs a SoftMaxShapeInfo, or a source with a shape of rank 2");
    shape = {own.shape[0], own.shape[1], own.originalShape[0], own.originalShape[1]};
  }
  const Size all = Size{shape.srcM} * shape.srcK;
  if (!issue(at, name, formula<T>(9), first<T>(all), to.place_(all), {from.place_(all)})) return;
  for (Size row = 0; row < shape.srcM; ++row) {
    const T* x = from.data_() + row * shape.srcK;
    double top = -INFINITY;
    for (Size i = 0; i < shape.oriSrcK; ++i) top = std::fmax(top, double(x[i]));
    visit(row, to.data_() + row * shape.srcK, x, Size{shape.oriSrcK}, top);
  }
}
/// Where a row keeps its sum or maximum, which fills a block.
template <class U>
U* row_block(At at, const LocalTensor<U>& tensor, Size row) {
  require(at, tensor.offset_ + (row + 1) * 32 <= tensor.limit_, "out of bounds: a softmax keeps 32 B for each row");
  return tensor.data_() + row * 32 / sizeof(U);
}
template <class U>
void keep(At at, const LocalTensor<U>& tensor, Size row, double value) {
  for (Size i = 0; tensor.memory_() != Memory::none && i < 32 / sizeof(U); ++i) {
    row_block(at, tensor, row)[i] = U(value);
  }
}
}  // namespace Sim

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
};
/// One step of a running softmax: the exponentials are left undivided, and `scales` says how the earlier ones shrink.
template <class T, bool updates = false, bool = false, bool = false, bool = false,
          const SoftmaxConfig& = Sim::kDefault<SoftmaxConfig>, class U>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                    const LocalTensor<T>& src, const LocalTensor<T>& scales, const LocalTensor<U>& oldSums,
                    const LocalTensor<U>& oldMaxima, const SoftMaxTiling&, SoftMaxShapeInfo shape = {},
                    Sim::At at = {}) {
  Sim::each_row(at, "SoftmaxFlashV2", dst, src, shape,
                [&](Sim::Size row, T* y, const T* x, Sim::Size count, double top) {
                  const double before = updates ? double(*Sim::row_block(at, oldMaxima, row)) : top;
                  top = std::fmax(top, before);
                  double sum = updates ? std::exp(before - top) * double(*Sim::row_block(at, oldSums, row)) : 0;
                  for (Sim::Size i = 0; i < count; ++i) {
                    sum += std::exp(double(x[i]) - top), y[i] = T(std::exp(double(x[i]) - top));
                  }
                  Sim::keep(at, sums, row, sum), Sim::keep(at, maxima, row, top);
                  if (updates) Sim::keep(at, scales, row, std::exp(before - top));
                });
}
template <class T, bool updates = false, bool = false, bool = false, bool = false,
          const SoftmaxConfig& = Sim::kDefault<SoftmaxConfig>, class U>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
                    const LocalTensor<T>& src, const LocalTensor<T>& scales, const LocalTensor<U>& oldSums,
                    const LocalTensor<U>& oldMaxima, const LocalTensor<uint8_t>&, const SoftMaxTiling& tiling,
                    SoftMaxShapeInfo shape = {}, Sim::At at = {}) {
  SoftmaxFlashV2<T, updates>(dst, sums, maxima, src, scales, oldSums, oldMaxima, tiling, shape, at);
}

template <class T, auto... options, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const SoftMaxTiling&, SoftMaxShapeInfo shape = {}, Sim::At at = {}) {
  Sim::each_row(at, "SoftMax", dst, src, shape, [&](Sim::Size row, T* y, const T* x, Sim::Size count, double top) {
    double sum = 0;
    for (Sim::Size i = 0; i < count; ++i) sum += std::exp(double(x[i]) - top);
    for (Sim::Size i = 0; i < count; ++i) y[i] = T(std::exp(double(x[i]) - top) / sum);
    Sim::keep(at, sums, row, sum), Sim::keep(at, maxima, row, top);
  });
}
template <class T, auto... options, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
             const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const SoftMaxTiling& tiling,
             SoftMaxShapeInfo shape = {}, Sim::At at = {}) {
  SoftMax(dst, sums, maxima, src, tiling, shape, at);
}
template <class T, auto... options>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             SoftMaxShapeInfo shape = {}, Sim::At at = {}) {
  SoftMax(dst, LocalTensor<T>(), LocalTensor<T>(), src, tiling, shape, at);
}
template <class T, auto... options>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&,
             const SoftMaxTiling& tiling, SoftMaxShapeInfo shape = {}, Sim::At at = {}) {
  SoftMax(dst, src, tiling, shape, at);
}
/// The tiling only splits the work to fit the scratch space, which is not used.
template <class... Any>
constexpr SoftMaxTiling SoftMaxTilingFunc(const Any&...) {
  return {};
}
template <class... Any>
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const Any&...) {
  return {};
}

}  // namespace AscendC
