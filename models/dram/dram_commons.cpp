#include "models/dram/dram_commons.h"

#include <cmath>

#include "models/common/probes.h"

namespace atlasim {
namespace {

Count share_of_queue(double share, Count depth) {
  return static_cast<Count>(std::llround(share * static_cast<double>(depth)));
}

}  // namespace

DramCommons::DramCommons(Wheel& the_wheel, const DramConfig& the_config)
    : wheel(the_wheel),
      config(the_config),
      timebase(wheel.clock().hertz, config.hertz),
      timing(config.timing()),
      rcd{timing.rcd_read, timing.rcd_write},
      column_gap(config.clocks.ccd_l),
      bank_window(config.scheduler == DramScheduler::fcfs ? 1 : config.bank_window),
      drain_start(std::max<Count>(1, share_of_queue(config.drain_start, config.write_queue))),
      drain_stop(share_of_queue(config.drain_stop, config.write_queue)),
      look_back(std::llround(Probes::kLookBackSeconds / 4 * config.hertz)) {}

}  // namespace atlasim
