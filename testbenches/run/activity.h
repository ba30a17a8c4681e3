// What the parts of a result have in common.
#pragma once

#include "platforms/chip.h"
#include "testbenches/common/json.h"

namespace atlasim {

/// What drove the memory system, whatever it was.
struct Activity {
  Cycle elapsed = 0;
  Bytes read_bytes = 0;
  Bytes write_bytes = 0;
  Json figures = Json::object();      ///< Top-level keys of the result.
  Json utilisation = Json::object();  ///< By dotted name.
};

/// The times of the cores of a launch, of whatever kind.
struct CoreTimes {
  Count cores = 0;
  Cycle total = 0;
  Cycle longest = 0;
  Cycle last_end = 0;

  void add(Cycle start, Cycle end) {
    ++cores;
    total += end - start;
    longest = std::max(longest, end - start);
    last_end = std::max(last_end, end);
  }
  /// With its elapsed time and these figures.
  [[nodiscard]] Activity activity(const Chip& chip) const {
    const Clock& clock = chip.config.clock;
    return {.elapsed = std::max(last_end, chip.epoch()) - chip.epoch(),
            .figures = {{"cores", cores},
                        {"core_time_us",
                         {{"mean", clock.microseconds(ratio(total, cores))}, {"max", clock.microseconds(longest)}}}}};
  }
  [[nodiscard]] double launch_share(Cycle elapsed) const { return ratio(elapsed - longest, elapsed); }
};

/// Returns the share of the time for which a resource was busy. `utilisation` keeps the largest under each name.
inline double note_use(Json& utilisation, const char* name, double busy_cycles, Cycle elapsed) {
  const double share = std::min(1.0, ratio(busy_cycles, elapsed));
  utilisation[name] = std::max(utilisation.value(name, 0.0), share);
  return share;
}

}  // namespace atlasim
