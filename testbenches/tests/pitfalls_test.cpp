// Faults that simulators of this kind are known for. Those of the DRAM are in dram_test.cpp, of flags and progress in
// core_test.cpp, of repeatability in run_test.cpp, of waveforms in waves_test.cpp, and of balances in
// property_test.cpp.
#include "platforms/platform.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

const std::string kPitfallAdd = "kernel: add\ndtype: fp32\nshape: [96, 1024]\n";

TEST(Pitfall, EveryPresetWorksWithOneChannelAndWithSeveral) {
  for (const PresetInfo& preset : list_presets()) {
    for (const char* dram : {"dram={stacks: 1, channels: 1, pseudo_channels: 1}", "dram.stacks=3"}) {
      const Json result = Scratch().run("{kernel: traffic, pattern: random, request_bytes: 512, requests: 100}",
                                        {"--platform", preset.name, "--set", dram});
      EXPECT_EQ(at(result, "dram.read_bytes"), 100 * 512) << preset.name << " " << dram;
    }
  }
}

TEST(Pitfall, NoKeyIsIgnored) {
  const Scratch scratch;
  for (const auto& [lines, message] : {std::pair{"bufers: 2", ":4: bufers: unknown key; the nearest is buffers"},
                                       {"dtype: fp16", ":4: dtype: duplicate key"},
                                       {"DType: fp16", ":4: DType: duplicate key"},
                                       {"buffers: 0", ":4: buffers: 0 is out of range"},
                                       {"buffers:", ":4: buffers: has no value"},
                                       {"template: mdl", ":4: template: unknown key"},
                                       {"cache: {w: disable}", ":4: cache.w: unknown key"},
                                       {"platform:\n  base: atlas-a2\n  l2: {wayz: 3}", ":6: l2.wayz: unknown key"},
                                       {"---\nbuffers: 2", ":5: a second document"}}) {
    EXPECT_CONTAINS(scratch.refusal(kPitfallAdd + lines), std::string("workload.yaml") + message);
  }
  EXPECT_CONTAINS(scratch.refusal("{platform: hbm2-stack, kernel: traffic, requests: 1}", {"--set", "l2.ways=8"}),
                  "l2.ways: unknown key");
}

TEST(Pitfall, SlipsThatAreHardToSeeAreNamed) {
  const Scratch scratch;
  EXPECT_CONTAINS(scratch.refusal("kernel: add\rdtype: fp32\r"), "CR alone");
  EXPECT_CONTAINS(scratch.refusal("# An add\rkernel: add\r"), "CR alone");
  EXPECT_CONTAINS(scratch.refusal("```yaml\n" + kPitfallAdd + "```"), "remove the ``` lines");
  EXPECT_CONTAINS(scratch.refusal("kernel:\u00A0add\ndtype: fp32"), "no-break spaces");
  EXPECT_CONTAINS(scratch.refusal(kPitfallAdd + "cache:\n\ty: disable"), "not tabs");
}

TEST(Pitfall, AddressesDoNotWrapAt32Bits) {
  const Scratch scratch;
  scratch.write("t", "0x0 READ 0\n0x100000000 READ 5000\n0x800000000 READ 10000\n0x100000000 READ 15000\n");
  const Json result = scratch.run("{kernel: trace, file: t, request_bytes: 512}");
  EXPECT_EQ(at(result, "l2.miss_bytes"), 3 * 512);
  EXPECT_EQ(at(result, "l2.read_hit_rate"), 0.25);
}

TEST(Pitfall, CountsDoNotWrapAt32Bits) {
  const Json result = Scratch().run("{platform: hbm2-stack, kernel: traffic, request_bytes: 1 MiB, requests: 4097}");
  EXPECT_EQ(at(result, "traffic.read_bytes"), 4097 * kMiB);
  EXPECT_EQ(at(result, "dram.bus_bytes"), 4097 * kMiB);
}

TEST(Pitfall, OddCountsOfBanksAndStacksAreAllUsed) {
  const Json result = Scratch().run(kPitfallAdd + "warmup_passes: 1", {"--set", "l2.banks=12", "--set", "dram.stacks=3",
                                                                       "--set", "workload.cache.y=disable"});
  EXPECT_EQ(at(result, "tensors.x.read_hit_rate"), 1);
  EXPECT_EQ(result["l2"]["bank_load"].size(), 12U);
  EXPECT_EQ(result["dram"]["channel_load"].size(), 3 * 16U);
  for (const Json& loads : {result["l2"]["bank_load"], result["dram"]["channel_load"]}) {
    EXPECT_GT(*std::min_element(loads.begin(), loads.end()), 0) << loads;
  }
}

TEST(Pitfall, ARunRecordsItsChoicesAndNamesItsBottleneck) {
  const Scratch scratch;
  const std::string stream = "{kernel: stream, dtype: fp32, shape: [512, 2048]}";
  EXPECT_EQ(scratch.run(stream, {"--set", "dram={stacks: 1, channels: 1}"})["bottleneck"], "dram.bus");
  EXPECT_EQ(scratch.run(stream, {"--set", "l2.bank_width=1"})["bottleneck"], "l2.banks");
  EXPECT_CONTAINS(read_text(scratch / "run/config.yaml"), "bank_width: 1 B/cycle");
  EXPECT_CONTAINS(read_text(scratch / "run/config.yaml"), "\ntile: ");
}

TEST(Pitfall, ATileMayFillItsBufferButNotOverflowIt) {
  const Scratch scratch;
  const std::string add = "kernel: add\ndtype: fp32\nshape: [1, 65536]\ncores: 1\nbuffers: 2\ntile: ";
  scratch.run(add + "8192");
  const std::string message = scratch.refusal(add + "8193");
  for (const char* part : {":6: tile: overflows UB", "196800 B", "196608 B"}) EXPECT_CONTAINS(message, part);
}

TEST(Pitfall, TheClockIsNotRoundedToPicoseconds) {
  const Scratch scratch;
  scratch.write("t", "0x0 READ 1600000000\n");  // One second of the DRAM's clock.
  EXPECT_NEAR(at(scratch.run("{kernel: trace, file: t}"), "time_us"), 1e6, 1);
}

}  // namespace
}  // namespace atlasim::test
