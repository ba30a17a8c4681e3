// No parameter is dead: each, when changed, changes the result of a small run.
#include <boost/algorithm/string.hpp>
#include <regex>
#include <set>

#include "platforms/platform.h"
#include "platforms/yaml.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// A run that should feel the parameters whose names match.
struct Probe {
  const char* parameters;
  std::string base;
  std::string platform;
  std::string workload;
};

const std::string kSmallAtlas =
    "core.count: 2, l2: {capacity: 192 KiB, banks: 4, ways: 4}, dram: {stacks: 1, channels: 2}";
const std::string kSmallGpu = "sm.count: 4, l1.capacity: 32 KiB, l2: {capacity: 256 KiB, banks: 4}, dram.stacks: 1";
const std::string kProbeMatmul = "kernel: matmul, shape: {m: 256, n: 256, k: 512}, dtype: fp16, bias: true, ";
const std::string kProbeAdd = "kernel: add, dtype: fp32, shape: [64, 1000], tile: 2048, ";
const std::string kProbeTraffic = "kernel: traffic, requests: 4000, streams: [read, write], ";

const std::vector<Probe> kProbes{
    {"dram\\..*", "hbm2-stack", "dram.channels: 1", kProbeTraffic + "pattern: random"},
    {"dram\\..*", "hbm2-stack", "dram: {channels: 1, rows: 65536, refresh: per_bank}",
     kProbeTraffic + "request_bytes: 256"},
    {"core\\.(mte1|mte2\\.l1|cube|buffers).*|matmul\\.library.*", "atlas-a2", kSmallAtlas, kProbeMatmul},
    {"core\\.fixpipe.*", "atlas-a2", kSmallAtlas,
     "kernel: stream, op: write, engine: cube, dtype: fp32, shape: [64, 256], tile: [16, 16]"},
    {"core\\.buffers\\.bias", "atlas-a2", kSmallAtlas, kProbeMatmul + "tiling: {baseM: 128, baseN: 256, baseK: 64}"},
    {"l2\\.bypass.*", "atlas-a2", kSmallAtlas,
     "kernel: stream, dtype: fp16, shape: [8, 512], share: all, cache: {x: disable}"},
    {"l2\\.(bank_groups|evict_first.*)", "atlas-a2", "core.count: 2, l2: {capacity: 192 KiB, banks: 16, ways: 4}",
     kProbeAdd + "warmup_passes: 1, cache: {y: evict_first}"},
    {"core\\.smallest.*", "atlas-a2", kSmallAtlas, "kernel: stream, dtype: fp16, shape: [96, 1000], tile: [8, 400]"},
    {"l2\\.atomic.*", "h100", kSmallGpu, "kernel: atomics, lanes_per_word: 4"},
    {"core\\.sync.*", "atlas-a2", kSmallAtlas, "kernel: walk, bytes: 64 KiB, passes: 2"},
    {"(?!matmul|die_link).*", "atlas-a2", kSmallAtlas, kProbeAdd + "warmup_passes: 1"},
    {"matmul\\.constant.*", "atlas-a2", kSmallAtlas, kProbeMatmul + "constant_tiling: true"},
    {"matmul\\.manual.*", "atlas-a2", kSmallAtlas, kProbeMatmul + "template: manual"},
    {"(l2|core|memory)\\..*", "atlas-a2", kSmallAtlas,
     "kernel: stream, op: copy, dtype: fp16, shape: [96, 2048], tile: [8, 64], share: all"},
    {"(sm|l2)\\..*", "h100", kSmallGpu, "kernel: copy, bytes: 256 KiB, element_size: 16"},
    {"(sm|l1)\\..*", "h100", kSmallGpu,
     "kernel: repeated_read, bytes: 64 KiB, stride: 64, blocks: 2, passes: 2, load: ca"},
    {"(sm|l2|core)\\..*", "h100", kSmallGpu, "kernel: walk, bytes: 256 KiB, passes: 3"},
    {"die.*", "atlas-a3", kSmallAtlas, kProbeAdd + "placement: {x: die1}"},
};

/// Other values for a parameter: the other choices, or much more and much less.
std::vector<std::string> other_values(const Parameter& parameter) {
  const std::string value = parameter.print().items.at(0);
  if (parameter.name == "dram.device") return {"hbm3"};
  std::vector<std::string> values;
  if (std::isdigit(value[0]) == 0) {
    return boost::split(values, parameter.allowed, boost::is_any_of(", "), boost::token_compress_on);
  }
  std::size_t length = 0;
  const double number = std::stod(value, &length);
  for (const double other :
       {number * 4, number / 4, 1.0, number * 32 + 1000, number / 32, number * 2, number / 2, 0.25}) {
    values.push_back(fmt::format("{}{}", other, value.substr(length)));
  }
  return values;
}

/// The result without the keys that only repeat a parameter. Null if the run is refused.
Json probe_result(const Probe& probe, const std::string& change) {
  const Scratch scratch;
  scratch.write("w.yaml",
                fmt::format("{{platform: {{base: {}, {}}}, {}}}", probe.base, probe.platform, probe.workload));
  const Outcome outcome = scratch.atlasim({"run", "w.yaml", "--out", "run", "--set", change});
  EXPECT_TRUE(outcome.status == 0 || outcome.status == 2) << change << ": " << outcome.err;
  if (outcome.status != 0) {
    return outcome.err.find("overflows") == std::string::npos ? Json() : Json("a buffer overflows");
  }
  Json result = Json::parse(read_text(scratch / "run/result.json")).flatten();
  for (const char* echo : {"/clock_mhz", "/l2/capacity_bytes", "/dram/peak_gb_per_s"}) result.erase(echo);
  return result;
}

TEST(Parameters, EachChangesSomeResult) {
  std::set<std::string> unfelt;
  for (const PresetInfo& preset : list_presets()) {
    const Platform platform(preset.name);
    for (const Parameter& parameter : platform.schema().parameters()) unfelt.insert(parameter.name);
  }
  unfelt.erase("family");  // It decides which parameters there are.
  for (const Probe& probe : kProbes) {
    const Json plain = probe_result(probe, "workload.version=1");
    ASSERT_TRUE(plain.is_object()) << probe.workload;
    const std::regex pattern(probe.parameters);
    const YamlFile changes = YamlFile::parse("{" + probe.platform + "}", "probe");
    const Platform platform(probe.base, {changes.flatten(changes.root)});
    for (const Parameter& parameter : platform.schema().parameters()) {
      if (!unfelt.contains(parameter.name) || !std::regex_match(parameter.name, pattern)) continue;
      if (std::ranges::any_of(other_values(parameter), [&](const std::string& value) {
            const Json changed = probe_result(probe, parameter.name + "=" + value);
            return !changed.is_null() && changed != plain;
          })) {
        unfelt.erase(parameter.name);
      }
    }
  }
  EXPECT_EQ(boost::join(unfelt, " "), "");
}

}  // namespace
}  // namespace atlasim::test
