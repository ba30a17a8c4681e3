#include "models/gpu/gpu.h"

#include "models/common/errors.h"

namespace atlasim {

Gpu::Gpu(const sc_core::sc_module_name& name, Context& context, const GpuConfig& config, const CacheConfig& l2,
         Duration launch_latency)
    : sc_module(name),
      context_(context),
      config_(config),
      l1_config_(config.l1(l2)),
      l1s_(context, l1_config_, config.sms),
      halves_(l2.halves),
      launch_cycles_(context.cycles(launch_latency)),
      block_cycles_(context.cycles(config.block_latency)) {
  for (Count i = 0; i < config.sms; ++i) {
    Sm& sm = sms.emplace_back(fmt::format("sm{}", i).c_str(), context, config, l1s_);
    sm.on_block_end = [this, &sm] { start_next_block(sm, context_.wheel.now()); };
    sm.on_barrier = [this] { arrive_at_barrier(); };
  }
}

void Gpu::launch(Grid grid) {
  grid_ = std::move(grid);
  next_block_ = 0;
  l1s_.counters = {};
  const Cycle at = context_.wheel.now() + launch_cycles_;
  for (Count sm = 0; sm < std::min<Count>(sms.size(), grid_.blocks); ++sm) sms[sm].begin(at);
  const Count resident = std::min(config_.blocks, config_.warps / grid_.warps_per_block);
  for (Count place = 0; place < resident; ++place) {
    for (Sm& sm : sms) start_next_block(sm, at);
  }
}

void Gpu::start_next_block(Sm& sm, Cycle at) {
  if (next_block_ < grid_.blocks) sm.start_block(grid_, next_block_++, at + block_cycles_);
}

void Gpu::arrive_at_barrier() {
  if (++at_barrier_ < grid_.blocks * grid_.warps_per_block) return;
  at_barrier_ = 0;
  const Cycle at = context_.wheel.now() + context_.cycles(config_.barrier_latency);
  for (Sm& sm : sms) sm.release_barrier(at);
}

void Gpu::check_finished() const {
  Count stuck = 0;
  for (const Sm& sm : sms) stuck += sm.resident_warps();
  if (stuck == 0) return;
  throw WorkloadFault("deadlock: {} warps have not ended; {} of the grid's {} are at a barrier", stuck, at_barrier_,
                      grid_.blocks * grid_.warps_per_block);
}

void Gpu::expose(Probes& probes) {
  for (Sm& sm : sms) {
    if (sm.was_launched()) sm.expose(probes, sm.basename());
  }
}

}  // namespace atlasim
