// One pseudo-channel at work: its queue, its device and its counters, on the timing wheel.
#pragma once

#include "models/common/prefetch.h"
#include "models/common/probes.h"
#include "models/dram/dram_queue.h"

namespace atlasim {

struct DramChannelCounters {
  Count requests = 0;
  Count row_hits = 0;
  // Where the data bus's time went, in DRAM clocks. The rest is idle.
  DramClock in_use = 0;  ///< Data, and the gaps between bursts in one bank group.
  DramClock refresh = 0;
  DramClock turnaround = 0;
  DramClock row_miss = 0;
};

/// It is its own timer, so that the wheel loads its start into the host's cache.
class alignas(kHostLine) DramChannel : public Timer {
 public:
  DramChannel(const DramCommons& commons, std::uint32_t bus);

  DramQueue queue;
  DramDevice device;
  DramChannelCounters counters;
  std::array<Queue<DramRequest>, 2> held;  ///< Reads and writes that have found the queue full.

  void add(DramRequest& request);
  /// Refresh is worked out lazily. This brings it up to the present, which changes no timing.
  void settle();
  [[nodiscard]] DramClock data_end() const { return data_end_; }

  void expose(Probes& probes, const std::string& name);
  void show(const DramCommand& command) const;
  [[nodiscard]] bool is_watched() const;

 private:
  [[nodiscard]] Cycle now() const { return commons_.wheel.now(); }
  [[gnu::noinline]] void replan(DramClock clock);
  void issue();
  void charge_gap(const DramPlan& plan, DramClock data_start);

  const DramCommons& commons_;
  DramPlan plan_;
  DramClock decided_ = 0;  ///< The clock of the latest decision.
  DramClock data_end_ = 0;
  Signal command_signal_;
  Signal queue_signal_;
  std::vector<Signal> bank_signals_;
};

}  // namespace atlasim
