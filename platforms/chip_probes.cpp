// The signals and gauges that a chip offers to observers.
#include <fmt/core.h>

#include <numeric>

#include "platforms/chip.h"

namespace atlasim {
namespace {

/// Adds a gauge that sums `of(die)` over the dies.
template <class Of>
void add_die_gauge(Probes& probes, const Chip& chip, std::string name, Of of, bool is_total = true) {
  const auto read = [&chip, of] {
    Count sum = 0;
    for (const Die& die : chip.dies) sum += of(die);
    return static_cast<double>(sum);
  };
  probes.gauges.push_back({std::move(name), read, is_total});
}

Bytes sum_over_tensors(const std::array<Bytes, kTensorIds>& bytes) { return std::reduce(bytes.begin(), bytes.end()); }

void add_l2_gauges(Probes& probes, const Chip& chip) {
  for (std::size_t served = 0; served < kServedNames.size(); ++served) {
    add_die_gauge(probes, chip, fmt::format("l2.{}_bytes", kServedNames[served]),
                  [served](const Die& die) { return die.l2->counters.total_read(static_cast<Served>(served)); });
  }
  add_die_gauge(probes, chip, "l2.writeback_bytes", [](const Die& die) { return die.l2->counters.writeback_bytes; });
  add_die_gauge(probes, chip, "l2.link_bytes",
                [](const Die& die) { return die.l2->link ? die.l2->link->carried() : 0; });
  for (std::size_t tensor = 0; tensor < std::min(chip.context.pages.allocations() + 1, kTensorIds); ++tensor) {
    const auto occupied = [tensor, line = chip.config.l2.line_size](const Die& die) {
      return die.l2->occupancy[tensor] * line;
    };
    add_die_gauge(probes, chip, fmt::format("l2.occupancy.{}", tensor), occupied, false);
  }
}

}  // namespace

Probes Chip::probes() {
  Probes probes;
  std::vector<const AiCore*> launched;
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
    for (AiCore& core : cores(kind)) {
      if (!core.was_launched()) continue;
      core.expose(probes, core.basename());
      launched.push_back(&core);
    }
  }
  for (const Pipe pipe : kAllPipes) {
    if (launched.empty()) break;
    const auto mean_busy = [launched, pipe] {
      Cycle sum = 0;
      for (const AiCore* core : launched) sum += core->cycles_in(pipe, PipeState::busy);
      return ratio(sum, launched.size());
    };
    probes.gauges.push_back({fmt::format("pipes.{}.busy_cycles", name_of(pipe)), mean_busy});
  }

  if (gpu) gpu->expose(probes);

  for (std::size_t index = 0; index < dies.size(); ++index) {
    const std::string prefix = index == 0 ? "" : fmt::format("die{}.", index);
    Die& die = dies[index];
    for (std::size_t bank = 0; die.l2 && bank < die.l2->banks.size(); ++bank) {
      die.l2->banks[bank].expose(probes, fmt::format("{}l2.bank{}", prefix, bank));
    }
    die.dram.expose(probes, prefix + "dram");
  }
  if (config.has_l2()) add_l2_gauges(probes, *this);
  if (die_link) {
    probes.gauges.push_back({"die_link.bytes", [this] { return static_cast<double>(die_link->carried()); }});
  }
  add_die_gauge(probes, *this, "dram.read_bytes",
                [](const Die& die) { return sum_over_tensors(die.dram.counters.read_bytes); });
  add_die_gauge(probes, *this, "dram.write_bytes",
                [](const Die& die) { return sum_over_tensors(die.dram.counters.write_bytes); });
  return probes;
}

}  // namespace atlasim
