#include "models/dram/dram_commons.h"

#include <cmath>

#include "models/common/probes.h"

namespace atlasim {
namespace {

Count share_of_queue(double share, Count depth) {
  return static_cast<Count>(std::llround(share * static_cast<double>(depth)));
}

DramDirection reads(const DramConfig& config, const DramTiming& timing) {
  return {.rcd = timing.rcd_read,
          .data_delay = timing.cl,
          .to_other_direction = std::max(timing.rtw, timing.ccd_s),
          .to_read_in_group = timing.ccd_l,
          .to_precharge = timing.rtp,
          .queue_depth = config.read_queue,
          .batch_start = 1,
          .batch_stop = 0};
}

DramDirection writes(const DramConfig& config, const DramTiming& timing) {
  const DramClock data_end = timing.cwl + timing.burst;
  return {.rcd = timing.rcd_write,
          .data_delay = timing.cwl,
          .to_other_direction = data_end + timing.wtr_s,
          .to_read_in_group = std::max(timing.ccd_l, data_end + timing.wtr_l),
          .to_precharge = data_end + timing.wr,
          .queue_depth = config.write_queue,
          .batch_start = std::max<Count>(1, share_of_queue(config.drain_start, config.write_queue)),
          .batch_stop = share_of_queue(config.drain_stop, config.write_queue)};
}

}  // namespace

DramCommons::DramCommons(Wheel& the_wheel, const DramConfig& the_config)
    : wheel(the_wheel),
      config(the_config),
      timebase(wheel.clock().hertz, config.hertz),
      timing(config.timing()),
      directions{reads(config, timing), writes(config, timing)},
      column_gap(static_cast<Count>(timing.ccd_l)),
      bank_window(config.scheduler == DramScheduler::fcfs ? 1 : config.bank_window),
      look_back(std::llround(Probes::kLookBackSeconds / 4 * config.hertz)) {}

}  // namespace atlasim
