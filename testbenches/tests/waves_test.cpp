#include <gmock/gmock.h>

#include <fstream>

#include "testbenches/tests/support.h"
#include "testbenches/tests/vcd_reader.h"
#include "waves/signal_name.h"
#include "waves/wave_recorder.h"

namespace atlasim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(SignalName, PatternsSelectNamesAndScopes) {
  EXPECT_TRUE(pattern_selects("cube1", "cube1.mte2.state"));
  EXPECT_TRUE(pattern_selects("Cube*.MTE2", "cube12.mte2.state"));
  EXPECT_TRUE(pattern_selects("*.state", "cube12.mte2.state"));
  EXPECT_FALSE(pattern_selects("cube1", "cube12.mte2.state"));
}

TEST(SignalName, OnlyInstancesHaveNumbers) {
  EXPECT_EQ(family_of("cube10.flags.mte2_mte1"), "cube*.flags.mte2_mte1");
  EXPECT_EQ(family_of("die1.l2.bank3.queue"), "die*.l2.bank*.queue");
  EXPECT_TRUE(is_first_of_its_kind("l2.bank3.queue"));
  EXPECT_FALSE(is_first_of_its_kind("cube10.mte2.state"));
}

/// One signal and one gauge at 1 GHz, so that cycle 7 is 7000 ps.
class Recorder : public ::testing::Test {
 protected:
  void start(const WaveOptions& options = {}, Cycle epoch = 0) {
    recorder.emplace(probes, std::vector<std::string>{"x", "a b$end\n?"}, Clock{1e9}, epoch, options, scratch.path());
  }
  Dump finish(Cycle now) {
    recorder->finish(now);
    return Dump(scratch / "waves.vcd");
  }

  Scratch scratch;
  Signal signal;
  double bytes = 0;
  Probes probes{{{"core0.tensor", &signal, Probes::Kind::tensor, Probes::Detail::overview}},
                {{"link.bytes", [this] { return bytes; }}}};
  std::optional<WaveRecorder> recorder;
};

TEST_F(Recorder, SortsChangesAndKeepsTheLast) {
  start({}, 100);
  signal.set(130, 1);
  signal.set(110, 2);
  signal.set(120, 2);
  const Dump dump = finish(130);
  EXPECT_THAT(dump.waves.at("core0.tensor"), ElementsAre(Pair(0, 0), Pair(10'000, 2), Pair(30'000, 1)));
  EXPECT_EQ(dump.end, 31'000);
}

TEST_F(Recorder, EndsAPulseUnlessAnotherStarts) {
  start();
  signal.set(5, 2);
  signal.set(6, Signal::kPulseEnd);
  signal.set(4, 1);
  signal.set(5, Signal::kPulseEnd);
  EXPECT_THAT(finish(9).waves.at("core0.tensor"), ElementsAre(Pair(0, 0), Pair(4000, 1), Pair(5000, 2), Pair(6000, 0)));
}

TEST_F(Recorder, PlacesChangesFromAsFarBackAsAModelMayLook) {
  start();
  Dump::Changes expected{{0, 0}};
  for (Cycle now = 5000; now < 50'000; now += 1000) {
    recorder->sample(now);
    signal.set(now - 4000, now);
    expected.emplace_back((now - 4000) * 1000, now);
  }
  EXPECT_EQ(finish(50'000).waves.at("core0.tensor"), expected);
}

TEST_F(Recorder, DrawsARateOverItsOwnWindow) {
  start({.from = {}, .to = {}, .window = {100, false}});
  EXPECT_EQ(recorder->sample(0), 100);
  bytes = 500;
  EXPECT_EQ(recorder->sample(100), 200);
  bytes = 600;
  EXPECT_THAT(finish(150).waves.at("link.gb_per_s"), ElementsAre(Pair(0, 5), Pair(100'000, 2)));
}

TEST_F(Recorder, OpensASpanWithTheValuesThatHoldThen) {
  start({.from = {10}, .to = Duration{20}});
  signal.set(3, 1);
  signal.set(19, 2);
  signal.set(20, 3);
  EXPECT_EQ(recorder->sample(10'000), kNever);
  EXPECT_FALSE(signal.is_watched());
  const Dump dump = finish(20'000);
  EXPECT_THAT(dump.waves.at("core0.tensor"), ElementsAre(Pair(10'000, 1), Pair(19'000, 2)));
  EXPECT_EQ(dump.end, 20'000);
}

TEST_F(Recorder, EndsTheDumpAtItsSizeLimit) {
  start({.from = {}, .to = {}, .most_bytes = 2000});
  for (Cycle now = 0; now < 10'000'000; now = recorder->sample(now)) signal.set(now, now);
  EXPECT_LT(finish(10'000'000).end, 100'000'000);
  EXPECT_TRUE(recorder->was_cut_short());
}

TEST_F(Recorder, KeepsATensorsNameText) {
  start();
  signal.set(1, 2);
  EXPECT_EQ(finish(2).waves.size(), 2);
  EXPECT_THAT(read_text(scratch / "waves.filters/1.txt"), ::testing::EndsWith("?a_b_end__\n"));
}

const char* const kWaveAdd = "{kernel: add, dtype: fp32, shape: [64, 4096], cores: 2, tile: 4096}";

double as_is(double value) { return value; }

TEST(Waves, AgreeWithTheResultAndLeaveItAlone) {
  for (const char* platform : {"atlas-a2", "atlas-a3"}) {
    const Scratch scratch;
    scratch.run(kWaveAdd,
                {"--platform", platform, "--set", "workload.warmup_passes=1", "--set", "workload.cache.y=disable"});
    const std::string plain = read_text(scratch / "run/result.json");
    const Json result = scratch.run(kWaveAdd, {"--platform", platform, "--set", "workload.warmup_passes=1", "--set",
                                               "workload.cache.y=disable", "--wave-signals", "*"});
    EXPECT_EQ(read_text(scratch / "run/result.json"), plain);

    const Dump dump(scratch / "run/waves.vcd");
    const auto is_busy = [](double state) { return state == 1; };
    const double busy = dump.integrate("vector0.mte2.state", is_busy) + dump.integrate("vector1.mte2.state", is_busy);
    EXPECT_NEAR(busy / 2, at(result, "pipes.mte2.busy_us"), 1e-3);
    EXPECT_NEAR(dump.integrate("pipes.mte2.busy_share", as_is), at(result, "pipes.mte2.busy_us"), 1e-2);
    // Plots have five digits.
    EXPECT_NEAR(1e3 * dump.integrate("dram.read_gb_per_s", as_is) / at(result, "dram.read_bytes"), 1, 1e-3);
    EXPECT_GT(dump.waves.at("vector1.mte2.request").size(), 1000);
  }
}

TEST(Waves, ShowTheGapsThatPreloadCloses) {
  const auto gaps_us = [](const std::string& study) {
    const Scratch scratch;
    scratch.run(source_file("stimuli/" + study + ".yaml"), {"--waves"});
    const Dump dump(scratch / "run/waves.vcd");
    const Dump::Changes& states = dump.waves.at("cube0.mte2.state");
    double gaps = 0;
    Count busy_until = 0;
    for (std::size_t i = 0; i + 1 < states.size(); ++i) {
      if (states[i].second != 1) continue;
      if (busy_until != 0) gaps += ratio(states[i].first - busy_until, 1e6);
      busy_until = states[i + 1].first;
    }
    return gaps;
  };
  EXPECT_LT(gaps_us("preload-on"), 0.75 * gaps_us("preload-off"));
}

TEST(Waves, OverviewHasEveryCoresStatesAndTheFirstCoresDetails) {
  const Scratch scratch;
  scratch.run(kWaveAdd, {"--waves"});
  const Dump dump(scratch / "run/waves.vcd");
  for (const char* name :
       {"vector1.mte2.state", "vector0.mte2.tensor", "vector0.flags.mte2_vector", "l2.occupancy.x_mib"}) {
    EXPECT_GT(dump.waves.at(name).size(), 1) << name;
  }
  EXPECT_FALSE(dump.waves.contains("vector1.mte2.tensor"));
  EXPECT_FALSE(dump.waves.contains("vector0.mte2.request"));
}

TEST(Waves, CaptionsHaveNoDotAtWhichGtkwaveWouldCutThem) {
  const Scratch scratch;
  scratch.write("small.yaml", "{kernel: add, dtype: fp16, shape: [8, 2048], cores: 8}");
  scratch.run(scratch / "small.yaml", {"--waves"});
  std::ifstream layout(scratch / "run/waves.gtkw");
  std::vector<std::string> captions;
  for (std::string line; std::getline(layout, line);) {
    if (line.starts_with("+{")) captions.push_back(line.substr(2, line.find('}') - 2));
  }
  EXPECT_THAT(captions, ::testing::Contains("l2 occupancy x_mib (max 47/1000)"));  // 32 KiB, and copies of half of it.
  EXPECT_THAT(captions, ::testing::Each(::testing::Not(::testing::HasSubstr("."))));
}

TEST(Waves, OverviewOfTheFullSizeAddIsSmall) {
  const Scratch scratch;
  scratch.run(source_file("stimuli/cachemode-normal.yaml"), {"--waves"});
  EXPECT_LT(std::filesystem::file_size(scratch / "run/waves.vcd"), 50 * kMiB);
}

TEST(Waves, BadOptionsAreRefusedAndHarmNoEarlierRun) {
  const Scratch scratch;
  scratch.run(kWaveAdd, {"--waves"});
  const std::string before = read_text(scratch / "run/waves.vcd");
  EXPECT_CONTAINS(scratch.refusal(kWaveAdd, {"--wave-signals", "cube0"}), "'cube0' selects no signal");
  EXPECT_CONTAINS(scratch.refusal(kWaveAdd, {"--wave-from", "2us", "--wave-to", "1us"}), "later than --wave-from");
  EXPECT_CONTAINS(scratch.refusal(kWaveAdd, {"--wave-to", "5"}), "--wave-to: '5' needs one of the units");
  EXPECT_CONTAINS(scratch.refusal(kWaveAdd, {"--wave-from=-1us"}), "--wave-from");
  EXPECT_EQ(read_text(scratch / "run/waves.vcd"), before);
  EXPECT_EQ(scratch.atlasim({"view", "nowhere"}).status, 2);
}

TEST(Waves, FstHoldsTheSameWaves) {
  const Scratch scratch;
  scratch.run(kWaveAdd, {"--waves"});
  const Dump vcd(scratch / "run/waves.vcd");
  scratch.run(kWaveAdd, {"--wave-fst"});
  EXPECT_FALSE(std::filesystem::exists(scratch / "run/waves.vcd"));
  ASSERT_EQ(scratch.execute({"fst2vcd", "--output", "back.vcd", "run/waves.fst"}).status, 0);
  EXPECT_EQ(Dump(scratch / "back.vcd").waves.at("vector0.mte3.state"), vcd.waves.at("vector0.mte3.state"));
}

TEST(Waves, GtkwaveShowsNamesAfterTheFolderHasMoved) {
  const Scratch scratch;
  scratch.run(kWaveAdd, {"--waves"});
  std::filesystem::rename(scratch / "run", scratch / "moved away");
  const auto first_load = Dump(scratch / "moved away/waves.vcd").waves.at("vector0.mte2.tensor").at(1).first;
  scratch.write("show.tcl", fmt::format(R"(gtkwave::setMarker {}
    for {{set i 0}} {{$i < [gtkwave::getTotalNumTraces]}} {{incr i}} {{
      puts "[gtkwave::getTraceNameFromIndex $i]=[gtkwave::getTraceValueAtMarkerFromIndex $i]"
    }}
    gtkwave::/File/Quit)",
                                        first_load));
  const Outcome shown =
      scratch.execute({"xvfb-run", "--auto-servernum", "gtkwave", "--script", "show.tcl", "moved away/waves.gtkw"});
  EXPECT_THAT(shown.out, ::testing::ContainsRegex("vector0 mte2 state=[^\n]*busy")) << shown.err;
  EXPECT_THAT(shown.out, ::testing::ContainsRegex("vector0 mte2 tensor=[^\n]*x\n"));
}

}  // namespace
}  // namespace atlasim::test
