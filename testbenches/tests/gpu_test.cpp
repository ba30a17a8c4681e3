// The GPU platforms against measurements. Each test prints its figures, which docs/gpu.md quotes.
// Long tables run in part, or at a smaller size, unless the suite is full.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "models/common/numbers.h"
#include "testbenches/tests/csv_rows.h"

namespace atlasim::test {
namespace {

std::vector<CsvRow> h100_table(const std::string& name) {
  return csv_rows(source_file("stimuli/h100/" + name + ".csv"));
}

double measured_in(const CsvRow& row, const std::string& column) { return std::stod(row.at(column)); }

/// Runs a stimulus with `KEY=VALUE` overrides of its workload.
Json run_on_gpu(const std::string& stimulus, const std::string& platform, const Arguments& keys = {},
                Arguments options = {}) {
  options.insert(options.end(), {"--platform", platform});
  for (const std::string& key : keys) options.insert(options.end(), {"--set", "workload." + key});
  return Scratch().run(source_file("stimuli/" + stimulus + ".yaml"), options);
}

/// Prints the pair, and returns the model's relative error.
double relative_error(const std::string& what, double model, double measured) {
  fmt::print("{:<48} model {:>9.5g}  measured {:>9.5g}  {:+.1f}%\n", what, model, measured,
             100 * (model / measured - 1));
  return std::abs(model / measured - 1);
}

/// The same for shares, whose error is in points.
double error_in_points(const std::string& what, double model, double measured) {
  fmt::print("{:<48} model {:>8.2f}%  measured {:>8.2f}%\n", what, 100 * model, 100 * measured);
  return 100 * std::abs(model - measured);
}

double read_hit_share(const Json& result) {
  return at(result, "l2.ncu.from_cores.read_hit_sectors") / at(result, "l2.ncu.from_cores.read_sectors");
}

/// "L2::128B" in a table is a load through L1 with that hint.
Arguments load_keys(const std::string& load) {
  if (load.starts_with("L2::")) return {"load=ca", "prefetch=" + load.substr(4)};
  return {load == "cg" ? "load=cg" : "load=ca"};
}

TEST(H100, SixLatencies) {
  const Json result = run_on_gpu("chase", "h100");
  for (const auto& [key, cycles] : {std::pair{"lap4.cycles", 32},
                                    {"lap1.near_cycles", 278},
                                    {"lap1.far_cycles", 285},
                                    {"lap2.far_cycles", 454},
                                    {"lap0.near_cycles", 564},
                                    {"lap0.far_cycles", 746}}) {
    EXPECT_LT(relative_error(key, at(result["latency"], key), cycles), 0.05);
  }
}

// Each script of loads and stores shows where a line is left, and which sectors of it.
TEST(H100, ChaseScripts) {
  std::map<std::string, Json> results;
  Count compared = 0;
  Count close = 0;
  for (const CsvRow& row : h100_table("latency")) {
    const std::string& script = row.at("script");
    const auto has = [&](const char* part) { return boost::contains(script, part); };
    if (!has(">") || has("|") || has(".na") || has(".vol") || has(".mmio")) continue;
    if (!results.contains(script)) {
      results[script] = run_on_gpu("chase", "h100", {"laps=[" + boost::replace_all_copy(script, ">", ",") + "]"});
    }
    const double model = at(results[script], fmt::format("latency.lap{}.{}_cycles", row.at("step"), row.at("home")));
    ++compared;
    if (std::abs(model / measured_in(row, "p50_cycles") - 1) < 0.07) {
      ++close;
    } else {
      relative_error(fmt::format("{} lap {} {}", script, row.at("step"), row.at("home")), model,
                     measured_in(row, "p50_cycles"));
    }
  }
  fmt::print("{} of {} medians of {} scripts are within 7%\n", close, compared, results.size());
  EXPECT_GE(close + 1, compared) << "docs/gpu.md names the one that differs";
}

TEST(H100, AtomicConflicts) {
  for (const CsvRow& row : h100_table("atomics")) {
    if (row.at("op") != "atomic_f32") continue;
    const Json result = run_on_gpu(
        "atomic-conflicts", "h100",
        {"lanes_per_word=" + row.at("ways"), row.at("state") == "warm" ? "warmup_passes=1" : "warmup_passes=0"});
    EXPECT_LT(
        relative_error(fmt::format("{} lanes, {}, {}", row.at("ways"), row.at("state"), row.at("home")),
                       at(result, "latency.atomic." + row.at("home") + "_cycles"), measured_in(row, "p50_cycles")),
        0.07);
  }
}

TEST(H100, Capacity) {
  // The short suite takes a twentieth of the GPU, with the same sets, and leaves out the easy ends of each curve.
  const Count scale = full_suite() ? 1 : 20;
  const Arguments twentieth{"--set=l2.capacity=2560KiB", "--set=l2.banks=4",    "--set=l2.link_width=27",
                            "--set=sm.count=6",          "--set=dram.stacks=1", "--set=dram.channels=4"};
  double total = 0;
  Count points = 0;
  for (const CsvRow& row : h100_table("capacity")) {
    const std::string& pattern = row.at("pattern");
    const auto mib = static_cast<Count>(measured_in(row, "working_set_MiB"));
    if (!full_suite() && (mib < 22 || mib > 60)) continue;
    const Json result =
        run_on_gpu("walk", "h100",
                   {fmt::format("bytes={}", round_down(mib * kMiB / scale, 8 * kKiB)),
                    pattern == "shared_pair" ? "share=pairs" : "share=" + pattern.substr(0, pattern.find('_')),
                    pattern == "far_ramp" ? "ramp_passes=32" : "ramp_passes=0", "warmup_passes=4"},
                   full_suite() ? Arguments{} : twentieth);
    total += error_in_points(fmt::format("{} {} MiB", pattern, mib),
                             at(result, "dram.read_bytes") / at(result, "traffic.read_bytes"),
                             measured_in(row, "dram_read_per_B"));
    ++points;
  }
  fmt::print("mean error over {} points: {:.2f}\n", points, ratio(total, points));
  EXPECT_LT(ratio(total, points), 8);
}

TEST(H100, Bandwidth) {
  for (const CsvRow& row : h100_table("bandwidth")) {
    const std::string& test = row.at("test");
    const auto sms = static_cast<Count>(measured_in(row, "sms"));
    const bool is_headline = sms == 132 && !test.ends_with("write");
    if (row.at("placement") != "smid_order" || !(is_headline || full_suite())) continue;
    // Rows of 64 KiB. Stores to DRAM need a warm-up that fills the L2 with dirty lines, or none would reach it.
    const std::string op = test.substr(test.find('_') + 1);
    const bool in_l2 = test.starts_with("l2");
    const Count rows = round_up(in_l2 ? 128 : 1024, sms);
    const Json result =
        Scratch().run(fmt::format("{{kernel: stream, platform: h100, op: {}, cores: {}, dtype: fp32, shape: [{}, "
                                  "16384], passes: {}, warmup_passes: {}}}",
                                  op, sms, rows, in_l2 ? 16 : 1, in_l2 || op != "read" ? 1 : 0));
    // The measurement has no launch in it.
    const double rate = at(result, "traffic.gb_per_s") * at(result, "time_us") / at(result, "core_time_us.max");
    const double error =
        relative_error(fmt::format("{}, {} SMs", test, sms), rate, measured_in(row, "fixed_time_GBps"));
    EXPECT_TRUE(error < 0.10 || !is_headline) << test;
  }
}

TEST(H100, StridedReadsFetchWhatTheHintAsks) {
  for (const CsvRow& row : h100_table("stride")) {
    // One case is always large enough to use up the miss entries, which must not cost it its hints.
    const bool is_widest = row.at("load") == "L2::256B" && row.at("stride_B") == "512";
    const double scale = full_suite() ? 4 : is_widest ? 32 : 128;
    Arguments keys = load_keys(row.at("load"));
    keys.insert(keys.end(), {"passes=1", "stride=" + row.at("stride_B"),
                             fmt::format("bytes={:.0f}", measured_in(row, "requested_sectors") *
                                                             measured_in(row, "stride_B") / scale)});
    const double bytes = scale * at(run_on_gpu("repeated-read", "h100", keys), "dram.read_bytes");
    EXPECT_LT(relative_error(fmt::format("{}, stride {}, MB", row.at("load"), row.at("stride_B")), bytes / 1e6,
                             measured_in(row, "dram_read_B") / 1e6),
              0.05);
  }
}

TEST(H100, EvictFirstKeepsX) {
  std::map<std::string, Json> runs;
  for (const CsvRow& row : h100_table("hints")) {
    if (row.at("x_MiB") != "12" && !full_suite()) continue;
    const std::string name = row.at("x_MiB") + " MiB, " + row.at("hint");
    const Json& result = runs[name] =
        run_on_gpu("evict-first", "h100",
                   {fmt::format("shape=[{}, 3072]", 256 * measured_in(row, "x_MiB")),
                    row.at("hint") == "default" ? "cache={y: normal, z: normal}" : "cache.x=normal"});
    relative_error(name + ": us", at(result, "time_us"), measured_in(row, "event_us"));
    relative_error(name + ": MB from DRAM", at(result, "dram.read_bytes") / 1e6, measured_in(row, "dram_read_B") / 1e6);
  }
  const Json& plain = runs.at("12 MiB, default");
  const Json& hinted = runs.at("12 MiB, evict_first_yz");
  EXPECT_NEAR(at(hinted, "dram.read_bytes"), 50.53e6, 0.02 * 50.53e6);
  EXPECT_NEAR(at(hinted, "time_us"), 31.87, 0.1 * 31.87);
  // Without the hint the model keeps more of x than silicon does, so its gain is the smaller (docs/gpu.md).
  EXPECT_GT(at(plain, "dram.read_bytes"), 1.1 * at(hinted, "dram.read_bytes"));
  EXPECT_GT(at(plain, "time_us"), at(hinted, "time_us"));
}

TEST(Fermi, ThreeLatencies) {
  const Json result = run_on_gpu("chase", "fermi");
  for (const auto& [key, cycles] : {std::pair{"lap4.cycles", 18}, {"lap1.cycles", 248}, {"lap0.cycles", 1060}}) {
    EXPECT_LT(relative_error(key, at(result["latency"], key), cycles), 0.05);
  }
}

TEST(Fermi, AtomicConflicts) {
  constexpr std::array<std::array<double, 6>, 2> kCycles{
      {{1390, 1380, 1490, 1900, 2980, 4680}, {580, 570, 600, 1145, 2198, 3910}}};
  double total = 0;
  for (Count warm = 0; warm < 2; ++warm) {
    for (Count i = 0; i < 6; ++i) {
      const Json result = run_on_gpu("atomic-conflicts", "fermi",
                                     {fmt::format("lanes_per_word={}", 1 << i), fmt::format("warmup_passes={}", warm)});
      total += relative_error(fmt::format("{} lanes, {}", 1 << i, warm == 1 ? "in L2" : "not in L2"),
                              at(result, "latency.atomic.cycles"), kCycles.at(warm).at(i));
    }
  }
  fmt::print("mean error {:.1f}%\n", 100 * total / 12);
  EXPECT_LT(total / 12, 0.15);
}

double profiler_hit_rate(const std::string& platform, const Arguments& keys) {
  return at(run_on_gpu("repeated-read", platform, keys), "l2.ncu.sector_hit_rate");
}

TEST(RepeatedRead, NearlyAllHitsOverManyPasses) {
  const Arguments keys{full_suite() ? "bytes=10MiB" : "bytes=256KiB", "passes=512"};
  for (const auto& [platform, measured] : {std::pair{"rtx-4060ti", 0.99}, {"h100", 0.9971}}) {
    const double rate = profiler_hit_rate(platform, keys);
    error_in_points(platform, rate, measured);
    EXPECT_GE(rate, 0.99);
  }
}

TEST(RepeatedRead, FivePassesGive73PercentOnH100) {
  EXPECT_LT(error_in_points("10 MiB", profiler_hit_rate("h100", {"bytes=10MiB"}), 0.7329), 1);
  EXPECT_LT(error_in_points("20 MiB", profiler_hit_rate("h100", {"bytes=20MiB"}), 0.7316), 1);
}

// At 512 passes no policy gives the reported 72.46%. Each is held to what it must give if only the first pass misses.
TEST(RepeatedRead, CopyPoliciesOnA800) {
  const double passes = full_suite() ? 512 : 5;
  for (const char* size : {"10MiB", "20MiB"}) {
    for (const std::string policy : {"always", "evict_first", "never"}) {
      const Json result =
          run_on_gpu("repeated-read", "a800", {fmt::format("bytes={}", size), fmt::format("passes={}", passes)},
                     {"--set", "l2.far_copy=" + policy});
      const double rate = at(result, "l2.ncu.sector_hit_rate");
      error_in_points(fmt::format("{}, {}, {} passes", size, policy, passes), rate, 0.7246);
      const double crossings = policy == "never" ? passes : 1;
      const double far_share = at(result, "l2.ncu.from_far_half.read_sectors") * passes / crossings /
                               at(result, "l2.ncu.from_cores.read_sectors");
      EXPECT_NEAR(far_share, 0.5, 0.04);  // A hash decides, for a few thousand blocks.
      EXPECT_NEAR(rate, (passes - 1) / (passes + far_share * crossings), 0.001);
    }
  }
}

TEST(ColdCopy, IntsHaveNoReadHitsYetHalfOfAllLookupsHit) {
  for (const char* platform : {"h100", "rtx-4060ti"}) {
    for (const char* hint : {"prefetch=0", "prefetch=64", "prefetch=128"}) {
      const Json result = run_on_gpu("cold-copy", platform, {"bytes=2MiB", hint});
      EXPECT_EQ(at(result, "l1.ncu.read_hit_sectors") + read_hit_share(result) + at(result, "l2.read_hit_rate"), 0);
      EXPECT_NEAR(at(result, "l2.ncu.sector_hit_rate"), 0.5, 0.01) << platform << ", " << hint;
    }
  }
}

TEST(ColdCopy, LoadsThatSkipL1HitAsOnH100) {
  for (const CsvRow& row : h100_table("copy")) {
    if (row.at("load") != "cg") continue;
    const Json result = run_on_gpu(
        "cold-copy", "h100",
        {"bytes=2MiB", "load=cg", "element_size=" + row.at("element_B"), "source_shift=" + row.at("src_shift_B")});
    const std::string name = fmt::format("{} B elements, shifted {} B: ", row.at("element_B"), row.at("src_shift_B"));
    EXPECT_LT(error_in_points(name + "reads", read_hit_share(result),
                              measured_in(row, "tex_read_hit_sectors") / measured_in(row, "tex_read_sectors")),
              10);
    EXPECT_LT(error_in_points(name + "all", at(result, "l2.ncu.sector_hit_rate"), measured_in(row, "l2_hit_pct") / 100),
              10);
  }
}

TEST(ColdCopy, HintGivesCharsSomeReadHits) {
  EXPECT_EQ(read_hit_share(run_on_gpu("cold-copy", "rtx-4060ti", {"bytes=1MiB", "element_size=1"})), 0);
  for (const char* hint : {"prefetch=64", "prefetch=128", "prefetch=256"}) {
    const double share = read_hit_share(run_on_gpu("cold-copy", "rtx-4060ti", {"bytes=1MiB", "element_size=1", hint}));
    error_in_points(hint, share, 0.11);
    EXPECT_GT(share, 0.05);
  }
}

}  // namespace
}  // namespace atlasim::test
