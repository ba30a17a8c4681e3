// The two Ascend studies, at full size, on A2 and on A3.
#include "models/common/numbers.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class Study : public ::testing::TestWithParam<const char*> {
 protected:
  Json run_study(const std::string& name) {
    return scratch_.run(source_file("stimuli/" + name + ".yaml"), {"--platform", GetParam()});
  }

 private:
  Scratch scratch_;
};

TEST_P(Study, DisablingTheStreamsKeepsXInL2) {
  const Json normal = run_study("cachemode-normal");
  const Json disabled = run_study("cachemode-disable");
  EXPECT_LT(at(normal, "tensors.x.read_hit_rate"), 0.02);
  EXPECT_GT(at(normal, "dram.read_bytes"), 594.0 * kMiB);
  EXPECT_NEAR(at(disabled, "tensors.x.read_hit_rate"), 2.0 / 3, 1e-3);
  EXPECT_EQ(at(disabled, "dram.read_bytes"), 400.0 * kMiB);
  EXPECT_LT(at(disabled, "time_us"), at(normal, "time_us"));
  for (const Json& result : {normal, disabled}) {
    EXPECT_EQ(at(result, "traffic.write_bytes"), 300.0 * kMiB);
    EXPECT_EQ(at(result, "dram.write_bytes") + at(result, "l2.dirty_bytes_at_end"), 300.0 * kMiB);
    EXPECT_EQ(result["bottleneck"], "dram.bus");
  }
}

TEST_P(Study, PreloadSavesTimeOnTheSameBytes) {
  const Json off = run_study("preload-off");
  const Json on = run_study("preload-on");
  for (const char* key : {"traffic.read_bytes", "traffic.write_bytes", "dram.read_bytes", "work.cube_operations"}) {
    EXPECT_EQ(at(on, key), at(off, key)) << key;
  }
  EXPECT_NEAR(at(off, "core_time_us.mean"), 30.88, 0.05 * 30.88);
  EXPECT_NEAR(at(on, "core_time_us.mean"), 28.50, 0.05 * 28.50);
  const double gain = 1 - at(on, "core_time_us.mean") / at(off, "core_time_us.mean");
  EXPECT_GT(gain, 0.055);
  EXPECT_LT(gain, 0.10);
}

INSTANTIATE_TEST_SUITE_P(FullSize, Study, ::testing::Values("atlas-a2", "atlas-a3"),
                         [](const auto& test) { return std::string(test.param).substr(6); });

TEST(Preload, GainsNothingWithAFreeScalarUnitAndEndlessQueues) {
  const Scratch scratch;
  const Arguments ideal{"--set", "core.queue_depth=4096", "--set", "matmul.library={block: 0, fetch: 0, step: 0}"};
  const double off = at(scratch.run(source_file("stimuli/preload-off.yaml"), ideal), "core_time_us.mean");
  EXPECT_NEAR(at(scratch.run(source_file("stimuli/preload-on.yaml"), ideal), "core_time_us.mean"), off, 0.02 * off);
}

}  // namespace
}  // namespace atlasim::test
