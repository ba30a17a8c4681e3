#include "testbenches/run/l2_result.h"

#include <fmt/core.h>

namespace atlasim {
namespace {

/// The sum of `of(counters)` over the L2s of all dies.
template <class Of>
Count l2_total(const Chip& chip, Of of) {
  Count sum = 0;
  for (const Die& die : chip.dies) sum += die.l2 ? std::invoke(of, die.l2->counters) : 0;
  return sum;
}

template <class Of>
BytesByServed l2_totals(const Chip& chip, Of of) {
  BytesByServed bytes{};
  for (std::size_t served = 0; served < bytes.size(); ++served) {
    bytes[served] = l2_total(chip, [&](const CacheCounters& l2) { return of(l2, served); });
  }
  return bytes;
}

Json ncu_result(const Chip& chip) {
  const auto lookups = [&](LookupCounters CacheCounters::*source) {
    return LookupCounters{l2_total(chip, [&](const CacheCounters& l2) { return (l2.*source).reads; }),
                          l2_total(chip, [&](const CacheCounters& l2) { return (l2.*source).read_hits; }),
                          l2_total(chip, [&](const CacheCounters& l2) { return (l2.*source).writes; })};
  };
  const auto as_json = [](const LookupCounters& counts) {
    return Json{
        {"read_sectors", counts.reads}, {"read_hit_sectors", counts.read_hits}, {"write_sectors", counts.writes}};
  };
  const LookupCounters cores = lookups(&CacheCounters::from_cores);
  const LookupCounters far = lookups(&CacheCounters::from_far_half);
  const Count writes = cores.writes + far.writes;
  return {{"sector_hit_rate", ratio(cores.read_hits + far.read_hits + writes, cores.reads + far.reads + writes)},
          {"from_cores", as_json(cores)},
          {"from_far_half", as_json(far)}};
}

}  // namespace

BytesByServed l2_reads(const Chip& chip) {
  return l2_totals(
      chip, [](const CacheCounters& l2, std::size_t served) { return l2.total_read(static_cast<Served>(served)); });
}

BytesByServed l2_reads(const Chip& chip, TensorId tensor) {
  return l2_totals(chip, [&](const CacheCounters& l2, std::size_t served) { return l2.read_bytes[tensor][served]; });
}

Bytes l2_writes(const Chip& chip) { return l2_total(chip, &CacheCounters::total_written); }

Bytes l2_writes(const Chip& chip, TensorId tensor) {
  return l2_total(chip, [&](const CacheCounters& l2) { return l2.write_bytes[tensor]; });
}

double hit_rate(const BytesByServed& bytes) {
  const auto of = [&](Served served) { return bytes[static_cast<std::size_t>(served)]; };
  const Bytes hits = of(Served::near_hit) + of(Served::copy_hit) + of(Served::far_hit);
  return ratio(hits, hits + of(Served::miss));
}

Json l2_result(const Chip& chip, Cycle elapsed, Json& utilisation) {
  const BytesByServed reads = l2_reads(chip);
  Json l2{{"read_hit_rate", hit_rate(reads)}};
  for (std::size_t served = 0; served < reads.size(); ++served) {
    l2[fmt::format("{}_bytes", kServedNames[served])] = reads[served];
  }
  l2["write_bytes"] = l2_writes(chip);
  l2["write_hit_bytes"] = l2_total(chip, &CacheCounters::write_hit_bytes);
  l2["writeback_bytes"] = l2_total(chip, &CacheCounters::writeback_bytes);
  Bytes dirty = 0;
  Bytes crossed = 0;
  Json loads = Json::array();
  for (const Die& die : chip.dies) {
    for (const CacheBank& bank : die.l2->banks) {
      dirty += bank.dirty_bytes();
      loads.push_back(note_use(utilisation, "l2.banks", bank.bus().busy_cycles(), elapsed));
      if (bank.atomic_unit().carried() > 0) {
        note_use(utilisation, "l2.atomics", bank.atomic_unit().busy_cycles(), elapsed);
      }
    }
    if (!die.l2->link) continue;
    crossed += die.l2->link->carried();
    for (const Bus& bus : die.l2->link->buses()) note_use(utilisation, "l2.link", bus.busy_cycles(), elapsed);
  }
  l2["dirty_bytes_at_end"] = dirty;
  l2["link_bytes"] = crossed;
  l2["copies_invalidated"] = l2_total(chip, &CacheCounters::copies_invalidated);
  l2["atomics"] = l2_total(chip, &CacheCounters::atomics);
  l2["capacity_bytes"] = chip.config.l2.capacity;
  l2["ncu"] = ncu_result(chip);
  l2["bank_load"] = std::move(loads);
  return l2;
}

}  // namespace atlasim
