// The SMs of a GPU, and the scheduler that deals blocks to them.
#pragma once

#include <deque>

#include "models/gpu/sm.h"

namespace atlasim {

/// Blocks start in order, each as soon as an SM has room, so a grid that is too large runs in waves.
class Gpu : public sc_core::sc_module {
 public:
  Gpu(const sc_core::sc_module_name& name, Context& context, const GpuConfig& config, const CacheConfig& l2,
      Duration launch_latency);

  std::deque<Sm> sms;

  /// Of all L1s together.
  [[nodiscard]] const CacheCounters& l1_counters() const { return l1s_.counters; }
  [[nodiscard]] Count half_of(Count sm) const { return sm % halves_; }

  /// The GPU must be idle.
  void launch(Grid grid);
  /// Throws `WorkloadFault` if warps are still waiting.
  void check_finished() const;

  void expose(Probes& probes);

 private:
  void start_next_block(Sm& sm, Cycle at);
  void arrive_at_barrier();

  Context& context_;
  const GpuConfig& config_;
  CacheConfig l1_config_;
  CacheCommons l1s_;
  Count halves_;
  Cycle launch_cycles_;
  Cycle block_cycles_;
  Grid grid_;
  Count next_block_ = 0;
  Count at_barrier_ = 0;
};

}  // namespace atlasim
