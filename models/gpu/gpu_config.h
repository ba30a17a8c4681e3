// The parameters of a GPU's SMs and their L1s.
#pragma once

#include "models/l2/cache_config.h"
#include "models/mte/copy_engine.h"

namespace atlasim {

struct GpuConfig {
  Count sms = 0;
  Count warps = 0;
  Count blocks = 0;
  double read_width = 0;
  double write_width = 0;
  Count loads = 0;
  Count stores = 0;
  Duration request_time;
  Duration block_latency;
  Duration barrier_latency;

  Bytes l1_capacity = 0;
  Count l1_ways = 0;
  Bytes l1_fetch_size = 0;
  Duration l1_latency;

  void declare(Schema& schema);
  void check(const Schema& schema, const CacheConfig& l2) const;

  [[nodiscard]] CopyEngineConfig load_unit() const;
  [[nodiscard]] CopyEngineConfig store_unit() const;
  /// One bank with the L2's lines and sectors. It takes no time of its own: the SM charges `l1_latency`.
  [[nodiscard]] CacheConfig l1(const CacheConfig& l2) const;
};

}  // namespace atlasim
