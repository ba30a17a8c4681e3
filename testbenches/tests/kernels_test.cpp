// add and stream: the right data, the right bytes, and times that can be worked out by hand.
#include <fmt/core.h>

#include "models/common/numbers.h"
#include "testbenches/tests/draws.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

TEST(Add, GivesTheRightSumsForRandomShapesAndTiles) {
  const Scratch scratch;
  for (Count seed = 0; seed < (full_suite() ? 200 : 16); ++seed) {
    Draws draw(seed);
    const auto [type, element] =
        std::to_array<std::pair<const char*, int>>({{"fp16", 2}, {"bf16", 2}, {"fp32", 4}, {"int8", 1}})[seed % 4];
    const Count rows = draw.up_to(40);
    const Count width = draw.up_to(700);
    const Count blocks = draw.up_to(3);
    const std::string split = draw.up_to(2) == 1 ? fmt::format("cores: {}, tile: {}", draw.up_to(48), draw.up_to(2000))
                                                 : fmt::format("grid: [{}, {}], tile: [{}, {}]", draw.up_to(6),
                                                               draw.up_to(6), draw.up_to(9), draw.up_to(200));
    const std::string workload = fmt::format(
        "{{kernel: add, dtype: {}, shape: [{}, {}], x_columns: {}, {}, buffers: {}, reload_after: {}, stagger_buffers: "
        "{}}}",
        type, rows, width * blocks, width, split, draw.up_to(3), draw.up_to(2) == 1 ? "compute" : "store",
        draw.up_to(2) == 1);
    const Json result = scratch.run(workload, {"--check-data"});
    const auto bytes = static_cast<double>(rows * width * blocks) * element;
    EXPECT_EQ(at(result, "check.compared_bytes"), bytes) << workload;
    EXPECT_EQ(at(result, "traffic.read_bytes"), 2 * bytes) << workload;
    EXPECT_EQ(at(result, "traffic.write_bytes"), bytes) << workload;
  }
}

TEST(Add, OperandsInOneBankGroupTakeTwiceAsLong) {
  const Scratch scratch;
  const std::string add = "{kernel: add, dtype: fp16, shape: [1, 4096], cores: 1, tile: 4096}";
  // 32 repeats, and 22 cycles of latency, at 1800 MHz.
  EXPECT_DOUBLE_EQ(at(scratch.run(add), "pipes.vector.busy_us"), 86 / 1800.0);
  EXPECT_DOUBLE_EQ(at(scratch.run(add, {"--set", "workload.stagger_buffers=true"}), "pipes.vector.busy_us"),
                   54 / 1800.0);
  EXPECT_DOUBLE_EQ(at(scratch.run(add, {"--set", "workload.adds_per_tile=3"}), "pipes.vector.busy_us"),
                   3 * 86 / 1800.0);
}

TEST(Add, FillsUbExactlyButNotByOneElementMore) {
  const Scratch scratch;
  const std::string add = "kernel: add\ndtype: fp16\nshape: [64, 1024]\ntile: ";
  EXPECT_EQ(at(scratch.run(add + "16384"), "traffic.write_bytes"), 128.0 * kKiB);
  EXPECT_CONTAINS(scratch.refusal(add + "16385"),
                  "workload.yaml:4: tile: overflows UB: 2 set(s) of x, y and z tiles of 32800 B need 196800 B, and it "
                  "holds 196608 B");
}

TEST(Stream, MovesEveryByteUnderEveryOperationEngineAndShare) {
  const Scratch scratch;
  Count variant = 0;
  for (const std::string op : {"read", "write", "copy"}) {
    for (const char* engine : {"vector", "cube"}) {
      for (const std::string share : {"rows", "all", "rotated"}) {
        // With 3 rows, the 5 cores get ranges that are not whole rows.
        const Count rows = ++variant % 2 == 0 ? 3 : 23;
        const std::string workload = fmt::format(
            "{{kernel: stream, op: {}, engine: {}, share: {}, dtype: fp16, shape: [{}, 1001], cores: 5, tile: [4, "
            "300], column_slices: 2, passes: 2}}",
            op, engine, share, rows);
        const Json result = scratch.run(workload, {"--check-data"});
        const auto bytes = static_cast<double>(rows * 1001 * 2);
        const double moved = bytes * (share == "rows" ? 2 : 10);
        EXPECT_EQ(at(result, "traffic.read_bytes"), op == "write" ? 0 : moved) << workload;
        EXPECT_EQ(at(result, "traffic.write_bytes"), op == "read" ? 0 : moved) << workload;
        EXPECT_EQ(at(result, "check.compared_bytes"), op == "read" ? moved : bytes) << workload;
      }
    }
  }
}

TEST(Stream, OneCoreReadsHitsAtItsPortWidthAndWarmUpIsLeftOut) {
  const Json result = Scratch().run("{kernel: stream, dtype: fp16, shape: [256, 32768], cores: 1, warmup_passes: 1}");
  EXPECT_EQ(at(result, "l2.read_hit_rate"), 1);
  EXPECT_EQ(at(result, "dram.read_bytes"), 0);
  // 128 B a cycle is 230.4 GB/s; silicon gives about 228.
  const double rate = at(result, "traffic.read_bytes") / at(result, "pipes.mte2.busy_us") / 1e3;
  EXPECT_LE(rate, 230.4);
  EXPECT_GT(rate, 226);
}

TEST(TwoDies, LocalDataScalesAndRemoteDataIsHeldToTheLink) {
  const Scratch scratch;
  const std::string stream = "{kernel: stream, platform: atlas-a3, dtype: fp16, shape: [3072, 16384]}";
  const Json one = scratch.run(stream);
  const Json both = scratch.run(stream, {"--set", "workload.dies=2"});
  const Json remote = scratch.run(stream, {"--set", "workload.placement.x=die1"});
  const Json mixed = scratch.run(stream, {"--set", "workload.placement.x=interleave"});
  EXPECT_EQ(at(one, "die_link.bytes"), 0);
  EXPECT_EQ(at(both, "cores"), 96);
  EXPECT_EQ(at(both, "die_link.bytes"), 0);
  EXPECT_LT(at(both, "core_time_us.mean"), 0.6 * at(one, "core_time_us.mean"));
  EXPECT_EQ(at(remote, "die_link.bytes"), 96.0 * kMiB);
  EXPECT_LE(at(remote, "traffic.gb_per_s"), 270);
  EXPECT_GT(at(remote, "traffic.gb_per_s"), 260);
  EXPECT_EQ(remote["bottleneck"], "die_link");
  EXPECT_EQ(at(mixed, "die_link.bytes"), 48.0 * kMiB);
}

TEST(TwoDies, DataIsRightWhereverItLies) {
  const Json result = Scratch().run(
      "{kernel: add, platform: atlas-a3, dies: 2, dtype: fp32, shape: [1000, 1500], placement: {x: die1, y: "
      "interleave}}",
      {"--check-data"});
  EXPECT_EQ(at(result, "check.compared_bytes"), 6e6);
}

}  // namespace
}  // namespace atlasim::test
