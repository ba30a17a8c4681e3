// Sweep files, the pool of processes, the table, and resuming.
#include "testbenches/sweep/sweep.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <csignal>
#include <set>

#include "testbenches/common/process_pool.h"
#include "testbenches/common/text_table.h"
#include "testbenches/tests/csv_rows.h"

namespace atlasim::test {
namespace {

using ::testing::ElementsAre;

class Sweeps : public ::testing::Test {
 protected:
  Sweeps() { scratch.write("add.yaml", "{kernel: add, dtype: fp16, shape: [16, 2048], cores: 4}"); }

  /// Each point's labels, with a space between.
  [[nodiscard]] std::vector<std::string> points(const std::string& keys) const {
    const Sweep sweep(scratch.write("sweep.yaml", "workload: add.yaml\n" + keys));
    std::vector<std::string> all(sweep.size());
    for (Count point = 0; point < sweep.size(); ++point) {
      for (std::size_t axis = 0; axis < sweep.axes().size(); ++axis) {
        all[point] += (axis == 0 ? "" : " ") + sweep.value(point, axis).label;
      }
    }
    return all;
  }

  [[nodiscard]] Outcome attempt(const std::string& text, Arguments options) const {
    scratch.write("sweep.yaml", text);
    options.insert(options.begin(), {"sweep", "sweep.yaml"});
    return scratch.atlasim(options);
  }

  /// What the command printed.
  std::string sweep(const std::string& text, const Arguments& options = {"--out", "out"}) {
    const Outcome outcome = attempt(text, options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] std::string table(const std::string& out = "out") const {
    return read_text(scratch / out / "results.csv");
  }
  [[nodiscard]] std::vector<CsvRow> rows() const { return csv_rows(scratch / "out/results.csv"); }

  static constexpr const char* kGrid = "workload: add.yaml\naxes: {l2.ways: [4, 0, 8], workload.cores: [1, 2, 4, 8]}";
  Scratch scratch;
};

TEST_F(Sweeps, GridsPairsAndRangesGiveTheirPointsInOrder) {
  EXPECT_THAT(points("axes: {a: [1, 2], b: {c: [x, y]}}"), ElementsAre("1 x", "1 y", "2 x", "2 y"));
  EXPECT_THAT(points("axes: {a: [1, 2]}\npaired: {b: [x, y], c: [p, q]}"),
              ElementsAre("1 x p", "1 y q", "2 x p", "2 y q"));
  EXPECT_THAT(points("axes: {a: {from: 512 KiB, to: 3 MiB, times: 2}}"), ElementsAre("512 KiB", "1 MiB", "2 MiB"));
  EXPECT_THAT(points("axes: {a: {from: 0, to: 0.3, step: 0.1}}"), ElementsAre("0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(points("axes: {a: {from: 0, to: 8 cycles, step: 8 cycles}}"), ElementsAre("0 cycles", "8 cycles"));
  EXPECT_THAT(points("axes:\n  a:\n  - - 1\n    - 2\n  - y: disable"), ElementsAre("[1, 2]", "{y: disable}"));
}

TEST_F(Sweeps, SamplesAreDistinctAndFollowTheSeed) {
  const auto draw = [&](int side, int samples, int seed) {
    return points(fmt::format("axes: {{a: &r {{from: 1, to: {}, step: 1}}, b: *r, c: *r}}\nsamples: {}\nseed: {}", side,
                              samples, seed));
  };
  EXPECT_TRUE(rc::check([&] {
    const int side = *rc::gen::inRange(1, 6);
    const int samples = *rc::gen::inRange(1, 80);
    const std::vector<std::string> drawn = draw(side, samples, *rc::gen::inRange(0, 1000));
    RC_ASSERT(std::ssize(std::set(drawn.begin(), drawn.end())) == std::min(samples, side * side * side));
  }));
  EXPECT_EQ(draw(1000, 5, 1), draw(1000, 5, 1));
  EXPECT_NE(draw(1000, 5, 1), draw(1000, 5, 2));
}

TEST_F(Sweeps, ABadFileIsRefusedWithItsLine) {
  const std::map<std::string, std::string> cases{
      {"axis: {l2.ways: [4]}", "sweep.yaml:2: axis.l2.ways: unknown key"},
      {"axes: {l2.ways: []}", "sweep.yaml:2: l2.ways: has no values"},
      {"axes: {l2.ways: [4, 4]}", "4 is listed twice"},
      {"axes: {l2.ways: [4]}\nset: {l2.ways: 8}", "l2.ways: is given twice"},
      {"axes: {l2.wayz: [4, 8]}", "sweep.yaml:2: l2.wayz: unknown key; the nearest is l2.ways"},
      {"axes: {l2.ways: {from: 1, to: 8}}", "either step or times"},
      {"axes: {l2.ways: {from: 1, to: 8, step: 0}}", "must rise"},
      {"axes: {l2.ways: {from: 1 ns, to: 8 MiB, step: 1}}", "of the same kind"},
      {"axes: {l2.ways: {from: 1, to: 1e12, step: 1}}", "more than 100000 values"},
      {"axes: {a: &r {from: 1, to: 1000, step: 1}, b: *r}", "samples: N"},
      {"axes: &loop {a: *loop}", "nested more than"},
      {"paired: {a: [1, 2], b: [1]}", "b: has 1 values, but is paired with a"},
      {"axes: {l2.ways: [4]}\ngoals: [a, b, c]", "sweep.yaml:3: goals"},
      {"version: 2\nnew_key: 1", "sweep.yaml:2: version: this atlasim reads version 1, not 2"},
      {"", "axes: missing"}};
  for (const auto& [keys, message] : cases) {
    const Outcome outcome = attempt("workload: add.yaml\n" + keys, {"--out", "out"});
    EXPECT_EQ(outcome.status, 2) << keys;
    EXPECT_CONTAINS(outcome.err, message);
    EXPECT_FALSE(exists(scratch / "out")) << keys;
  }
  for (const char* option : {"--jobs=0", "--jobs=-1", "--shard=3/2", "--shard=1", "--goal=a:best", "--shards=2"}) {
    EXPECT_EQ(attempt(kGrid, {option}).status, 2) << option;
  }
}

TEST_F(Sweeps, EachRowIsTheRunOfItsPointAndRefusalsStopNothing) {
  EXPECT_CONTAINS(sweep(kGrid), "12 points: 8 ok, 4 refused, 0 failed");
  EXPECT_EQ(rows()[4]["status"], "refused");
  EXPECT_CONTAINS(rows()[4]["reason"], "sweep.yaml:2: l2.ways: 0 is out of range");
  CsvRow row = rows()[9];
  const Json alone = scratch.run("add.yaml", {"--set", "l2.ways=8", "--set", "workload.cores=2"});
  EXPECT_EQ(std::stod(row["time_us"]), at(alone, "time_us"));
  EXPECT_EQ(row["traffic.read_bytes"], "131072");
  for (const char* file : {"result.json", "config.yaml"}) {
    EXPECT_EQ(read_text(scratch / "out" / row["folder"] / file), read_text(scratch / "run" / file));
  }
}

TEST_F(Sweeps, WorkloadsAndPlatformsAreAxesAndFilesLieBesideTheSweep) {
  std::filesystem::create_directory(scratch / "deep");
  scratch.write("deep/copy.yaml", "{kernel: stream, dtype: fp16, shape: [16, 1024]}");
  scratch.write("slow.yaml", "{base: atlas-a2, clock: 900 MHz}");
  sweep("workload: [add.yaml, deep/copy.yaml]\naxes: {platform: [atlas-a2-b4, slow.yaml]}");
  std::vector<std::string> seen;
  for (CsvRow row : rows()) seen.push_back(row["kernel"] + " " + row["clock_mhz"]);
  EXPECT_THAT(seen, ElementsAre("add 1650.0", "add 900.0", "stream 1650.0", "stream 900.0"));
}

TEST_F(Sweeps, TheTableIsTheSameForAnyJobsShardsOrHosts) {
  sweep(kGrid, {"--out", "out", "--jobs", "1"});
  sweep(kGrid, {"--out", "many", "--jobs", "5"});
  EXPECT_EQ(table("many"), table());
  EXPECT_EQ(scratch.atlasim({"sweep", scratch / "sweep.yaml", "--out", "many"}).status, 0);
  EXPECT_EQ(table("many"), table());

  sweep(kGrid, {"--out", "shards", "--shard", "2/2"});
  EXPECT_CONTAINS(sweep(kGrid, {"--out", "shards", "--collect"}), "4 ok, 4 refused, 4 failed");
  sweep(kGrid, {"--out", "shards", "--shard", "1/2"});
  sweep(kGrid, {"--out", "shards", "--collect"});
  EXPECT_EQ(table("shards"), table());

  const std::string awkward = "it's $HOME {1}";
  EXPECT_CONTAINS(sweep(kGrid, {"--out", awkward, "--hosts", "2/:", "--shards", "3"}), "12 points: 8 ok");
  EXPECT_EQ(table(awkward), table());
}

TEST_F(Sweeps, OnlyPointsWhoseInputsOrProgramChangedRunAgain) {
  const auto over = [](const std::string& ways) { return "workload: add.yaml\naxes: {l2.ways: " + ways + "}"; };
  EXPECT_CONTAINS(sweep(over("[4, 8]")), "(2 simulated now)");
  EXPECT_CONTAINS(sweep(over("[2, 4, 8]")), "(1 simulated now)");
  scratch.write("add.yaml", "# The same.\n{kernel: add, dtype: fp16, cores: 4, shape: [16, 2048]}");
  EXPECT_CONTAINS(sweep(over("[4, 8]")), "(0 simulated now)");
  scratch.write("out/" + rows()[0]["folder"] + "/result.json", "{\"cut");
  EXPECT_CONTAINS(sweep(over("[4, 8]")), "(1 simulated now)");
  scratch.write("add.yaml", "{kernel: add, dtype: fp32, cores: 4, shape: [16, 2048]}");
  EXPECT_CONTAINS(sweep(over("[4, 8]")), "(2 simulated now)");

  std::filesystem::permissions(scratch.write("rebuilt", read_text(program()) + "x"), std::filesystem::perms::owner_all);
  EXPECT_CONTAINS(scratch.execute({"./rebuilt", "sweep", "sweep.yaml", "--out", "out"}).out, "(2 simulated now)");
}

TEST_F(Sweeps, AChangedTraceRunsAgain) {
  const std::string text = "workload: {kernel: trace, file: t.trace}\nplatform: hbm2-stack\naxes: {dram.stacks: [1]}";
  scratch.write("t.trace", "0x0 READ 0\n");
  sweep(text);
  EXPECT_CONTAINS(sweep(text), "(0 simulated now)");
  scratch.write("t.trace", "0x0 READ 0\n0x40 READ 1\n");
  sweep(text);
  EXPECT_EQ(rows()[0]["traffic.read_bytes"], "128");
}

TEST_F(Sweeps, AChangedHeaderRunsAgainAndAKernelsFaultIsItsReason) {
  std::filesystem::create_directory(scratch / "inc");
  scratch.write("inc/sets.h", "#define SETS 1\n");
  scratch.write("k.cpp", R"(#include "kernel_operator.h"
#include <sets.h>
__global__ __aicore__ void k() {
  for (int i = 0; i < SETS; ++i) AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
  AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0);
})");
  const std::string text =
      "workload: {kernel: ascendc, source: k.cpp, entry: k, blocks: 1, include_paths: [inc]}\naxes: {l2.ways: [4]}";
  EXPECT_CONTAINS(sweep(text), "1 ok");
  scratch.write("inc/sets.h", "#define SETS 0\n");
  EXPECT_CONTAINS(sweep(text), "1 failed (1 simulated now)");
  EXPECT_CONTAINS(rows()[0]["reason"], "k.cpp:5");
  EXPECT_FALSE(exists(scratch / "out" / rows()[0]["folder"] / "result.json"));
}

TEST_F(Sweeps, AMainThatCanReadFilesRunsAgain) {
  scratch.write("k.asc", R"(#include <fstream>
#include "acl/acl.h"
#include "kernel_operator.h"
__vector__ __global__ void k() {}
int main() {
  int blocks = 2;
#if READS
  std::ifstream("blocks.txt") >> blocks;
#endif
  k<<<blocks, nullptr, nullptr>>>();
})");
  const std::string text = "workload: {kernel: ascendc, source: k.asc}\naxes: {workload.defines: [READS=0, READS=1]}";
  scratch.write("blocks.txt", "3");
  sweep(text);
  scratch.write("blocks.txt", "5");
  EXPECT_CONTAINS(sweep(text), "(1 simulated now)");
  EXPECT_CONTAINS(sweep(text, {"--out", "out", "--collect"}), "2 ok");
  EXPECT_EQ(rows()[0]["ascendc.blocks"], "2");
  EXPECT_EQ(rows()[1]["ascendc.blocks"], "5");
}

TEST_F(Sweeps, KilledAtRandomMomentsItEndsWithTheSameTable) {
  const std::string text = "workload: add.yaml\naxes: {l2.ways: [4, 0, 8], workload.cores: {from: 1, to: 16, step: 1}}";
  sweep(text);
  int cut_short = 0;
  for (Count kill = 0; kill < (full_suite() ? 60 : 12); ++kill) {
    const std::string seconds = fmt::format("0.{:03}", 5 + random_at(6, kill) % (10 + 12 * kill));
    const Outcome outcome = scratch.execute({"timeout", "--foreground", "--signal", kill % 3 == 0 ? "INT" : "KILL",
                                             seconds, program(), "sweep", "sweep.yaml", "--out", "killed"});
    cut_short += outcome.status != 0 ? 1 : 0;
  }
  EXPECT_GT(cut_short, 0);
  sweep(text, {"--out", "killed"});
  EXPECT_EQ(table("killed"), table());
}

TEST_F(Sweeps, APointThatTakesTooLongFailsAndTheRestGoOn) {
  sweep("workload: add.yaml\naxes: {workload.shape: [[1000000, 4096], [8, 64]]}", {"--out", "out", "--timeout", "1"});
  EXPECT_EQ(rows()[0]["status"], "failed");
  EXPECT_EQ(rows()[0]["reason"], "still running after 1 s");
  EXPECT_EQ(rows()[1]["status"], "ok");
}

TEST_F(Sweeps, ItNamesTheBestPointAndTheParetoFront) {
  // At any clock, 50 adds a tile are slower than one.
  const std::string text =
      "workload: add.yaml\naxes: {clock: [1 GHz, 500 MHz, 2 GHz], workload.adds_per_tile: [50, 1]}";
  const auto lines_after = [](const std::string& out, const std::string& title) {
    std::istringstream rest(out.substr(out.find(title)));
    std::vector<std::string> found;
    for (std::string line; std::getline(rest, line) && !line.empty();) {
      std::string number;
      std::string unit;
      std::string adds;
      std::istringstream(line) >> number >> unit >> adds;
      if (unit.ends_with("Hz")) found.push_back(number + " " + adds);
    }
    return found;
  };
  const std::string out = sweep(text + "\ngoals: [time_us, clock]");
  EXPECT_EQ(lines_after(out, "Best points").at(0), "2 1");
  EXPECT_THAT(lines_after(out, "Pareto front"), ElementsAre("2 1", "1 1", "500 1"));
  EXPECT_EQ(lines_after(sweep(text, {"--out", "out", "--goal", "time_us:max"}), "Best points").at(0), "500 50");
  EXPECT_CONTAINS(attempt(text, {"--out", "out", "--goal", "speed"}).err, "speed is not a column");
}

TEST_F(Sweeps, TheShippedSweepsHaveValidPoints) {
  for (const auto& entry : std::filesystem::directory_iterator(source_file("stimuli/sweeps"))) {
    const Outcome outcome = scratch.atlasim({"sweep", entry.path(), "--collect"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (CsvRow row : csv_rows(scratch / "out" / entry.path().stem() / "results.csv")) {
      EXPECT_THAT(row["reason"], ::testing::ContainsRegex("not run yet|L0|L1")) << entry.path();
    }
  }
}

TEST(ProcessPools, ACrashOrAnExceptionEndsOnlyItsTask) {
  std::vector<std::string> ends(4);
  const auto task = [](Count index) {
    if (index == 0) static_cast<void>(std::raise(SIGKILL));
    if (index == 1) throw std::runtime_error("thrown");
    if (index == 2) _exit(0);
    return std::string(1 << 20, 'x');
  };
  ProcessPool{2}.run(ends.size(), task, [&](Count index, const TaskEnd& end) {
    ends[index] = end.has_returned ? std::to_string(end.text.size()) : end.text;
  });
  EXPECT_THAT(ends, ElementsAre("crashed: Killed", "thrown", "ended early, with exit status 0", "1048576"));
}

TEST(CsvLines, TextStaysText) {
  EXPECT_EQ(csv_line({"a,b", "say \"x\"", "=1+1", "-1.5e-3", "-x", "@a", ""}),
            "\"a,b\",\"say \"\"x\"\"\",'=1+1,-1.5e-3,'-x,'@a,\n");
}

}  // namespace
}  // namespace atlasim::test
