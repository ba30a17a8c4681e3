// Tensors in global memory and in a core's buffers.
#pragma once

#include "ascendc_language.h"

namespace AscendC {

enum class TPosition {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  TSCM,
  C2PIPE2GM,
  MAX
};
using QuePosition = TPosition;
enum class Hardware { UB, L1, L0A, L0B, L0C, BIAS, GM };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class CacheLine { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class DataFormat { ND, NZ, NCHW, NC1HWC0, NHWC };
inline constexpr int K_MAX_DIM = 8;

namespace Sim {
constexpr Memory memory_of(TPosition position) {
  switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM: return Memory::l1;
    case TPosition::A2: return Memory::l0a;
    case TPosition::B2: return Memory::l0b;
    case TPosition::C2: return Memory::bias;
    case TPosition::CO1: return Memory::l0c;
    case TPosition::GM:
    case TPosition::MAX:
    case TPosition::C2PIPE2GM: return Memory::none;
    default: return Memory::ub;
  }
}
}  // namespace Sim

struct ShapeInfo {
  uint8_t shapeDim = 0, originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat{};

  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* sizes, uint8_t originalRank, const uint32_t* original, DataFormat format)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    std::memcpy(shape, sizes, Sim::least(rank, K_MAX_DIM) * sizeof *sizes);
    std::memcpy(originalShape, original, Sim::least(originalRank, K_MAX_DIM) * sizeof *sizes);
  }
  ShapeInfo(uint8_t rank, const uint32_t* sizes, DataFormat format = {})
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
};

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  uint8_t logicPos = uint8_t(TPosition::MAX);
};

template <class T>
class LocalTensor;
namespace Sim {
/// `a + b` or the like, waiting for a tensor to be assigned to.
template <class T, class Operand = T>
struct Formula {
  const LocalTensor<Operand>&a, &b;
  void (*run)(const LocalTensor<T>&, const LocalTensor<Operand>&, const LocalTensor<Operand>&);
};
}  // namespace Sim

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, uint32_t elements, Sim::At at = {})
      : position_(position), offset_(address), bytes_(elements * sizeof(T)), limit_(Sim::align(offset_ + bytes_, 32)) {
    Sim::core().reserve(at, memory_(), offset_ + bytes_);
  }

  template <class Operand>
  void operator=(const Sim::Formula<T, Operand>& formula) {
    formula.run(*this, formula.a, formula.b);
  }
  LocalTensor operator[](uint32_t index) const {
    LocalTensor view = *this;
    view.offset_ += Sim::Size{index} * sizeof(T);
    view.bytes_ -= Sim::least(bytes_, Sim::Size{index} * sizeof(T));
    return view;
  }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> view;
    view.position_ = position_, view.offset_ = offset_, view.bytes_ = bytes_, view.limit_ = limit_;
    return view;
  }

  T GetValue(uint32_t index, Sim::At at = {}) const {
    atlasim_reads_values();
    Sim::core().touch(at, (*this)[index].place_(1), false);
    return data_()[index];
  }
  template <class U>
  void SetValue(uint32_t index, U value, Sim::At at = {}) const {
    Sim::core().touch(at, (*this)[index].place_(1), true);
    data_()[index] = static_cast<T>(value);
  }
  T& operator()(uint32_t index, Sim::At at = {}) const {
    GetValue(index, at);
    return data_()[index];
  }
  /// A host address, so that `__ubuf__` pointers made from it work.
  uint64_t GetPhyAddr(uint32_t index = 0) const {
    atlasim_reads_values();
    return reinterpret_cast<uint64_t>(data_() + index);
  }

  uint32_t GetSize() const { return bytes_ / sizeof(T); }
  uint32_t GetLength() const { return bytes_; }
  void SetSize(uint32_t elements) { bytes_ = elements * sizeof(T); }
  void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
  int32_t GetPosition() const { return int32_t(position_); }
  void SetAddr(const TBuffAddr& address) {
    position_ = TPosition(address.logicPos), offset_ = address.bufferAddr, bytes_ = address.dataLen;
    limit_ = ~Sim::Size{0};
  }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& from, uint32_t index) {
    *this = from[index].template ReinterpretCast<T>();
  }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }
  void SetUserTag(int32_t tag) { tag_ = tag; }
  int32_t GetUserTag() const { return tag_; }

  // For the other headers.
  Sim::Memory memory_() const { return Sim::memory_of(position_); }
  T* data_() const { return reinterpret_cast<T*>(Sim::core().memory[int(memory_()) % Sim::kMemories] + offset_); }
  char* raw_() const { return reinterpret_cast<char*>(data_()); }
  Sim::Place runs_(Sim::Size bytes, Sim::Size count = 1, Sim::Size stride = 0) const {
    return {memory_(), offset_, limit_, bytes, count, stride};
  }
  Sim::Place place_(Sim::Size elements) const { return runs_(elements * sizeof(T)); }

  TPosition position_ = TPosition::MAX;
  Sim::Size offset_ = 0, bytes_ = 0, limit_ = 0;
  ShapeInfo shape_;
  int32_t tag_ = 0;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  void SetGlobalBuffer(T* start, uint64_t elements = 0) { start_ = start, size_ = elements; }
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    skips_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }
  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor view = *this;
    view.start_ += index;
    view.size_ -= Sim::least(size_, index);
    return view;
  }
  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    return {reinterpret_cast<U*>(start_), size_ * sizeof(T) / sizeof(U), skips_l2_};
  }

  T& operator()(uint64_t index, Sim::At at = {}) const {
    atlasim_reads_values();
    Sim::core().read(at, (*this)[index].raw_(), sizeof(T));
    return start_[index];
  }
  T GetValue(uint64_t index, Sim::At at = {}) const { return (*this)(index, at); }
  void SetValue(uint64_t index, T value, Sim::At at = {}) const {
    Sim::core().write(at, (*this)[index].raw_(), &value, sizeof value);
  }
  T* GetPhyAddr(uint64_t index = 0) const { return start_ + index; }
  uint64_t GetSize() const { return size_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // For the other headers.
  char* raw_() const { return (char*)start_; }
  Sim::Rows rows_(Sim::Size bytes, Sim::Size count = 1, Sim::Size pitch = 0, Sim::Size planes = 1,
                  Sim::Size plane_pitch = 0) const {
    return {raw_(), skips_l2_, bytes, count, pitch, planes, plane_pitch};
  }

  T* start_ = nullptr;
  uint64_t size_ = 0;
  bool skips_l2_ = false;
  ShapeInfo shape_{};
};

template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPositions[] = {TPosition::VECCALC, TPosition::A1,  TPosition::A2,
                                             TPosition::B2,      TPosition::CO1, TPosition::C2};

 public:
  template <TPosition position, class T>
  LocalTensor<T> Alloc(uint32_t elements, Sim::At at = {}) {
    const LocalTensor<T> tensor(position, top_, elements, at);
    top_ = tensor.limit_;
    return tensor;
  }
  template <TPosition position, class T, uint32_t elements>
  LocalTensor<T> Alloc(Sim::At at = {}) {
    return Alloc<position, T>(elements, at);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t elements, Sim::At at = {}) {
    return Alloc<kPositions[int(hardware)], T>(elements, at);
  }
  template <class T, uint32_t elements>
  LocalTensor<T> Alloc(Sim::At at = {}) {
    return Alloc<T>(elements, at);
  }
  uint32_t GetCurAddr() const { return top_; }

 private:
  uint32_t top_ = 0;
};

// A core's scalar accesses are coherent here, so there is nothing to clean.
template <class T, CacheLine, DcciDst = DcciDst::CACHELINE_OUT, class Tensor>
void DataCacheCleanAndInvalid(const Tensor&) {}
template <class T>
T ReadGmByPassDCache(T* address, Sim::At at = {}) {
  return GlobalTensor<T>{address}.GetValue(0, at);
}
template <class T>
void WriteGmByPassDCache(T* address, Sim::Same<T> value, Sim::At at = {}) {
  GlobalTensor<T>{address}.SetValue(0, value, at);
}

template <class Tensor>
void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t elements, const ShapeInfo& = {}, Sim::At at = {}) {
  std::printf("DumpTensor %u:", label);
  for (uint32_t i = 0; i < elements; ++i) std::printf(" %g", double(tensor.GetValue(i, at)));
  std::printf("\n");
}

}  // namespace AscendC
