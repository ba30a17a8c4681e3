// What all the banks of one cache share.
#pragma once

#include "models/common/context.h"
#include "models/l2/cache_counters.h"
#include "models/l2/cache_map.h"
#include "models/l2/line_store.h"

namespace atlasim {

/// One copy serves every bank, and so stays in the host's cache.
struct CacheCommons {
  CacheCommons(Context& the_context, const CacheConfig& the_config)
      : context(the_context),
        config(the_config),
        map(config),
        latency(context.cycles(config.latency)),
        line_hold(context.cycles(config.line_hold)),
        bypass_hold(context.cycles(config.bypass_hold)),
        word_hold(context.cycles(config.atomic_word_hold)),
        link_round_trip(2 * context.cycles(config.link_latency)),
        has_copies(config.halves == 2 && config.far_copy != FarCopy::never),
        store(config, context.carries_data) {}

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
  Count claimed_lines = 0;  ///< Of `store`, by the banks so far.
  CacheCounters counters;
  Occupancy occupancy{};
};

}  // namespace atlasim
