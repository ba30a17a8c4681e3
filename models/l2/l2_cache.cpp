#include "models/l2/l2_cache.h"

#include <fmt/core.h>

namespace atlasim {

L2Cache::L2Cache(const sc_core::sc_module_name& name, Context& the_context, const CacheConfig& the_config)
    : sc_module(name), CacheCommons(the_context, the_config) {
  const Count per_half = map.banks_per_half();
  const Count lines = config.capacity / config.line_size;
  for (Count bank = 0; bank < config.banks; ++bank) {
    // Whole sets are dealt evenly, to the halves in turn; the last bank takes the lines left over.
    const Count half = bank / per_half;
    const Count whole_sets =
        even_share(lines / config.ways, config.banks, bank % per_half * config.halves + half).size();
    const Count left_over = bank + 1 == config.banks ? lines % config.ways : 0;
    banks.emplace_back(fmt::format("bank{}", bank).c_str(), *this,
                       CacheBank::Place{half, whole_sets * config.ways + left_over});
  }
  if (config.halves == 1) return;
  link.emplace("link", context, config.link_width, context.cycles(config.link_latency));
  for (Count bank = 0; bank < config.banks; ++bank) {
    CacheBank& twin = banks[(bank + per_half) % config.banks];
    Link::Lane& lane = link->add_lane(bank / per_half);
    context.connect(banks[bank].to_far, lane.entrance);
    context.connect(lane.exit, twin.from_far);
    context.connect(banks[bank].invalidate, twin.invalidated);
  }
}

void L2Cache::reset_counters() {
  counters = {};
  for (CacheBank& bank : banks) bank.reset_counters();
  if (link) link->reset_counters();
}

}  // namespace atlasim
