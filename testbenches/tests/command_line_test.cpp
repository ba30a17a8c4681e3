// The mistakes of a first day, and what the program says to each.
#include <fmt/core.h>

#include <boost/algorithm/string.hpp>

#include "testbenches/cli/command.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class Mistakes : public ::testing::Test {
 protected:
  Mistakes() {
    scratch.write("add.yaml", "kernel: add\ndtype: fp32\nshape: [4, 256]\ncores: 2\n");
    std::filesystem::copy(source_file("stimuli"), scratch / "stimuli", std::filesystem::copy_options::recursive);
  }

  /// `words` are as typed in a shell.
  void expect_refusal(const std::string& words, const std::string& message) const {
    const Outcome outcome = scratch.execute({"bash", "-c", "\"$0\" " + words, program()});
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_CONTAINS(outcome.err, message);
    EXPECT_EQ(outcome.out, "") << words;
  }

  Scratch scratch;
};

TEST_F(Mistakes, OnTheCommandLineAreNamed) {
  expect_refusal("add.yaml", "'add.yaml' is not one of the commands compare, ");
  expect_refusal("run", "expected WORKLOAD.yaml; see 'atlasim run --help'");
  expect_refusal("run add.yaml --wave", "'--wave'; see 'atlasim run --help'");
  expect_refusal("run add.yaml --set l2.capacity=96 MiB", "'MiB' is one word too many");
  expect_refusal("run add.yaml --platform \"$UNSET\"", "--platform is empty");
  expect_refusal("examples ''", "an operand is empty");
  expect_refusal("run add.yaml --dram-trace csv", "--dram-trace: 'csv' is not one of dramsim3");
  expect_refusal("platforms --set l2.ways=4", "--set needs the NAME or FILE");
  expect_refusal("reference add.yaml", "add.yaml: cannot write to this folder");
  expect_refusal("validate stimuli/silicon/add.yaml --only '*tiny' --plot no/plot.svg", "--plot: no/plot.svg must be");
}

TEST_F(Mistakes, AnotherKindOfFileIsSentWhereItBelongs) {
  scratch.run("add.yaml");
  expect_refusal("run stimuli/ascendc/add.asc", "`kernel: ascendc` and `source: stimuli/ascendc/add.asc`");
  expect_refusal("run stimuli/traces/idle.trace", "`kernel: trace`");
  expect_refusal("run stimuli/sweeps/cachemode.yaml", "give it to 'atlasim sweep'");
  expect_refusal("run stimuli/silicon/add.yaml", "give it to 'atlasim validate'");
  expect_refusal("run stimuli/platforms/hbm2-ramulator.yaml", "give it to --platform");
  expect_refusal("run run", "give run/config.yaml");
  expect_refusal("run run/result.json", "give the config.yaml beside it");
  expect_refusal("run stimuli", "Is a directory");
  expect_refusal("run missing.cpp", "No such file");
}

TEST_F(Mistakes, AKeyInTheWrongPlaceIsGivenItsRightOne) {
  expect_refusal("run add.yaml --set cache.y=disable", "is written workload.cache.y");
  expect_refusal("run add.yaml --set workload.l2.ways=4", "is written l2.ways");
  scratch.write("sweep.yaml", "workload: add.yaml\naxes: {cores: [1, 2]}");
  expect_refusal("sweep sweep.yaml", "sweep.yaml:2: cores: unknown key; a workload's key is written workload.cores");
  scratch.write("mixed.yaml", read_text(scratch / "add.yaml") + "l2: {ways: 4}");
  expect_refusal("run mixed.yaml", "mixed.yaml:5: l2.ways: unknown key; a platform's parameter goes in `platform: {");
  scratch.run("add.yaml", {"--set", "dies=2", "--set", "workload.dies=2", "--set", "core.count=1"});
}

TEST_F(Mistakes, SlipsOfNotationAreExplained) {
  scratch.write("tight.yaml", "kernel: add\ndtype:fp32\nshape: [4, 256]");
  expect_refusal("run tight.yaml", "(put a space after the colon in 'dtype:fp32')");
  for (const std::string shape : {"4,256", "4x256", "(4, 256)"}) {
    expect_refusal("run add.yaml --set 'workload.shape=" + shape + "'", "a list goes in brackets");
  }
  expect_refusal("run add.yaml --set l2.ways=", "--set: l2.ways: has no value");
  scratch.write("platform.yaml", "l2: {ways: 4}");
  expect_refusal("run add.yaml --platform platform.yaml", "platform.yaml:1: base: missing");
  scratch.write("block.yaml",
                "{kernel: matmul, dtype: fp16, shape: {m: 512, n: 512, k: 64}, tiling: {baseM: 256, baseN: 256}}");
  expect_refusal("run block.yaml", "tiling.baseN: overflows L0C: dbL0C blocks of baseM x baseN sums need 262144 B");
}

TEST_F(Mistakes, ARunReplacesNothingButAnEarlierRun) {
  for (const std::string name :
       {"config.yaml", "result.json", "report.html", "msprof/Memory.csv", "trace.json", "waves.vcd"}) {
    const std::string mine = scratch.write("mine/" + name, "mine");
    expect_refusal("run add.yaml --out mine --trace --waves", name + " is not an earlier run's");
    EXPECT_EQ(read_text(mine), "mine");
    const bool is_always_written = name == "config.yaml" || name == "result.json";
    EXPECT_EQ(scratch.atlasim({"run", "add.yaml", "--out", "mine", "--no-report"}).status, is_always_written ? 2 : 0);
    expect_refusal("run add.yaml --out mine --trace --waves", name + " is not an earlier run's");
    EXPECT_EQ(read_text(mine), "mine");
    std::filesystem::remove_all(scratch / "mine");
  }
}

TEST_F(Mistakes, OtherCommandsReplaceOnlyTheirOwnFiles) {
  scratch.run("add.yaml");
  scratch.write("sweep.yaml", "{workload: add.yaml, axes: {l2.ways: [4]}}");
  for (const auto& [words, name] : {std::pair<std::string, std::string>{"compare run run --out mine", "report.html"},
                                    {"sweep sweep.yaml --out mine", "report.html"},
                                    {"sweep sweep.yaml --out mine", "results.csv"},
                                    {"reference mine", "signals.md"}}) {
    const std::string mine = scratch.write("mine/" + name, "mine");
    expect_refusal(words, name + " is not this command's");
    EXPECT_EQ(read_text(mine), "mine");
    std::filesystem::remove(mine);
    for (int time = 0; time < 2; ++time) {
      EXPECT_EQ(scratch.execute({"bash", "-c", "\"$0\" " + words, program()}).status, 0);
    }
    std::filesystem::remove_all(scratch / "mine");
  }
}

TEST_F(Mistakes, OutputThatCannotBeWrittenIsAFailureOfTheHost) {
  for (const std::string words : {"run add.yaml", "--version"}) {
    const Outcome outcome = scratch.execute({"bash", "-c", "\"$0\" " + words + " >/dev/full", program()});
    EXPECT_EQ(outcome.status, 1) << words;
    EXPECT_CONTAINS(outcome.err, "No space left");
  }
}

TEST(Help, ListsEveryCommandAndItsShortestInputsWork) {
  const Scratch scratch;
  const std::string overview = scratch.atlasim({"--help"}).out;
  for (const std::string_view name : Commands::names()) EXPECT_CONTAINS(overview, fmt::format("\n  {} ", name));

  const auto example = [&](const std::string& command, char open, char close) {
    const std::string help = Commands::make(command)->usage().details;
    EXPECT_CONTAINS(scratch.atlasim({command, "--help"}).out, help);
    return help.substr(help.find(open), help.rfind(close) + 1 - help.find(open));
  };
  scratch.write("add.yaml", boost::replace_all_copy(example("run", '{', '}'), "4096", "64"));
  scratch.run("add.yaml", {"--platform", scratch.write("platform.yaml", example("platforms", '{', '}'))});
  EXPECT_CONTAINS(scratch.atlasim({"sweep", scratch.write("sweep.yaml", example("sweep", '{', '}'))}).out, "2 ok");
  EXPECT_EQ(scratch.atlasim({"validate", scratch.write("cases.yaml", example("validate", '[', ']'))}).status, 0);
}

}  // namespace
}  // namespace atlasim::test
