// Flags and barriers, within a core and between cores.
#pragma once

#include "ascendc_tensor.h"

namespace AscendC {

// Each event is its source pipe times eight, plus its waiting pipe.
#define ATLASIM_EVENT(from, to) from##_##to = PIPE_##from * 8 + PIPE_##to
#define ATLASIM_EVENTS(from)                                                                         \
  ATLASIM_EVENT(from, S), ATLASIM_EVENT(from, V), ATLASIM_EVENT(from, M), ATLASIM_EVENT(from, MTE1), \
      ATLASIM_EVENT(from, MTE2), ATLASIM_EVENT(from, MTE3), ATLASIM_EVENT(from, FIX)
enum class HardEvent : uint8_t {
  ATLASIM_EVENTS(S),
  ATLASIM_EVENTS(V),
  ATLASIM_EVENTS(M),
  ATLASIM_EVENTS(MTE1),
  ATLASIM_EVENTS(MTE2),
  ATLASIM_EVENTS(MTE3),
  ATLASIM_EVENTS(FIX),
  MAX
};
using TEventID = int8_t;
enum class MemDsbT { ALL, DDR, UB, SEQ };

namespace Sim {
constexpr Unit source(HardEvent event) { return Unit(int(event) / 8); }
constexpr Unit target(HardEvent event) { return Unit(int(event) % 8); }
/// `to` starts nothing more until `from` has done all that it has now.
inline void order(At at, Unit from, Unit to) { core().collect(at, from, to, core().post(at, from, to)); }
}  // namespace Sim

template <HardEvent event>
void SetFlag(int32_t id, Sim::At at = {}) {
  Sim::core().set_flag(at, Sim::source(event), Sim::target(event), id);
}
template <HardEvent event>
void WaitFlag(int32_t id, Sim::At at = {}) {
  Sim::core().wait_flag(at, Sim::source(event), Sim::target(event), id);
}
template <pipe_t pipe>
void PipeBarrier(Sim::At at = {}) {
  Sim::core().barrier(at, Sim::Unit(pipe));
}
template <MemDsbT>
void DataSyncBarrier(Sim::At at = {}) {
  PipeBarrier<PIPE_ALL>(at);
}
template <pipe_t from, pipe_t to>
struct TQueSync {
  void SetFlag(TEventID id, Sim::At at = {}) { Sim::core().set_flag(at, Sim::Unit(from), Sim::Unit(to), id); }
  void WaitFlag(TEventID id, Sim::At at = {}) { Sim::core().wait_flag(at, Sim::Unit(from), Sim::Unit(to), id); }
};

template <bool vectorsOnly = true>
void SyncAll(Sim::At at = {}) {
  Sim::core().sync_all(at, vectorsOnly);
}
template <bool vectorsOnly = true>
void SyncAll(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t cores = 0, Sim::At at = {}) {
  Sim::require(at, cores == 0 || cores == GetBlockNum() * GetSubBlockNum(),
               "SyncAll on some of the cores is not supported");
  SyncAll<vectorsOnly>(at);
}
template <bool = true>
void IBSet(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t own, int32_t id, Sim::At at = {}) {
  Sim::core().semaphore(at, own, id, true);
}
template <bool = true>
void IBWait(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t other, int32_t id, Sim::At at = {}) {
  Sim::core().semaphore(at, other, id, false);
}
// Blocks take turns, in order.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, Sim::At at = {}) {
  SyncAll(at);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, Sim::At at = {}) {
  PipeBarrier<PIPE_ALL>(at);
  if (GetBlockIdx() > 0) Sim::core().semaphore(at, GetBlockIdx() - 1, ~0U, false);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, Sim::At at = {}) {
  Sim::core().semaphore(at, GetBlockIdx(), ~0U, true);
}
template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id, Sim::At at = {}) {
  Sim::core().signal(at, mode, Sim::Unit(pipe), id);
}
template <uint8_t mode = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, Sim::At at = {}) {
  Sim::core().await(at, id);
}

inline void InitSocState() {
  Sim::Core::Registers& registers = Sim::core().registers;
  registers.mask_low = registers.mask_high = FULL_MASK;
  registers.mask_counts = false;
  registers.combine = Sim::Combine::none;
}

}  // namespace AscendC

// The compiler's own intrinsics, which older kernels call.
inline void pipe_barrier(pipe_t pipe, AscendC::Sim::At at = {}) {
  AscendC::Sim::core().barrier(at, AscendC::Sim::Unit(pipe));
}
inline void set_flag(pipe_t from, pipe_t to, int id, AscendC::Sim::At at = {}) {
  AscendC::Sim::core().set_flag(at, AscendC::Sim::Unit(from), AscendC::Sim::Unit(to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, int id, AscendC::Sim::At at = {}) {
  AscendC::Sim::core().wait_flag(at, AscendC::Sim::Unit(from), AscendC::Sim::Unit(to), id);
}
