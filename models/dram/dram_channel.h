// One pseudo-channel at work: its queue, its device and its counters, on the timing wheel.
#pragma once

#include "models/common/probes.h"
#include "models/common/wheel.h"
#include "models/dram/dram_queue.h"

namespace atlasim {

/// Converts between the platform's cycles and DRAM clocks, exactly and without dividing.
class DramTimebase {
 public:
  DramTimebase(double platform_hertz, double dram_hertz)
      : clocks_per_cycle_(static_cast<Count>(dram_hertz / platform_hertz * 0x1p56)),
        cycles_per_clock_(static_cast<Count>(platform_hertz / dram_hertz * 0x1p56)) {}

  /// The clock that is running at the start of `cycle`.
  [[nodiscard]] DramClock clock_at(Cycle cycle) const {
    return static_cast<DramClock>(scale(cycle, clocks_per_cycle_));
  }
  /// The cycle that is running at the start of `clock`.
  [[nodiscard]] Cycle cycle_at(DramClock clock) const { return scale(static_cast<Count>(clock), cycles_per_clock_); }

 private:
  static Count scale(Count value, Count factor) { return static_cast<Count>(__uint128_t{value} * factor >> 56); }

  Count clocks_per_cycle_;
  Count cycles_per_clock_;
};

struct DramChannelCounters {
  Count requests = 0;
  Count row_hits = 0;
  // Where the data bus's time went, in DRAM clocks. The rest is idle.
  DramClock in_use = 0;  ///< Data, and the gaps between bursts in one bank group.
  DramClock refresh = 0;
  DramClock turnaround = 0;
  DramClock row_miss = 0;
};

class DramChannel {
 public:
  DramChannel(Wheel& wheel, const DramConfig& config, std::uint32_t bus);

  /// A request has left the queue; its data ends at the given clock.
  std::function<void(DramRequest&, DramClock)> on_issued;
  DramDevice device;
  DramQueue queue;
  DramChannelCounters counters;

  void add(DramRequest& request);
  /// Refresh is worked out lazily. This brings it up to the present, which changes no timing.
  void settle();
  [[nodiscard]] DramClock data_end() const { return data_end_; }

  void expose(Probes& probes, const std::string& name);
  void show(const DramCommand& command) const;
  [[nodiscard]] bool is_watched() const;

 private:
  void replan(DramClock now);
  void issue();
  void charge_gap(const DramPlan& plan, DramClock data_start);

  Wheel& wheel_;
  DramTimebase timebase_;
  DramTiming timing_;
  PagePolicy page_policy_;
  DramPlan plan_;
  DramClock decided_ = 0;  ///< The clock of the latest decision.
  DramClock data_end_ = 0;
  Step issue_;
  Signal command_signal_;
  Signal queue_signal_;
  std::vector<Signal> bank_signals_;
};

}  // namespace atlasim
