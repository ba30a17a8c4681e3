// A streaming multiprocessor, as the memory system sees it.
#pragma once

#include "models/gpu/gpu_config.h"
#include "models/gpu/warp.h"
#include "models/l2/cache_bank.h"

namespace atlasim {

/// Runs the warps of its resident blocks. Arithmetic takes no time: a warp waits only for memory.
class Sm : public sc_core::sc_module {
 public:
  Sm(const sc_core::sc_module_name& name, Context& context, const GpuConfig& config, CacheCommons& l1s);

  CopyEngine cached_loads;  ///< Into the L1.
  CopyEngine loads;         ///< Past it, as are `stores`.
  CopyEngine stores;
  std::function<void()> on_block_end;
  std::function<void()> on_barrier;  ///< One more warp has arrived.

  /// The sockets that lead to the fabric.
  std::array<Requester*, 3> ports() { return {&l1_.to_far, &loads.port, &stores.port}; }

  /// Starts a new kernel at `at`: the L1 is emptied, and the counters start afresh.
  void begin(Cycle at);
  void start_block(const Grid& grid, Count block, Cycle at);
  void release_barrier(Cycle at);

  [[nodiscard]] bool was_launched() const { return start_ != kNever; }
  [[nodiscard]] Count resident_warps() const { return warps_.in_use(); }
  [[nodiscard]] Cycle start() const { return start_; }
  /// When its last warp had ended and its last store had been answered.
  [[nodiscard]] Cycle end() const { return end_; }

  void expose(Probes& probes, const std::string& name);

 private:
  struct Block {
    Count running_warps = 0;
  };
  struct Warp : Queued {
    WarpProgram program;
    Block* block = nullptr;
    const WarpOp* op = nullptr;  ///< The last that it yielded; null at its end.
    Count open_accesses = 0;     ///< Loads and atomics.
    Cycle answered = 0;          ///< When the last answer so far leaves the load pipeline.
    bool is_stalled = false;
  };
  struct Access : Copy {
    Warp* warp = nullptr;
    std::vector<std::byte> stored;

    [[nodiscard]] bool is_awaited() const { return !is_write || transfer.attributes.atomic != Atomic::none; }
  };

  void advance(Warp& warp);
  void submit(Warp& warp);
  void finish(Access& access);
  void stall(Warp& warp);
  void leave_stall(Warp& warp);
  void report_arrivals();
  void retire(Warp& warp);

  Context& context_;
  Cycle pipeline_cycles_;
  CacheBank l1_;
  Pool<Block> blocks_;
  Pool<Warp> warps_;
  Pool<Access> accesses_;
  Count open_stores_ = 0;
  Queue<Warp> at_barrier_;
  Count unreported_arrivals_ = 0;  ///< Held back until the SM's stores are done.
  Cycle start_ = kNever;
  Cycle end_ = 0;
  Signal warps_signal_;
};

}  // namespace atlasim
