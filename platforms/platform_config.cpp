#include "platforms/platform_config.h"

#include "models/common/schema.h"

namespace atlasim {

void PlatformConfig::declare(Schema& schema) {
  schema.choice("family", family, kFamilyNames, "What drives the memory system");
  if (has_l2()) {
    schema.real("clock", clock.hertz, Dimension::frequency, {1e8, 1e10}, "Of the cores, the fabric and the L2");
    schema.duration("launch.latency", launch.latency, "Of a task, outside the cores' own time");
    schema.duration("fabric.latency", fabric_latency, "From a core to an L2 bank, one way");
    paging.declare(schema);
  }
  if (family == Family::atlas) {
    schema.duration("launch.per_core", launch.per_core, "From the start of one core to that of the next");
    schema.duration("launch.setup_per_core", launch.setup_per_core,
                    "What each further core adds to a task, outside the cores' own time");
    schema.duration("launch.start_per_core", launch.start_per_core,
                    "What each further core adds to the prologue of all, as they fetch the same cold lines");
    schema.count("dies", dies, {1, 2}, "Dies in the package");
    schema.real("die_link.rate", die_link_rate, Dimension::rate, {1e9, 1e14}, "Link between the dies, each way");
    schema.duration("die_link.latency", die_link_latency, "Link between the dies, one way");
    core.declare(schema);
  }
  if (family == Family::gpu) gpu.declare(schema);
  if (has_l2()) l2.declare(schema);
  dram.declare(schema);
}

void PlatformConfig::resolve(const Schema& schema) {
  dram.check(schema);
  if (!has_l2()) {
    clock.hertz = dram.hertz;
    return;
  }
  l2.check(schema, dies * dram.capacity());
  if (family == Family::gpu) gpu.check(schema, l2);
  if (dram.capacity() % kMaxTransactionBytes != 0) {
    schema.refuse(schema.culprit({"dram.rows", "dram.row_size"}), "memory must be a multiple of {} B",
                  kMaxTransactionBytes);
  }
  if (family == Family::atlas && core.request_sizes.least > core.request_sizes.most) {
    schema.refuse(schema.culprit({"core.smallest_request", "core.largest_request"}),
                  "core.smallest_request must not exceed core.largest_request");
  }
}

}  // namespace atlasim
