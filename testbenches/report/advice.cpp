#include "testbenches/report/advice.h"

#include <fmt/format.h>

#include <numeric>

#include "models/core/instruction.h"
#include "testbenches/report/figures.h"

namespace atlasim {
namespace {

struct TensorUse {
  std::string name;
  bool is_cached = false;
  double bytes = 0;
  double read = 0;
  double written = 0;
  double fetched = 0;

  [[nodiscard]] bool is_reread() const { return read >= 1.5 * bytes && bytes > 0; }
  [[nodiscard]] bool is_refetched() const { return is_reread() && fetched >= 1.25 * bytes; }
  [[nodiscard]] bool is_used_once() const { return read + written > 0 && read + written <= 1.05 * bytes; }
  [[nodiscard]] std::string refetches() const {
    return fmt::format("{} is {} and is read {:.1f} times; {} of it came from DRAM.", name, short_bytes(bytes),
                       read / bytes, short_bytes(fetched));
  }
};

std::vector<TensorUse> tensor_uses(const Json& result) {
  std::vector<TensorUse> uses;
  const Json tensors = result.value("tensors", Json::object());
  for (const auto& [name, tensor] : tensors.items()) {
    uses.push_back({name, tensor.value("cache", "") != "disable", figure(tensor, "bytes"), figure(tensor, "read_bytes"),
                    figure(tensor, "write_bytes"), figure(tensor, "dram_read_bytes")});
  }
  return uses;
}

std::optional<Advice> advise_on_refetch(const TensorUse& victim, const std::vector<TensorUse>& uses, double capacity,
                                        double dirty_at_end, bool is_warm) {
  if (victim.bytes > capacity) {
    return Advice{fmt::format("{} is larger than L2: finish with one slice of it before the next.", victim.name),
                  fmt::format("{} L2 holds {}.", victim.refetches(), short_bytes(capacity)),
                  {}};
  }
  if (!victim.is_cached) {
    return Advice{fmt::format("{} is read again but bypasses L2, where it would fit: cache it.", victim.name),
                  victim.refetches(),
                  {fmt::format("workload.cache.{}=normal", victim.name)}};
  }
  std::vector<std::string> names;
  std::vector<std::string> settings;
  double streamed = 0;
  bool streams_writes = false;
  for (const TensorUse& use : uses) {
    if (!use.is_cached || !use.is_used_once()) continue;
    names.push_back(use.name);
    settings.push_back(fmt::format("workload.cache.{}=disable", use.name));
    streamed += use.bytes;
    streams_writes |= use.written > 0;
  }
  // Writes that now end the run in L2 would have to reach DRAM within it.
  const bool pays = !streams_writes || victim.fetched - victim.bytes > 1.5 * dirty_at_end;
  if (is_warm || streamed < capacity / 4 || !pays) return std::nullopt;
  return Advice{
      fmt::format(fmt::runtime(names.size() == 1 ? "{} is used once and pushes out {}: disable its caching."
                                                 : "{} are used once and push out {}: disable their caching."),
                  fmt::join(names, " and "), victim.name),
      fmt::format("{} {} that is never used again passed through the {} L2.", victim.refetches(), short_bytes(streamed),
                  short_bytes(capacity)),
      settings};
}

std::optional<Advice> advise_on_overlap(const Json& result) {
  double busiest = 0;
  double together = 0;
  for (const std::string_view pipe : kPipeNames) {
    const double busy = pipe == "scalar" ? 0 : figure(result, fmt::format("pipes.{}.busy_us", pipe));
    busiest = std::max(busiest, busy);
    together += busy;
  }
  const double time = figure(result, "core_time_us.mean");
  const bool is_dram_full = figure(result, "dram.utilisation") > 0.75;
  if (time == 0 || is_dram_full || busiest > 0.75 * time || together < 0.8 * time || together > 1.05 * time) {
    return std::nullopt;
  }
  return Advice{"The pipes take turns: with several tiles a core and two sets of buffers, they could overlap.",
                fmt::format("Their busy times add up to {:.0f}% of a core's time, and the busiest has {:.0f}%.",
                            100 * together / time, 100 * busiest / time),
                {}};
}

std::optional<Advice> advise_on_launch(const Json& result) {
  const double cores = figure(result, "core_time_us.max");
  const double time = figure(result, "time_us");
  if (figure(result, "pipes.scalar.busy_us") == 0 || cores > time / 2) return std::nullopt;
  return Advice{"Most of the time is the launch: give the kernel more work, or fuse it with another.",
                fmt::format("No core runs for more than {:.3g} of the {:.3g} us.", cores, time),
                {}};
}

std::optional<Advice> advise_on_balance(const Json& result, const std::string& group, const std::string& part) {
  const auto loads = result.value(group, Json::object()).value(part + "_load", std::vector<double>());
  if (loads.empty()) return std::nullopt;
  const double most = std::ranges::max(loads);
  // A second half with no load at all may be a die that the kernel does not use.
  const bool is_half_idle =
      std::all_of(loads.begin() + (std::ssize(loads) + 1) / 2, loads.end(), [](double load) { return load == 0; });
  const double mean =
      ratio(std::accumulate(loads.begin(), loads.end(), 0.0), ceil_div(loads.size(), is_half_idle ? 2 : 1));
  if (most < 0.5 || most < 2 * mean) return std::nullopt;
  return Advice{fmt::format("A few {} {}s carry most of the traffic: change the stride, or the address hash.",
                            group == "l2" ? "L2" : "DRAM", part),
                fmt::format("The busiest is {:.0f}% loaded, and the mean is {:.0f}%.", 100 * most, 100 * mean),
                {}};
}

std::optional<Advice> advise_on_rows(const Json& result) {
  const double lost = figure(result, "dram.bus_time.row_miss");
  if (lost < 0.4 || figure(result, "dram.bus_time.idle") > 0.1) return std::nullopt;
  return Advice{"DRAM spends its time opening rows: use longer contiguous runs, or another address map.",
                fmt::format("The buses wait for a row {:.0f}% of the time; the row hit rate is {:.0f}%.", 100 * lost,
                            100 * figure(result, "dram.row_hit_rate")),
                {}};
}

}  // namespace

std::vector<Advice> advise(const Json& result, Count dies, Count warmup_passes) {
  std::vector<Advice> all;
  const auto add = [&](std::optional<Advice> advice) {
    if (advice) all.push_back(std::move(*advice));
  };
  const double capacity = figure(result, "l2.capacity_bytes") * static_cast<double>(dies);
  const std::vector<TensorUse> uses = tensor_uses(result);
  for (const TensorUse& use : uses) {
    if (capacity > 0 && use.is_refetched()) {
      add(advise_on_refetch(use, uses, capacity, figure(result, "l2.dirty_bytes_at_end"), warmup_passes > 0));
    }
  }
  add(advise_on_overlap(result));
  add(advise_on_launch(result));
  add(advise_on_balance(result, "l2", "bank"));
  add(advise_on_balance(result, "dram", "channel"));
  add(advise_on_rows(result));
  return all;
}

}  // namespace atlasim
