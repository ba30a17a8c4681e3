// Queues of buffers, and the TPipe that deals those out.
#pragma once

#include "ascendc_sync.h"

namespace AscendC {

/// Accepted, and without effect.
struct TQueConfig {
  bool nd2nz, nz2nd, scmBlockGroup;
  uint32_t bufferLen, bufferNumber, consumerSize;
  TPosition consumer[8];
  bool enableStaticEvtId, enableLoopQueue;
};

/// A queue of buffers that the pipe after `from` fills and the pipe before `to` empties.
template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  static constexpr TPosition kPosition = from == TPosition::GM || from == TPosition::CO1 || to == TPosition::A2 ||
                                                 to == TPosition::B2 || to == TPosition::C2 || to == TPosition::CO1
                                             ? (from == TPosition::CO1 ? from : to)
                                             : from;

  template <class T>
  LocalTensor<T> AllocTensor(Sim::At at = {}) {
    Sim::require(at, count_ > 0, "AllocTensor on a queue that InitBuffer has not been given");
    for (int tried = 0; tried < count_; ++tried) {
      Slot& slot = slots_[next_];
      next_ = (next_ + 1) % count_;
      if (slot.is_taken) continue;
      slot.is_taken = true;
      collect(at, slot.freed);
      return tensor<T>(slot, at);
    }
    Sim::fail(at, "AllocTensor on a queue whose buffers are all in use: is a FreeTensor missing?");
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, Sim::At at = {}) {
    tensor = AllocTensor<T>(at);
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, Sim::At at = {}) {
    return EnQue<from, to, T>(tensor, at);
  }
  template <TPosition source, TPosition target, class T>
  bool EnQue(const LocalTensor<T>& tensor, Sim::At at = {}) {
    Sim::require(at, queued_ < kSlots, "EnQue on a full queue: is a DeQue missing?");
    Slot& slot = slot_of(at, tensor);
    order_[(head_ + queued_++) % kSlots] = {&slot, post(at, filler(source, target), emptier(source, target))};
    return true;
  }
  template <class T = uint8_t>
  LocalTensor<T> DeQue(Sim::At at = {}) {
    Sim::require(at, queued_ > 0, "DeQue on an empty queue: is an EnQue missing?");
    Entry& entry = order_[head_];
    head_ = (head_ + 1) % kSlots, --queued_;
    collect(at, entry.filled);
    return tensor<T>(*entry.slot, at);
  }
  template <TPosition, TPosition, class T>
  LocalTensor<T> DeQue(Sim::At at = {}) {
    return DeQue<T>(at);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, Sim::At at = {}) {
    tensor = DeQue<T>(at);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, Sim::At at = {}) {
    Slot& slot = slot_of(at, tensor);
    collect(at, slot.freed);
    slot.is_taken = false;
    slot.freed = post(at, emptier(from, to), filler(from, to));
  }
  void FreeAllEvent(Sim::At at = {}) {
    for (Slot& slot : slots_) collect(at, slot.freed);
  }

  bool HasTensorInQue() const { return queued_ > 0; }
  int32_t GetTensorCountInQue() const { return queued_; }
  bool VacantInQue() const { return queued_ < depth; }
  bool HasIdleBuffer() const {
    for (int i = 0; i < count_; ++i) {
      if (!slots_[i].is_taken) return true;
    }
    return false;
  }

  void place_(Sim::At at, Sim::Size start, int count, Sim::Size bytes) {
    Sim::require(at, count > 0 && count <= kSlots, "a queue takes 1 to 16 buffers");
    *this = {};
    start_ = start, count_ = count, bytes_ = bytes;
  }

 private:
  static constexpr int kSlots = 16;
  struct Flag {
    Sim::Unit source{}, target{};
    int id = -1;
  };
  struct Slot {
    bool is_taken = false;
    Flag freed;
  };
  struct Entry {
    Slot* slot = nullptr;
    Flag filled;
  };

  static constexpr Sim::Unit filler(TPosition source, TPosition target) {
    if (source == TPosition::GM || (source == TPosition::VECIN && target == TPosition::VECOUT)) return Sim::Unit::mte2;
    if (Sim::memory_of(source) == Sim::Memory::ub) return Sim::Unit::vector;
    return Sim::memory_of(source) == Sim::Memory::l1 ? Sim::Unit::mte1 : Sim::Unit::cube;
  }
  static constexpr Sim::Unit emptier(TPosition source, TPosition target) {
    if (source == TPosition::CO1) return Sim::Unit::fixpipe;
    if (target == TPosition::GM || (source == TPosition::VECIN && target == TPosition::VECOUT)) return Sim::Unit::mte3;
    if (Sim::memory_of(target) == Sim::Memory::ub) return Sim::Unit::vector;
    return Sim::memory_of(target) == Sim::Memory::l1 ? Sim::Unit::mte1 : Sim::Unit::cube;
  }
  static Flag post(Sim::At at, Sim::Unit source, Sim::Unit target) {
    return {source, target, Sim::core().post(at, source, target)};
  }
  static void collect(Sim::At at, Flag& flag) {
    if (flag.id >= 0) Sim::core().collect(at, flag.source, flag.target, std::exchange(flag.id, -1));
  }
  template <class T>
  LocalTensor<T> tensor(const Slot& slot, Sim::At at) const {
    return LocalTensor<uint8_t>(kPosition, start_ + (&slot - slots_) * bytes_, bytes_, at)
        .template ReinterpretCast<T>();
  }
  template <class T>
  Slot& slot_of(Sim::At at, const LocalTensor<T>& tensor) {
    const Sim::Size index = (tensor.offset_ - start_) / Sim::most(bytes_, 1);
    Sim::require(at, tensor.memory_() == Sim::memory_of(kPosition) && index < Sim::Size(count_),
                 "the tensor is not one of this queue's");
    return slots_[index];
  }

  Slot slots_[kSlots];
  Entry order_[kSlots];
  Sim::Size start_ = 0, bytes_ = 0;
  int count_ = 0, next_ = 0, head_ = 0, queued_ = 0;
};

namespace Sim {
constexpr TPosition before(TPosition position) {
  if (position == TPosition::VECIN || memory_of(position) == Memory::l1) return TPosition::GM;
  return memory_of(position) == Memory::ub || position == TPosition::CO1 ? position : TPosition::A1;
}
constexpr TPosition after(TPosition position) {
  return position == TPosition::VECOUT || position == TPosition::CO1 || position == TPosition::CO2 ? TPosition::GM
                                                                                                   : position;
}
}  // namespace Sim

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<Sim::before(position), Sim::after(position), depth, mask> {};

template <TPosition position = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get(Sim::At at = {}) const {
    Sim::require(at, whole_.position_ == position, "Get on a TBuf that InitBuffer has not been given");
    return whole_.template ReinterpretCast<T>();
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements, Sim::At at = {}) const {
    return GetWithOffset<T>(elements, 0, at);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t offset, Sim::At at = {}) const {
    LocalTensor<T> part = Get<uint8_t>(at)[offset].template ReinterpretCast<T>();
    part.SetSize(elements);
    return part;
  }
  template <class T>
  LocalTensor<T> AllocTensor(Sim::At at = {}) const {
    return Get<T>(at);
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>&) const {}

  LocalTensor<uint8_t> whole_;
};

namespace Sim {
/// Deals out the buffers from the bottom up.
class Arena {
 public:
  template <TPosition from, TPosition to, int32_t depth, auto mask>
  bool InitBuffer(TQueBind<from, to, depth, mask>& queue, uint8_t buffers, uint32_t bytes, At at = {}) {
    queue.place_(at, take(at, queue.kPosition, buffers * align(bytes, 32)), buffers, align(bytes, 32));
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, uint32_t bytes, At at = {}) {
    buffer.whole_ = LocalTensor<uint8_t>(position, take(at, position, align(bytes, 32)), align(bytes, 32), at);
    return true;
  }
  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, At at = {}) {
    return pool.place_(take(at, pool.kPosition, align(bytes, 32)), align(bytes, 32));
  }
  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    return pool.place_(shared.start_, align(bytes, 32));
  }
  void Reset(At at = {}) {
    core().collect_all(at);
    core().barrier(at, Unit::all);
    place_(start_, end_ - start_);
  }

  bool place_(Size start, Size bytes) {
    start_ = start, end_ = start + bytes;
    for (Size& top : tops_) top = start;
    return true;
  }
  Size start_ = 0, end_ = ~Size{0};

 private:
  Size take(At at, TPosition position, Size bytes) {
    Size& top = tops_[int(memory_of(position))];
    if (memory_of(position) != Memory::none) core().reserve(at, memory_of(position), top + bytes);
    require(at, top + bytes <= end_, "the TBufPool is full");
    if (memory_of(position) == Memory::ub) core().registers.ub_top = most(core().registers.ub_top, top + bytes);
    return std::exchange(top, top + bytes);
  }

  Size tops_[kMemories + 1] = {};
};
}  // namespace Sim

template <TPosition position, uint32_t = 4>
struct TBufPool : Sim::Arena {
  static constexpr TPosition kPosition = position;
};

class TPipe : public Sim::Arena {
 public:
  TPipe() { Init(); }
  TPipe(const TPipe&) = delete;
  void Init() { Sim::core().registers.pipe = this; }
  void Destroy(Sim::At at = {}) { Reset(at); }

  template <HardEvent event>
  TEventID AllocEventID(Sim::At at = {}) {
    return Sim::core().take_id(at, Sim::source(event), Sim::target(event));
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id) {
    Sim::core().release_id(Sim::source(event), Sim::target(event), id);
  }
  template <HardEvent event>
  TEventID FetchEventID(Sim::At at = {}) {
    return FetchEventID(event, at);
  }
  TEventID FetchEventID(HardEvent event, Sim::At at = {}) {
    const int id = Sim::core().take_id(at, Sim::source(event), Sim::target(event));
    Sim::core().release_id(Sim::source(event), Sim::target(event), id);
    return id;
  }
};

/// All of UB that no queue or TBuf holds.
template <class T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor, Sim::At at = {}) {
  const Sim::Size top = Sim::core().registers.ub_top;
  tensor = LocalTensor<T>(position, top, (atlasim_host->size_of(Sim::Memory::ub) - top) / sizeof(T), at);
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(AscendC::Sim::core().registers.pipe); }
namespace AscendC {
using ::GetTPipePtr;
}
