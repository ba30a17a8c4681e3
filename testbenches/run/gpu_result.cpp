#include "testbenches/run/gpu_result.h"

namespace atlasim {

Activity gpu_activity(const Chip& chip) {
  CoreTimes times;
  for (const Sm& sm : chip.gpu->sms) {
    if (sm.was_launched()) times.add(sm.start(), sm.end());
  }
  Activity activity = times.activity(chip);

  // The cycles for which each limit of an SM was in use, on the SM that used it most.
  std::map<std::string, double> busy;
  const auto note = [&](const char* name, double cycles) { busy[name] = std::max(busy[name], cycles); };
  for (const Sm& sm : chip.gpu->sms) {
    if (!sm.was_launched()) continue;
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
    note_use(activity.utilisation, name.c_str(), cycles, activity.elapsed);
    busiest = std::max(busiest, cycles);
  }
  activity.utilisation["sm.warps"] =
      ratio(std::max(0.0, static_cast<double>(times.longest) - busiest), activity.elapsed);
  activity.utilisation["launch"] = times.launch_share(activity.elapsed);

  const LookupCounters& l1 = chip.gpu->l1_counters().from_cores;
  activity.figures["l1"]["ncu"] = {
      {"read_hit_rate", ratio(l1.read_hits, l1.reads)}, {"read_sectors", l1.reads}, {"read_hit_sectors", l1.read_hits}};
  return activity;
}

}  // namespace atlasim
