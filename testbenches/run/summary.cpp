#include "testbenches/run/summary.h"

#include <fmt/format.h>

namespace atlasim {
namespace {

constexpr double kWorthMentioning = 0.02;
constexpr double kNearLimit = 0.75;

std::string as_percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string as_size(Bytes bytes) {
  if (bytes < 10 * kKiB) return fmt::format("{} B", bytes);
  return bytes < 10 * kMiB ? fmt::format("{:.0f} KiB", ratio(bytes, kKiB))
                           : fmt::format("{:.1f} MiB", ratio(bytes, kMiB));
}

std::string describe_stall(const std::string& state) {
  const std::string what = state.substr(state.find('_') + 1);
  if (state.starts_with("full_")) return fmt::format("room in {}'s queue", what);
  return what == "pipes" ? "a barrier" : what == "cores" ? "other cores" : what;
}

std::string pipe_lines(const Json& result) {
  if (!result.contains("pipes")) return "";
  std::string text = fmt::format("\n{:<9}{:>12}{:>7}   {}\n", "pipe", "busy us", "share", "waited for");
  const double core_time = result["core_time_us"]["mean"];
  for (const auto& [name, pipe] : result["pipes"].items()) {
    const double busy = pipe["busy_us"];
    if (busy == 0) continue;
    std::vector<std::string> waits;
    const Json stalls = pipe.value("stalls_us", Json::object());
    for (const auto& [state, time] : stalls.items()) {
      const double share = time.get<double>() / core_time;
      if (share >= kWorthMentioning) waits.push_back(fmt::format("{} {}", describe_stall(state), as_percent(share)));
    }
    text += fmt::format("{:<9}{:>12.2f}{:>7}{}{}\n", name, busy, as_percent(busy / core_time),
                        waits.empty() ? "" : "   ", fmt::join(waits, ", "));
  }
  return text;
}

std::string tensor_lines(const Json& result) {
  if (result["tensors"].empty()) return "";
  constexpr std::string_view kRow = "{:<9}{:>12}{:>10}{:>12}{:>12}{:>14}\n";
  std::string text = "\n" + fmt::format(kRow, "tensor", "read", "L2 hits", "written", "DRAM read", "DRAM written");
  for (const auto& [name, tensor] : result["tensors"].items()) {
    const std::string hits = tensor["cache"] == "disable" ? "disabled"
                             : tensor["read_bytes"] == 0  ? "-"
                                                          : as_percent(tensor["read_hit_rate"]);
    text += fmt::format(kRow, name, as_size(tensor["read_bytes"]), hits, as_size(tensor["write_bytes"]),
                        as_size(tensor["dram_read_bytes"]), as_size(tensor["dram_write_bytes"]));
  }
  return text;
}

/// What a GPU's profiler would show, and the medians of kernels that time single accesses.
std::string gpu_lines(const Json& result) {
  if (!result.contains("l1")) return "";
  std::string text = fmt::format("profiler {:.2f}% of L2 sector lookups hit, counting writes and both halves\n",
                                 100 * result["l2"]["ncu"]["sector_hit_rate"].get<double>());
  const Json latencies = result.value("latency", Json::object());
  for (const auto& [name, medians] : latencies.items()) {
    text += fmt::format("{:<9}{} cycles", name, medians["cycles"].get<Cycle>());
    if (medians.contains("near_cycles") && medians.contains("far_cycles")) {
      text += fmt::format(": {} with a near home, {} with a far one", medians["near_cycles"].get<Cycle>(),
                          medians["far_cycles"].get<Cycle>());
    }
    text += "\n";
  }
  return text;
}

std::string explain_engine(const Json& pipe) {
  const double latency = pipe["latency_ns"];
  const Bytes request = pipe["bytes"].get<Bytes>() / pipe["requests"].get<Count>();
  if (pipe["port_use"] >= kNearLimit) return "its port is full: move fewer bytes, or use more cores";
  if (pipe["request_slot_use"] >= kNearLimit) {
    return fmt::format(
        "all its requests are in flight, {} B and {:.0f} ns each: try longer aligned rows, more hits or more cores",
        request, latency);
  }
  return fmt::format("it mostly waits out a latency of {:.0f} ns: try larger copies or more buffers", latency);
}

std::string explain_bottleneck(const Json& result) {
  static const std::map<std::string, std::string> kAdvice{
      {"dram.bus", "move fewer bytes to and from DRAM, by reusing data while it is in L2"},
      {"l2.banks", "reuse data inside the cores, or spread the addresses over the banks"},
      {"l2.link", "much data crosses between the L2's halves"},
      {"l2.atomics", "combine values inside the cores first"},
      {"die_link", "place tensors on the die whose cores use them"},
      {"launch", "the kernel is short beside its launch: try fewer cores, or more work a launch"},
      {"core.scalar", "start-up and issue take the time: try fewer, larger instructions, or constant tiling"},
      {"sm.read_width", "the SMs take in all that they can: use more of them"},
      {"sm.write_width", "the SMs send all that they can: use more of them"},
      {"sm.loads", "each SM has all its loads in flight: try more hits or more SMs"},
      {"sm.stores", "each SM has all its stores in flight: try more SMs"},
      {"sm.warps", "warps mostly wait out latencies: try more warps, or more bytes a thread"},
      {"core.mte1", "try larger blocks, which reuse more of L0"},
      {"core.vector", "the arithmetic takes the time; operands in the same UB bank groups double it"},
      {"core.cube", "the arithmetic takes the time"}};
  const std::string name = result["bottleneck"];
  if (!result.contains("l2")) return " over all channels: see dram.bus_time and dram.channel_load in result.json";
  const auto advice = kAdvice.find(name);
  if (advice != kAdvice.end()) return ": " + advice->second;
  const Json::json_pointer pipe("/pipes/" + name.substr(name.find('.') + 1));
  return result.contains(pipe / "latency_ns") ? ": " + explain_engine(result[pipe]) : "";
}

std::string chosen_line(const Experiment& experiment) {
  std::vector<std::string> choices;
  const std::vector<std::string> keys = experiment.kernel().choosable_keys();
  for (const Parameter& parameter : experiment.schema().parameters()) {
    if (std::ranges::count(keys, parameter.name) == 0 || experiment.schema().is_given(parameter.name)) continue;
    const std::string name = parameter.name.substr(parameter.name.find('.') + 1);
    choices.push_back(fmt::format("{} {}", name, fmt::join(parameter.print().items, " x ")));
  }
  return choices.empty() ? "" : fmt::format("chosen   {}\n", fmt::join(choices, ", "));
}

}  // namespace

std::string summary(const Json& result, const Experiment& experiment) {
  const std::string& base = experiment.platform().base();
  std::string text = fmt::format("{} on {}: {:.2f} us, {:.1f} GB/s", experiment.shown_name(),
                                 base.empty() ? "a custom platform" : base, result["time_us"].get<double>(),
                                 result["traffic"]["gb_per_s"].get<double>());
  if (result.contains("core_time_us")) {
    text += fmt::format("; {} core(s), mean {:.2f} us, longest {:.2f} us", result["cores"].get<Count>(),
                        result["core_time_us"]["mean"].get<double>(), result["core_time_us"]["max"].get<double>());
  }
  text += "\n" + chosen_line(experiment) + pipe_lines(result) + tensor_lines(result) + "\n";
  if (result.contains("l2")) {
    const Json& l2 = result["l2"];
    text +=
        fmt::format("L2       {} of cached reads hit; {} written back, {} left dirty\n",
                    as_percent(l2["read_hit_rate"]), as_size(l2["writeback_bytes"]), as_size(l2["dirty_bytes_at_end"]));
  }
  text += gpu_lines(result);
  const Json& dram = result["dram"];
  text += fmt::format("DRAM     {} read, {} written; {} of peak, {} row hits\n", as_size(dram["read_bytes"]),
                      as_size(dram["write_bytes"]), as_percent(dram["utilisation"]), as_percent(dram["row_hit_rate"]));
  if (result.contains("check")) {
    text += fmt::format("data     {} equal to the reference\n", as_size(result["check"]["compared_bytes"]));
  }
  const std::string bottleneck = result["bottleneck"];
  return text + fmt::format("bottleneck: {}, busy {}{}\n", bottleneck, as_percent(result["utilisation"][bottleneck]),
                            explain_bottleneck(result));
}

}  // namespace atlasim
