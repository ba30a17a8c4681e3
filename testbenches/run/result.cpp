#include "testbenches/run/result.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <numeric>

#include "testbenches/run/core_result.h"
#include "testbenches/run/dram_result.h"
#include "testbenches/run/gpu_result.h"

namespace atlasim {
namespace {

/// A shared resource this busy holds up all that stands before it, which then looks busy too.
constexpr double kSaturated = 0.8;

using BytesByServed = std::array<Bytes, kServedNames.size()>;

/// The sum of `of(counters)` over the L2s of all dies.
template <class Of>
Count l2_total(const Chip& chip, Of of) {
  Count sum = 0;
  for (const Die& die : chip.dies) sum += die.l2 ? std::invoke(of, die.l2->counters) : 0;
  return sum;
}

BytesByServed reads_of(const Chip& chip, Span tensors) {
  BytesByServed bytes{};
  for (std::size_t served = 0; served < bytes.size(); ++served) {
    for (Count tensor = tensors.begin; tensor < tensors.end; ++tensor) {
      bytes[served] += l2_total(chip, [&](const CacheCounters& l2) { return l2.read_bytes[tensor][served]; });
    }
  }
  return bytes;
}

double hit_rate(const BytesByServed& bytes) {
  const auto of = [&](Served served) { return bytes[static_cast<std::size_t>(served)]; };
  const Bytes hits = of(Served::near_hit) + of(Served::copy_hit) + of(Served::far_hit);
  return ratio(hits, hits + of(Served::miss));
}

double share_of(const Bus& bus, Cycle elapsed) { return std::min(1.0, ratio(bus.busy_cycles(), elapsed)); }

void raise_to(Json& utilisation, const char* name, double share) {
  utilisation[name] = std::max(utilisation.value(name, 0.0), share);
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

Json l2_result(const Chip& chip, Cycle elapsed, Json& utilisation) {
  const BytesByServed reads = reads_of(chip, {0, kTensorIds});
  Json l2{{"read_hit_rate", hit_rate(reads)}};
  for (std::size_t served = 0; served < reads.size(); ++served)
    l2[fmt::format("{}_bytes", kServedNames[served])] = reads[served];
  l2["write_bytes"] = l2_total(chip, [](const CacheCounters& counters) {
    return std::reduce(counters.write_bytes.begin(), counters.write_bytes.end());
  });
  l2["write_hit_bytes"] = l2_total(chip, &CacheCounters::write_hit_bytes);
  l2["writeback_bytes"] = l2_total(chip, &CacheCounters::writeback_bytes);
  Bytes dirty = 0;
  Bytes crossed = 0;
  Json loads = Json::array();
  for (const Die& die : chip.dies) {
    for (const CacheBank& bank : die.l2->banks) {
      dirty += bank.dirty_bytes();
      loads.push_back(share_of(bank.bus(), elapsed));
      raise_to(utilisation, "l2.banks", loads.back());
      if (bank.atomic_unit().carried() > 0) raise_to(utilisation, "l2.atomics", share_of(bank.atomic_unit(), elapsed));
    }
    if (!die.l2->link) continue;
    crossed += die.l2->link->carried();
    for (const Bus& bus : die.l2->link->buses()) raise_to(utilisation, "l2.link", share_of(bus, elapsed));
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

Json tensor_result(const Chip& chip, const Tensor& tensor) {
  const BytesByServed reads = reads_of(chip, {tensor.id, tensor.id + 1U});
  Bytes dram_reads = 0;
  Bytes dram_writes = 0;
  for (const Die& die : chip.dies) {
    dram_reads += die.dram.counters.read_bytes[tensor.id];
    dram_writes += die.dram.counters.write_bytes[tensor.id];
  }
  return {{"bytes", tensor.bytes},
          {"cache", kCacheModeNames[static_cast<std::size_t>(tensor.cache)]},
          {"read_bytes", std::reduce(reads.begin(), reads.end())},
          {"write_bytes", l2_total(chip, [&](const CacheCounters& l2) { return l2.write_bytes[tensor.id]; })},
          {"read_hit_rate", hit_rate(reads)},
          {"dram_read_bytes", dram_reads},
          {"dram_write_bytes", dram_writes}};
}

std::string busiest(const Json& utilisation) {
  const auto most = std::max_element(utilisation.begin(), utilisation.end());
  return most.key();
}

Activity activity_of(const Chip& chip, const Kernel& kernel) {
  if (const auto own = kernel.own_traffic()) return {own->end - chip.epoch(), own->read_bytes, own->write_bytes};
  return chip.gpu ? gpu_activity(chip) : core_activity(chip);
}

}  // namespace

Json make_result(const Chip& chip, const Experiment& experiment) {
  const Kernel& kernel = experiment.kernel();
  const Activity activity = activity_of(chip, kernel);
  const double time_us = chip.config.clock.microseconds(activity.elapsed);
  Json result{{"version", kResultVersion},
              {"kernel", experiment.kernel_name()},
              {"time_us", time_us},
              {"clock_mhz", chip.config.clock.hertz / 1e6}};
  result.update(activity.figures);
  result["traffic"] = {{"read_bytes", activity.read_bytes},
                       {"write_bytes", activity.write_bytes},
                       {"gb_per_s", ratio(activity.read_bytes + activity.write_bytes, time_us) / 1e3}};

  Json utilisation = Json::object();
  if (chip.config.has_l2()) result["l2"] = l2_result(chip, activity.elapsed, utilisation);
  if (chip.die_link) {
    result["die_link"]["bytes"] = chip.die_link->carried();
    for (const Bus& bus : chip.die_link->buses()) raise_to(utilisation, "die_link", share_of(bus, activity.elapsed));
  }
  result["dram"] = dram_result(chip, activity.elapsed);
  utilisation["dram.bus"] = 1 - result["dram"]["bus_time"]["idle"].get<double>();
  result["tensors"] = Json::object();
  for (const Tensor& tensor : kernel.tensors) {
    if (tensor.bytes > 0) result["tensors"][tensor.name] = tensor_result(chip, tensor);
  }

  const std::string shared = busiest(utilisation);
  utilisation.update(activity.utilisation);
  result["utilisation"] = utilisation;
  result["bottleneck"] = utilisation[shared] >= kSaturated ? shared : busiest(utilisation);
  return result;
}

std::optional<double> figure_at(const Json& result, const std::string& key) {
  const Json::json_pointer pointer("/" + boost::replace_all_copy(boost::replace_all_copy(key, "~", "~0"), ".", "/"));
  return result.contains(pointer) && result[pointer].is_number() ? std::optional(result[pointer].get<double>())
                                                                 : std::nullopt;
}

}  // namespace atlasim
