#include "models/gpu/gpu_config.h"

#include "models/common/schema.h"
#include "models/gpu/warp.h"
#include "models/l2/cache_set.h"

namespace atlasim {

void GpuConfig::declare(Schema& schema) {
  schema.count("sm.count", sms, {1, 256}, "Streaming multiprocessors; they alternate between the L2's halves");
  schema.count("sm.warps", warps, {kMaxBlockWarps, 256}, "Warps that are resident on one SM");
  schema.count("sm.blocks", blocks, {1, 64}, "Blocks that are resident on one SM");
  schema.width("sm.read_width", read_width, "Data that one SM loads");
  schema.width("sm.write_width", write_width, "Data that one SM stores");
  schema.count("sm.loads", loads, {1, 4096}, "Load requests in flight from one SM, each of up to a line");
  schema.count("sm.stores", stores, {1, 4096}, "Store and atomic requests in flight from one SM");
  schema.duration("sm.request_time", request_time, "From one request of an SM to its next");
  schema.duration("sm.block_latency", block_latency, "From a free place on an SM to the start of the next block");
  schema.duration("sm.barrier_latency", barrier_latency,
                  "From the last warp's arrival at a grid barrier to its release");

  schema.size("l1.capacity", l1_capacity, {128, 4 * kMiB}, "Data cache of one SM");
  schema.count("l1.ways", l1_ways, {1, kMaxWays}, "Lines of one set");
  schema.size("l1.fetch_size", l1_fetch_size, {16, 512}, "The aligned range that an L1 miss asks for").power_of_two();
  schema.duration("l1.latency", l1_latency, "The load pipeline, which every load and atomic passes, hit or not");
}

void GpuConfig::check(const Schema& schema, const CacheConfig& l2) const {
  if (l1_capacity % (l1_ways * l2.line_size) != 0) {
    schema.refuse(schema.culprit({"l1.capacity", "l1.ways", "l2.line_size"}),
                  "an L1 must hold whole sets, of {} ways x {} B", l1_ways, l2.line_size);
  }
  if (l1_fetch_size < l2.sector_size || l1_fetch_size > l2.line_size) {
    schema.refuse(schema.culprit({"l1.fetch_size", "l2.sector_size", "l2.line_size"}),
                  "an L1 must fetch from one sector ({} B) to one line ({} B)", l2.sector_size, l2.line_size);
  }
  if (sms < l2.halves) schema.refuse(schema.culprit({"sm.count", "l2.halves"}), "each half of the L2 needs an SM");
}

CopyEngineConfig GpuConfig::load_unit() const {
  return {.width = read_width, .requests = loads, .copies = loads, .copy_time = {}, .request_time = request_time};
}

CopyEngineConfig GpuConfig::store_unit() const {
  return {.width = write_width, .requests = stores, .copies = stores, .copy_time = {}, .request_time = request_time};
}

CacheConfig GpuConfig::l1(const CacheConfig& l2) const {
  CacheConfig l1;
  l1.capacity = l1_capacity;
  l1.ways = l1_ways;
  l1.banks = 1;
  l1.line_size = l1.home_unit = l1.bank_unit = l2.line_size;
  l1.sector_size = l2.sector_size;
  l1.fetch_size = l1_fetch_size;
  l1.bank_width = static_cast<double>(l2.line_size);
  l1.queue_depth = l1.misses = l1.far_requests = loads;
  return l1;
}

}  // namespace atlasim
