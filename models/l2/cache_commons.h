// What all the banks of one cache share.
#pragma once

#include "models/common/context.h"
#include "models/l2/cache_counters.h"
#include "models/l2/cache_map.h"
#include "models/l2/line_store.h"
#include "models/l2/tag_array.h"

namespace atlasim {

/// One copy serves every bank, and so stays in the host's cache.
struct CacheCommons {
  /// It serves `caches` of that configuration, such as the L1s of a GPU.
  CacheCommons(Context& the_context, const CacheConfig& the_config, Count caches = 1)
      : context(the_context),
        config(the_config),
        map(config),
        latency(context.cycles(config.latency)),
        line_hold(context.cycles(config.line_hold)),
        bypass_hold(context.cycles(config.bypass_hold)),
        word_hold(context.cycles(config.atomic_word_hold)),
        link_round_trip(2 * context.cycles(config.link_latency)),
        has_copies(config.halves == 2 && config.far_copy != FarCopy::never),
        store(config, context.carries_data),
        sets(caches * config.banks, config.capacity / config.line_size / config.ways / config.banks + 1, config.ways) {}

  Context& context;
  const CacheConfig& config;
  const CacheMap map;
  const Cycle latency;
  const Cycle line_hold;
  const Cycle bypass_hold;
  const Cycle word_hold;
  const Cycle link_round_trip;
  const bool has_copies;  ///< Whether a line's home must look out for a copy in the other half.
  LineStore store;
  SetMemory sets;
  CacheCounters counters;
  Occupancy occupancy{};
};

}  // namespace atlasim
