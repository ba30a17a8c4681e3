// matmul: every schedule computes the right product, moves the bytes that it should, and obeys its rules.
#include <fmt/core.h>

#include "testbenches/kernels/matmul/walk.h"
#include "testbenches/tests/draws.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

std::string random_matmul(Count seed) {
  Draws draw(seed);
  const std::string schedule = std::array{"mdl", "norm", "special_mdl", "manual"}[seed % 4];
  const std::string preload = schedule == "norm"     ? "none"
                              : schedule == "manual" ? draw.one_of({"none", "k", "k_across"})
                                                     : draw.one_of({"none", "m", "n", "k", "k_across"});
  const std::string layout = draw.one_of({"kn", "nk", "zn"});
  const Count k = draw.up_to(250);
  const Count step_m = draw.up_to(2);
  const Count step_n = draw.up_to(2);
  const Count step_ka = preload == "m" ? 8 : Count{1} << (draw.up_to(4) - 1);
  const Count step_kb = preload == "n" ? 8 : Count{1} << (draw.up_to(4) - 1);
  const auto depth = [&](Count chunk) {
    return schedule == "norm" ? draw.up_to(9) : chunk * (preload == "none" ? draw.up_to(2) : 2);
  };
  return fmt::format(
      "{{kernel: matmul, shape: {{m: {}, n: {}, k: {}}}, dtype: {}, b_layout: {}, cores: {}, bias: {}, template: {}, "
      "tiling: {{singleCoreM: {}, singleCoreN: {}, baseM: {}, baseN: 32, baseK: 32, stepM: {}, stepN: {}, stepKa: {}, "
      "stepKb: {}, "
      "depthA1: {}, depthB1: {}, dbL0C: {}}}, order: {}, deal: {{along: {}, band: {}, snake: {}}}, preload: {}, "
      "unit_flag: {}, k_stagger: {}}}",
      draw.up_to(150), draw.up_to(200), k,
      draw.one_of({"fp16", "bf16", "fp32", "{a: int8}", "{a: fp16, b: fp16, c: fp32}"}), layout, draw.up_to(5),
      draw.up_to(2) == 1, schedule, draw.up_to(100) + 10, layout == "zn" ? 32 * draw.up_to(4) : draw.up_to(120) + 10,
      16 * draw.up_to(3), step_m, step_n, step_ka, step_kb, depth(step_m * step_ka), depth(step_n * step_kb),
      draw.up_to(2), draw.one_of({"m", "n"}), draw.one_of({"m", "n"}), draw.up_to(3), draw.up_to(2) == 1, preload,
      draw.up_to(2) == 1, draw.up_to(2) == 1);
}

TEST(Matmul, RandomSchedulesGiveTheRightProductWithNoHazard) {
  const Scratch scratch;
  for (Count seed = 0; seed < (full_suite() ? 1500 : 60); ++seed) {
    const std::string workload = random_matmul(seed);
    const Json result = scratch.run(workload, {"--check-data"});
    EXPECT_EQ(at(result, "check.compared_bytes"), at(result, "tensors.c.bytes")) << workload;
    EXPECT_EQ(at(result, "traffic.write_bytes"), at(result, "tensors.c.bytes")) << workload;
  }
}

/// The slices of A and of B that one core fetches for 2 x 3 blocks of 8 steps.
std::pair<double, double> slices_fetched(const std::string& keys, const std::string& tiling) {
  const Json result =
      Scratch().run(fmt::format("{{kernel: matmul, shape: {{m: 128, n: 192, k: 512}}, dtype: fp16, cores: 1, {}, "
                                "tiling: {{singleCoreM: 128, singleCoreN: 192, baseM: 64, baseN: 64, baseK: 64, {}}}}}",
                                keys, tiling));
  return {at(result, "tensors.a.read_bytes") / 8192, at(result, "tensors.b.read_bytes") / 8192};
}

TEST(Matmul, OperandsAreFetchedAgainOnlyWhenTheyHaveLeftL1) {
  using Slices = std::pair<double, double>;
  EXPECT_EQ(slices_fetched("template: mdl", "stepKa: 4, stepKb: 4"), Slices(48, 48));
  EXPECT_EQ(slices_fetched("template: mdl", "stepKa: 8, stepKb: 4"), Slices(16, 48));  // Order n, by default.
  EXPECT_EQ(slices_fetched("template: mdl", "stepKa: 4, stepKb: 8"), Slices(48, 24));  // Order m.
  EXPECT_EQ(slices_fetched("order: m", "stepKa: 8, stepKb: 8, stepN: 3, depthB1: 24"), Slices(16, 24));
  EXPECT_EQ(slices_fetched("template: special_mdl", "stepKa: 4, stepKb: 4, stepN: 2"), Slices(32, 48));
  EXPECT_EQ(slices_fetched("template: norm, order: m", "depthA1: 8, depthB1: 8"), Slices(48, 24));
  // Of B's 8 steps, 3 are held for both blocks of a column, and 5 rotate.
  EXPECT_EQ(slices_fetched("template: norm, order: m", "depthA1: 2, depthB1: 5"), Slices(48, 3 * (3 + 2 * 5)));
}

TEST(Matmul, OverlappingTheStoreSavesTime) {
  const Scratch scratch;
  const std::string matmul =
      "{kernel: matmul, shape: {m: 128, n: 4096, k: 128}, dtype: fp16, cores: 1, template: manual, warmup_passes: 1, "
      "tiling: {singleCoreM: 128, singleCoreN: 4096, baseM: 128, baseN: 128, baseK: 128}}";
  const double plain = at(scratch.run(matmul), "time_us");
  for (const char* option : {"workload.unit_flag=true", "workload.tiling.dbL0C=2"}) {
    EXPECT_LT(at(scratch.run(matmul, {"--set", option}), "time_us"), 0.9 * plain) << option;
  }
}

TEST(Matmul, SnakingBandsAreNumberedAsInCatlass) {
  MatmulPlan plan;
  plan.m = 3;
  plan.n = 2;
  plan.tiling.single_m = plan.tiling.single_n = 1;
  const Deal deal{Axis::m, 2, true};
  std::string places;
  for (Count number = 0; const auto rectangle = deal.rectangle(plan, number); ++number) {
    places += fmt::format("{}{} ", rectangle->rows.begin, rectangle->columns.begin);
  }
  EXPECT_EQ(places, "00 10 01 11 21 20 ");
}

TEST(Matmul, AChosenTilingIsShownAndKeepsTheCubeBusy) {
  const Scratch scratch;
  // Warm, since from a cold L2 every tiling waits for DRAM.
  scratch.write(
      "big.yaml",
      "{kernel: matmul, shape: {m: 1536, n: 2048, k: 2048}, dtype: fp16, template: manual, warmup_passes: 1}");
  const Outcome outcome = scratch.atlasim({"run", "big.yaml"});
  EXPECT_CONTAINS(outcome.out, "baseM");
  const Json result = Json::parse(read_text(scratch / "out/big/result.json"));
  EXPECT_GT(at(result, "pipes.cube.busy_us") / at(result, "core_time_us.mean"), 0.8);
  for (const char* keys :
       {"preload: n", "preload: m", "preload: k_across", "template: norm", "bias: true, b_layout: zn"}) {
    const Json small = scratch.run(
        fmt::format("{{kernel: matmul, shape: {{m: 77, n: 300, k: 900}}, dtype: fp16, {}}}", keys), {"--check-data"});
    EXPECT_EQ(at(small, "check.compared_bytes"), 77 * 300 * 2) << keys;
  }
}

TEST(Matmul, TilingOfOneRowIsChosen) {
  const Json result = Scratch().run(
      "{kernel: matmul, shape: {m: 1, n: 64, k: 64}, dtype: {a: fp16, b: fp16, c: fp32}, tiling: {singleCoreM: 1, "
      "singleCoreN: 1}}",
      {"--check-data"});
  EXPECT_EQ(at(result, "check.compared_bytes"), 64 * 4);
}

TEST(Matmul, BrokenRulesAreNamed) {
  const Scratch scratch;
  const auto refusal = [&](const std::string& setting) {
    return scratch.refusal(source_file("stimuli/preload-on.yaml"), {"--set", "workload." + setting});
  };
  EXPECT_CONTAINS(refusal("template=norm"), "preload-on.yaml:10: preload: preload in M or N needs the MDL template");
  EXPECT_CONTAINS(refusal("shape.k=1024"), "K <= baseK x stepKb, but 1024 > 64 x 8");
  EXPECT_CONTAINS(refusal("tiling.depthB1=8"), "depthB1 = stepN x stepKb x 2 = 16, not 8");
  EXPECT_CONTAINS(refusal("preload=m"), "depthA1 = stepM x stepKa x 2 = 16, not 8");
  EXPECT_CONTAINS(refusal("tiling.depthA1=17"),
                  "overflows L1: depthA1 slices of A and depthB1 of B need 540672 B, and it holds 524288 B");
  EXPECT_CONTAINS(refusal("tiling.baseN=512"), "overflows L0C");
  EXPECT_CONTAINS(refusal("tiling.baseM=100"), "multiple of 16");
  EXPECT_CONTAINS(refusal("tiling.singleCoreK=256"), "must equal k");
  EXPECT_CONTAINS(refusal("cores=25"), "the platform has 24 cube cores");
}

}  // namespace
}  // namespace atlasim::test
