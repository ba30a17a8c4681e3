// The SM's mechanisms, the walk kernel, and what the GPU kernels refuse.
#include <fmt/core.h>

#include "models/common/numbers.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

Json small_walk(const std::string& platform, const std::string& keys) {
  return Scratch().run(fmt::format(
      "{{kernel: walk, cores: 4, platform: {{base: {}, memory: {{page_seed: 0}}, l2: {{capacity: 768 KiB, banks: 4, "
      "far_copy: always}}}}, {}}}",
      platform, keys));
}

TEST(Walk, SharesChooseWhereReadsAreServed) {
  for (const char* platform : {"atlas-a2", "h100"}) {
    const auto served = [&](const std::string& share) {
      const Json result = small_walk(platform, "bytes: 256 KiB, warmup_passes: 1, passes: 2, share: " + share);
      return std::pair{at(result, "l2.near_hit_bytes") / kKiB, at(result, "l2.copy_hit_bytes") / kKiB};
    };
    EXPECT_EQ(served("near"), std::pair(512.0, 0.0)) << platform;
    EXPECT_EQ(served("far"), std::pair(0.0, 512.0)) << platform;
    EXPECT_EQ(served("pairs"), std::pair(512.0, 512.0)) << platform;
    EXPECT_EQ(served("private"), std::pair(256.0, 256.0)) << platform;
  }
}

TEST(Walk, ZigzagFindsWhatLruKeptOfTwiceTheCapacity) {
  for (const char* platform : {"atlas-a2", "h100"}) {
    const std::string keys = "bytes: 1536 KiB, share: near, warmup_passes: 1, passes: 2";
    EXPECT_LT(at(small_walk(platform, keys), "l2.read_hit_rate"), 0.02) << platform;
    EXPECT_NEAR(at(small_walk(platform, keys + ", zigzag: true"), "l2.read_hit_rate"), 0.5, 0.05) << platform;
  }
}

TEST(Walk, RampPassesWarmTheCacheAndAreNotCounted) {
  const Json result = small_walk("h100", "bytes: 100001, ramp_passes: 3");
  EXPECT_EQ(at(result, "traffic.read_bytes"), 100001);
  EXPECT_EQ(at(result, "l2.read_hit_rate"), 1);
}

TEST(Sm, BlocksRunInWaves) {
  // Each SM holds one block of 32 warps, and every warp waits for two hits in turn.
  const auto cycles = [](Count blocks) {
    const Json result = Scratch().run(fmt::format(
        "{{kernel: repeated_read, platform: {{base: h100, sm: {{count: 2, blocks: 1}}}}, bytes: {} KiB, blocks: {}, "
        "passes: 2, warmup_passes: 1}}",
        4 * blocks, blocks));
    return at(result, "core_time_us.max") * at(result, "clock_mhz");
  };
  const double wave = cycles(2);
  EXPECT_NEAR(cycles(1), wave, 0.05 * wave);
  EXPECT_NEAR(cycles(3), 2 * wave, 0.1 * wave);
  EXPECT_NEAR(cycles(8) / wave, 4, 0.4);  // A wave varies with the banks on which its lines fall.
}

TEST(Sm, LoadsInFlightBoundTheRate) {
  const Json result = Scratch().run(
      "{kernel: stream, platform: {base: h100, sm: {loads: 16}}, cores: 1, dtype: fp32, shape: [16, 16384], "
      "warmup_passes: 1}");
  const double cycles = at(result, "core_time_us.max") * at(result, "clock_mhz");
  EXPECT_NEAR(kMiB / cycles, 16 * 128.0 / 248, 0.2);  // Little's law, with 248 cycles to the L2 and back.
  EXPECT_EQ(result["bottleneck"], "sm.loads");
}

TEST(Sm, L1FillsSectorBySectorAndStartsEachLaunchEmpty) {
  const Json result =
      Scratch().run("{kernel: chase, platform: h100, nodes: 8, laps: [A.ca, A.ca, A.ca+1], warmup_passes: 1}");
  EXPECT_EQ(at(result, "l1.ncu.read_sectors"), 24);
  EXPECT_EQ(at(result, "l1.ncu.read_hit_sectors"), 8);
  EXPECT_EQ(at(result, "latency.lap2.cycles"), at(result, "latency.lap0.cycles"));
}

TEST(GpuKernels, RefuseWhatCannotRun) {
  const Scratch scratch;
  for (const auto& [workload, reason] : std::initializer_list<std::pair<std::string, std::string>>{
           {"kernel: chase", "kernel: needs a GPU"},
           {"kernel: chase, platform: h100, laps: [D.cg]", "laps: in 'D.cg'"},
           {"kernel: chase, platform: h100, laps: [A.cg+8]", "sectors 0 to 7"},
           {"kernel: atomics, platform: fermi, lanes_per_word: 3", "lanes_per_word"},
           {"kernel: copy, platform: h100, bytes: 1 KiB, source_shift: 2", "source_shift: must be a multiple"},
           {"kernel: copy, platform: h100, bytes: 1 KiB, prefetch: 32", "prefetch: must be 0, 64 B"},
           {"kernel: repeated_read, platform: h100, bytes: 1 KiB, threads: 48", "threads: must be a multiple of 32"},
           {"kernel: walk, platform: fermi, bytes: 1 MiB, share: far", "share: needs an L2 with two halves"},
           {"kernel: walk, bytes: 1 MiB, share: near, cores: 2", "needs cores in both halves"},
           {"kernel: walk, platform: h100, bytes: 1 MiB, cores: 133", "the platform has 132 SMs"},
           {"kernel: walk, platform: fermi, bytes: 4 GiB", "does not fit"},
           {"kernel: add, platform: h100, dtype: fp32, shape: [8, 8], buffers: 4", "buffers: applies only to AI Cores"},
           {"kernel: stream, dtype: fp32, shape: [8, 8], atomic: true", "atomic: needs stores"},
           {"kernel: chase, platform: {base: h100, l1: {ways: 3}}", "l1.ways: an L1 must hold whole sets"},
       }) {
    EXPECT_CONTAINS(scratch.refusal("{" + workload + "}"), reason);
  }
}

}  // namespace
}  // namespace atlasim::test
