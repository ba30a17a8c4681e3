#include "testbenches/run/gpu_result.h"

namespace atlasim {

Activity gpu_activity(const Chip& chip) {
  Activity activity;
  Count used = 0;
  Cycle total = 0;
  Cycle longest = 0;
  // The cycles for which each limit of an SM was in use, on the SM that used it most.
  std::map<std::string, double> busy;
  const auto note = [&](const char* name, double cycles) { busy[name] = std::max(busy[name], cycles); };
  for (const Sm& sm : chip.gpu->sms) {
    if (!sm.was_launched()) continue;
    ++used;
    total += sm.end() - sm.start();
    longest = std::max(longest, sm.end() - sm.start());
    activity.elapsed = std::max(activity.elapsed, sm.end() - chip.epoch());
    for (const CopyEngine* unit : {&sm.cached_loads, &sm.loads, &sm.stores}) {
      activity.read_bytes += unit->counters.read_bytes;
      activity.write_bytes += unit->counters.write_bytes;
      const bool stores = unit == &sm.stores;
      note(stores ? "sm.write_width" : "sm.read_width", unit->bus().busy_cycles());
      note(stores ? "sm.stores" : "sm.loads", ratio(unit->counters.request_cycles, unit->max_requests()));
    }
  }

  double busiest = 0;
  for (const auto& [name, cycles] : busy) {
    activity.utilisation[name] = std::min(1.0, ratio(cycles, activity.elapsed));
    busiest = std::max(busiest, cycles);
  }
  activity.utilisation["sm.warps"] = ratio(std::max(0.0, static_cast<double>(longest) - busiest), activity.elapsed);
  activity.utilisation["launch"] = ratio(activity.elapsed - longest, activity.elapsed);

  const Clock& clock = chip.config.clock;
  const LookupCounters& l1 = chip.gpu->l1_counters.from_cores;
  activity.figures["cores"] = used;
  activity.figures["core_time_us"] = {{"mean", clock.microseconds(ratio(total, used))},
                                      {"max", clock.microseconds(longest)}};
  activity.figures["l1"]["ncu"] = {
      {"read_hit_rate", ratio(l1.read_hits, l1.reads)}, {"read_sectors", l1.reads}, {"read_hit_sectors", l1.read_hits}};
  return activity;
}

}  // namespace atlasim
