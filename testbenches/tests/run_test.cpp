// `atlasim run` and `atlasim platforms`, as users call them.
#include "platforms/yaml.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

constexpr const char* kSmallAdd = "kernel: add\ndtype: fp16\nshape: [96, 2048]\n";

TEST(Run, TheSameSettingsGiveTheSameBytesHoweverTheyAreGiven) {
  const Scratch scratch;
  const auto result_of = [&](const std::string& workload, const Arguments& options) {
    scratch.run(workload, options);
    return read_text(scratch / "run/result.json");
  };
  const std::string expected = result_of(kSmallAdd, {"--platform", "atlas-a2-b4", "--set", "l2.ways=16"});
  const std::string config = scratch.write("elsewhere/config.yaml", read_text(scratch / "run/config.yaml"));
  scratch.write("chips/mine.yaml", "base: atlas-a2-b4\nl2: {ways: 16}\n");
  EXPECT_EQ(result_of(config, {}), expected);
  EXPECT_EQ(result_of(config, {"--waves"}), expected);
  EXPECT_EQ(result_of(kSmallAdd, {"--platform", "chips/mine.yaml"}), expected);
  EXPECT_EQ(
      result_of("\xEF\xBB\xBFKernel: ADD\r\n\r\nDType: FP16\r\nshape: [96, 2048]\r\nplatform: chips/mine.yaml\r\n", {}),
      expected);
  EXPECT_NE(result_of(kSmallAdd, {}), expected);
}

TEST(Run, SettingAListReplacesItAndSettingOneOfItsKeysDoesNot) {
  Settings settings = parse_assignment("list=[{a: 1, b: 2}, {a: 3}]", "file");
  overlay(settings, parse_assignment("list.0.a=4", "--set"));
  EXPECT_EQ(settings.size(), 3U);
  EXPECT_EQ(settings.at("list.0.a").items[0], "4");
  overlay(settings, parse_assignment("list=[{b: 5}]", "--set"));
  EXPECT_EQ(settings.size(), 1U);
  EXPECT_EQ(settings.at("list.0.b").items[0], "5");
}

TEST(Run, CheckingDataChangesNoTiming) {
  const Scratch scratch;
  Json checked = scratch.run(kSmallAdd, {"--check-data"});
  checked.erase("check");
  EXPECT_EQ(checked, scratch.run(kSmallAdd));
}

TEST(Run, BadInputIsRefusedWithFileLineAndReason) {
  const Scratch scratch;
  const std::string add = kSmallAdd;
  EXPECT_CONTAINS(scratch.refusal(add + "bufers: 2\n"), "workload.yaml:4: bufers: unknown key; the nearest is buffers");
  EXPECT_CONTAINS(scratch.refusal(add + "dtype: fp32\n"), "workload.yaml:4: dtype: duplicate key");
  EXPECT_CONTAINS(scratch.refusal(add + "cores: 49\n"),
                  "workload.yaml:4: cores: 49 cores are asked for, and the platform has 48");
  EXPECT_CONTAINS(scratch.refusal(add + "cache:\n  y: off\n"),
                  "workload.yaml:5: cache.y: 'off' is not one of normal, disable, evict_first");
  EXPECT_CONTAINS(scratch.refusal(add + "dies: 2\n"), "workload.yaml:4: dies: the platform has one die");
  EXPECT_CONTAINS(scratch.refusal(add + "tile: [\n"), "not valid YAML");
  EXPECT_CONTAINS(scratch.refusal("kernel: add\ndtype: fp16\n"), "workload.yaml:1: shape: missing");
  EXPECT_CONTAINS(scratch.refusal(add, {"--set", "l2.banks=7"}),
                  "--set: l2.banks: two halves need an even number of banks");
  EXPECT_CONTAINS(scratch.refusal(add, {"--set", "l2.latency=90"}), "needs one of the units ns, us, ms, cycles");
  EXPECT_FALSE(std::filesystem::exists(scratch / "run"));
}

TEST(Run, CountsThatAreNotPowersOfTwoKeepDataRight) {
  const Scratch scratch;
  for (const char* setting : {"l2={banks: 6, ways: 5, capacity: 100 KiB}", "l2={halves: 1, banks: 7}",
                              "l2.capacity=768 KiB", "l2.capacity=64 MiB", "dram.stacks=3"}) {
    const Json result = scratch.run(kSmallAdd, {"--check-data", "--set", setting});
    EXPECT_EQ(at(result, "check.compared_bytes"), 96 * 2048 * 2) << setting;
    EXPECT_EQ(at(result, "dram.write_bytes") + at(result, "l2.dirty_bytes_at_end"), 96 * 2048 * 2) << setting;
  }
}

TEST(Run, ANewRunReplacesTheOldOnesFilesAndNoOthers) {
  const Scratch scratch;
  const Arguments mine{"run/notes.txt", "run/msprof/OPPROF_1/Memory.csv"};
  for (const std::string& name : mine) scratch.write(name, "mine");
  scratch.run(kSmallAdd, {"--waves"});
  scratch.run(kSmallAdd, {"--no-report"});
  for (const char* gone : {"waves.vcd", "waves.filters", "msprof/Memory.csv"}) {
    EXPECT_FALSE(exists(scratch / "run" / gone)) << gone;
  }
  for (const std::string& name : mine) EXPECT_EQ(read_text(scratch / name), "mine");

  // The list of a run's files may name a whole folder, and never reaches outside.
  scratch.write("run/waves.filters/1.txt", "");
  scratch.write("run/.atlasim-files", read_text(scratch / "run/.atlasim-files") +
                                          "waves.filters\nmsprof/../../workload.yaml\n" +
                                          scratch.write("outside", "mine"));
  scratch.run(kSmallAdd);
  EXPECT_FALSE(exists(scratch / "run/waves.filters"));
  EXPECT_TRUE(exists(scratch / "workload.yaml") && exists(scratch / "outside"));
}

TEST(Platforms, ListsThePresetsAndTheSourceOfEveryValue) {
  const Scratch scratch;
  for (const char* name : {"atlas-a2", "atlas-a2-b1", "atlas-a2-b2", "atlas-a2-b3", "atlas-a2-b4", "atlas-a3"}) {
    EXPECT_CONTAINS(scratch.atlasim({"platforms"}).out, name);
    const std::string table = scratch.atlasim({"platforms", name}).out;
    EXPECT_CONTAINS(table, "l2.far_copy");
    EXPECT_EQ(table.find("  user  "), std::string::npos) << "a value of " << name << " has no source";
  }
  EXPECT_EQ(scratch.atlasim({"platforms", "atlas-a9"}).status, 2);
}

}  // namespace
}  // namespace atlasim::test
