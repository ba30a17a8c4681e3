#include "testbenches/run/dram_result.h"

#include <numeric>

namespace atlasim {
namespace {

struct DramTotals {
  Bytes read_bytes = 0;
  Bytes write_bytes = 0;
  Histogram read_latency;
  DramChannelCounters bus;
  Count activates = 0;
  Count read_bursts = 0;
  Count write_bursts = 0;
  Count refreshed_banks = 0;
  std::vector<Count> channel_bursts;
  DramClock data_end = 0;

  void add(const DramController& controller) {
    const DramCounters& counters = controller.counters;
    read_bytes = std::accumulate(counters.read_bytes.begin(), counters.read_bytes.end(), read_bytes);
    write_bytes = std::accumulate(counters.write_bytes.begin(), counters.write_bytes.end(), write_bytes);
    read_latency.merge(counters.read_latency);
    for (const DramChannel& channel : controller.channels()) add(channel);
  }

  void add(const DramChannel& channel) {
    bus.requests += channel.counters.requests;
    bus.row_hits += channel.counters.row_hits;
    bus.in_use += channel.counters.in_use;
    bus.refresh += channel.counters.refresh;
    bus.turnaround += channel.counters.turnaround;
    bus.row_miss += channel.counters.row_miss;
    const DramDeviceCounters& commands = channel.device.counters;
    activates += commands.activates;
    const auto [reads, writes] = commands.bursts;
    read_bursts += reads;
    write_bursts += writes;
    refreshed_banks += commands.refreshed_banks;
    channel_bursts.push_back(reads + writes);
    data_end = std::max(data_end, channel.data_end());
  }
};

DramTotals total_of_used_dies(const Chip& chip) {
  DramTotals totals;
  for (const Die& die : chip.dies) {
    const auto is_used = [](const DramChannel& channel) { return channel.counters.requests > 0; };
    if (std::ranges::any_of(die.dram.channels(), is_used)) totals.add(die.dram);
  }
  if (totals.channel_bursts.empty()) totals.add(chip.dies.front().dram);
  return totals;
}

Json dram_latency(const Histogram& clocks, double hertz) {
  const auto ns = [&](auto value) { return static_cast<double>(value) * 1e9 / hertz; };
  return {{"mean", ns(clocks.mean())},
          {"p50", ns(clocks.percentile(0.5))},
          {"p95", ns(clocks.percentile(0.95))},
          {"p99", ns(clocks.percentile(0.99))},
          {"max", ns(clocks.max())}};
}

Json dram_energy(const DramTotals& totals, const DramConfig& config, double bus_seconds, Bytes bus_bytes) {
  const auto uj = [](auto count, double pj) { return static_cast<double>(count) * pj / 1e6; };
  const DramEnergy& each = config.energy;
  Json energy{{"activate_uj", uj(totals.activates, each.activate_pj)},
              {"read_uj", uj(totals.read_bursts, each.read_pj)},
              {"write_uj", uj(totals.write_bursts, each.write_pj)},
              {"refresh_uj", uj(ratio(totals.refreshed_banks, config.banks()), each.refresh_pj)},
              {"background_uj", bus_seconds * each.background_mw * 1e3}};
  double total = 0;
  for (const Json& part : energy) total += part.get<double>();
  energy["total_uj"] = total;
  energy["pj_per_bit"] = ratio(total * 1e6, 8 * bus_bytes);
  return energy;
}

}  // namespace

Json dram_result(const Chip& chip, Cycle elapsed) {
  const DramConfig& config = chip.config.dram;
  const DramTotals totals = total_of_used_dies(chip);
  const DramTimebase timebase(chip.config.clock.hertz, config.hertz);
  const DramClock span =
      std::max(timebase.clock_at(chip.epoch() + elapsed), totals.data_end) - timebase.clock_at(chip.epoch());
  const Count buses = totals.channel_bursts.size();
  const DramClock whole = span * static_cast<DramClock>(buses);
  const Count bursts = totals.read_bursts + totals.write_bursts;
  const auto data = static_cast<DramClock>(bursts * config.clocks.burst);
  const DramChannelCounters& bus = totals.bus;

  Json loads = Json::array();
  for (const Count count : totals.channel_bursts) loads.push_back(ratio(count * config.clocks.burst, span));
  return {{"read_bytes", totals.read_bytes},
          {"write_bytes", totals.write_bytes},
          {"bus_bytes", bursts * config.burst_size},
          {"utilisation", ratio((totals.read_bytes + totals.write_bytes) * config.clocks.burst,
                                static_cast<Count>(whole) * config.burst_size)},
          {"row_hit_rate", ratio(bus.row_hits, bus.requests)},
          {"peak_gb_per_s", config.peak_bytes_per_second() * ratio(buses, config.buses()) / 1e9},
          {"latency_ns", dram_latency(totals.read_latency, config.hertz)},
          {"bus_time",
           {{"data", ratio(data, whole)},
            {"bank_group", ratio(bus.in_use - data, whole)},
            {"refresh", ratio(bus.refresh, whole)},
            {"turnaround", ratio(bus.turnaround, whole)},
            {"row_miss", ratio(bus.row_miss, whole)},
            {"idle", 1 - ratio(bus.in_use + bus.refresh + bus.turnaround + bus.row_miss, whole)}}},
          {"energy", dram_energy(totals, config, ratio(whole, config.hertz), bursts * config.burst_size)},
          {"channel_load", loads}};
}

}  // namespace atlasim
