// report.html, its advice, the msprof files, trace.json and the what-if ranking.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <unistd.h>

#include "testbenches/report/advice.h"
#include "testbenches/report/timeline.h"
#include "testbenches/tests/csv_rows.h"

namespace atlasim::test {
namespace {

constexpr const char* kReportedAdd = "{kernel: add, dtype: fp16, shape: [64, 2048], cores: 8, tile: 4096}";
constexpr const char* kReportedMatmul =
    "{kernel: matmul, shape: {m: 256, n: 256, k: 256}, dtype: {a: fp16, b: fp16, c: fp32}, cores: 2}";
/// The CacheMode study at a hundredth of its size.
constexpr const char* kReportedStudy =
    "{kernel: add, dtype: fp32, shape: [256, 3072], x_columns: 1024, cores: 8, grid: [1, 8], tile: [16, 128],"
    " platform: {base: atlas-a2, l2: {capacity: 2304 KiB, far_copy: never}}}";

Json page_data(const std::filesystem::path& folder) {
  const std::string page = read_text(folder / "report.html");
  const std::string tag = "type=\"application/json\">";
  const std::size_t start = page.find(tag) + tag.size();
  return Json::parse(page.substr(start, page.find("</script>", start) - start));
}

/// The page's `main` element once Chromium has run its scripts to their end.
std::string drawn_page(const Scratch& scratch, const std::string& folder) {
  Arguments command{"chromium",
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--enable-logging=stderr",
                    "--user-data-dir=" + (scratch / "browser").string(),
                    "--dump-dom",
                    "file://" + (scratch / folder / "report.html").string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Outcome outcome = scratch.execute(command);
  EXPECT_EQ(outcome.err.find("CONSOLE"), std::string::npos) << outcome.err;
  EXPECT_NE(outcome.out.find("<body data-drawn="), std::string::npos) << folder << ": " << outcome.err;
  return outcome.out.substr(0, outcome.out.find("</main>"));
}

TEST(Reports, ObserversChangeNoResult) {
  const Scratch scratch;
  const Json watched = scratch.run(kReportedMatmul, {"--trace"});
  EXPECT_EQ(scratch.run(kReportedMatmul, {"--no-report"}), watched);
  for (const char* gone : {"report.html", "msprof", "trace.json"}) EXPECT_FALSE(exists(scratch / "run" / gone)) << gone;
}

TEST(Reports, TheTimelineAddsUpToTheResult) {
  const Scratch scratch;
  const Json result = scratch.run(kReportedStudy, {"--set", "workload.warmup_passes=1"});
  const Json timeline = page_data(scratch / "run")["timeline"];
  const auto edges = timeline["edges_us"].get<std::vector<double>>();
  const auto total = [&](const char* name) {
    double sum = 0;
    for (std::size_t i = 1; i < edges.size(); ++i) {
      sum += timeline["series"][name][i - 1].get<double>() * (edges[i] - edges[i - 1]);
    }
    return sum;
  };
  // Rates are rounded to three decimals.
  EXPECT_NEAR(total("dram.read_bytes") * at(result, "clock_mhz") / at(result, "dram.read_bytes"), 1, 1e-3);
  EXPECT_NEAR(total("pipes.mte2.busy_cycles") / at(result, "pipes.mte2.busy_us"), 1, 1e-3);
}

TEST(Reports, ATimelineOfAnyLengthKeepsItsEndsAndBoundsItsSize) {
  EXPECT_TRUE(rc::check([] {
    const Cycle end = *rc::gen::inRange<Cycle>(1, Cycle{1} << *rc::gen::inRange(1, 40));
    Cycle now = 0;
    Timeline timeline({{"twice", [&] { return 2 * static_cast<double>(now); }}});
    while (now < end) now = std::min(end, timeline.sample(now));
    timeline.sample(end);
    const Json json = timeline.to_json({1e6});
    RC_ASSERT(json["edges_us"].size() <= Timeline::kMaxSamples);
    RC_ASSERT(json["edges_us"].front().get<double>() == 0.0);
    RC_ASSERT(std::abs(json["edges_us"].back().get<double>() - static_cast<double>(end)) < 0.5);
    for (const Json& rate : json["series"]["twice"]) {
      RC_ASSERT(rate.get<double>() == 2.0);
    }
  }));
}

TEST(Reports, FollowingTheAdviceCutsTheTrafficAndEndsIt) {
  const Scratch scratch;
  const Json before = scratch.run(kReportedStudy);
  const std::vector<Advice> advice = advise(before);
  ASSERT_FALSE(advice.empty());
  EXPECT_EQ(advice[0].text, "y and z are used once and push out x: disable their caching.");
  Arguments options;
  for (const std::string& setting : advice[0].settings) options.insert(options.end(), {"--set", setting});
  const Json after = scratch.run(kReportedStudy, options);
  EXPECT_EQ(at(after, "tensors.x.dram_read_bytes"), at(after, "tensors.x.bytes"));
  for (const Advice& rest : advise(after)) EXPECT_TRUE(rest.settings.empty()) << rest.text;

  Json mostly_dirty = before;
  mostly_dirty["l2"]["dirty_bytes_at_end"] = 2 * kMiB;
  for (const Advice& rest : advise(mostly_dirty)) EXPECT_TRUE(rest.settings.empty()) << rest.text;

  const auto first_advice = [&](const std::string& setting) {
    const std::vector<Advice> all = advise(scratch.run(kReportedStudy, {"--set", setting}));
    return all.empty() ? "" : all[0].text;
  };
  EXPECT_CONTAINS(first_advice("workload.cache.x=disable"), "x is read again but bypasses L2");
  EXPECT_CONTAINS(first_advice("l2.capacity=768 KiB"), "x is larger than L2");
  EXPECT_THAT(first_advice("l2.capacity=192 MiB"), ::testing::Not(::testing::HasSubstr("x")));
}

TEST(Reports, OtherAdviceComesOnlyWithItsCause) {
  const Scratch scratch;
  const auto advice_on = [](const Json& result) {
    std::string text;
    for (const Advice& advice : advise(result)) text += advice.text;
    return text;
  };
  const std::string add = "{kernel: add, dtype: fp32, shape: [256, 4096], cores: 1, tile: 8192, adds_per_tile: 3}";
  EXPECT_CONTAINS(advice_on(scratch.run(add, {"--set", "workload.buffers=1", "--set", "workload.reload_after=store"})),
                  "take turns");
  EXPECT_EQ(advice_on(scratch.run(add)), "");
  EXPECT_CONTAINS(advice_on(scratch.run(kReportedAdd, {"--set", "launch.latency=50 us"})), "the launch");

  const auto banks = [&](const std::vector<double>& loads) { return advice_on({{"l2", {{"bank_load", loads}}}}); };
  EXPECT_CONTAINS(banks({0.9, 0.1, 0.1, 0.1}), "A few L2 banks");
  EXPECT_EQ(banks({0.9, 0.8, 0, 0}), "") << "the second die is not in use";
  const auto rows = [&](double share) { return advice_on({{"dram", {{"bus_time", {{"row_miss", share}}}}}}); };
  EXPECT_CONTAINS(rows(0.6), "opening rows");
  EXPECT_EQ(rows(0.1), "");
}

TEST(Reports, ARunDrawsItselfInABrowser) {
  const Scratch scratch;
  scratch.run(kReportedStudy);
  const std::string page = drawn_page(scratch, "run");
  for (const char* part : {"Advice", "Memory system", "Pipes over time", "Stall reasons", "L2 occupancy",
                           "Bank and channel load", "Roofline", "6 MiB · "}) {
    EXPECT_CONTAINS(page, part);
  }
  EXPECT_THAT(page, ::testing::Not(::testing::ContainsRegex("NaN|undefined")));
}

TEST(Reports, PlatformsWithNoAiCoresDrawWhatTheyHave) {
  const Scratch scratch;
  for (const std::string platform : {"hbm2-stack", "h100"}) {
    scratch.run("{kernel: traffic, requests: 2000}", {"--platform", platform});
    const std::string page = drawn_page(scratch, "run");
    EXPECT_CONTAINS(page, "DRAM traffic");
    EXPECT_EQ(page.find("L2 occupancy") != std::string::npos, platform == "h100");
    EXPECT_THAT(page, ::testing::Not(::testing::ContainsRegex("NaN|undefined|Pipes over time")));
    EXPECT_FALSE(exists(scratch / "run/msprof"));
  }
  EXPECT_CONTAINS(scratch.refusal("{kernel: traffic, requests: 1, platform: h100}", {"--trace"}), "has none");
}

TEST(Reports, SweepsAndComparisonsDrawThemselvesAndUsersTextStaysText) {
  const Scratch scratch;
  scratch.write("s.yaml", fmt::format("workload: {}\ntitle: </script><i>t\ngoals: [time_us, l2.ways]\n"
                                      "axes: {{l2.ways: [4, 8], l2.far_copy: [never, <i>x]}}",
                                      kReportedAdd));
  ASSERT_EQ(scratch.atlasim({"sweep", "s.yaml", "--out", "sweep"}).status, 0);
  const std::string sweep = drawn_page(scratch, "sweep");
  for (const char* part : {"&lt;/script&gt;&lt;i&gt;t", "Results against each axis", "Pareto front", "is not one of"}) {
    EXPECT_CONTAINS(sweep, part);
  }
  scratch.run(kReportedAdd, {"--set", "l2.ways=4"});
  rename(scratch / "run", scratch / "<i>four");
  scratch.run(kReportedAdd);
  ASSERT_EQ(scratch.atlasim({"compare", "run", "<i>four"}).status, 0);
  const std::string comparison = drawn_page(scratch, "out/comparison");
  EXPECT_CONTAINS(comparison, "<td>l2.ways</td>");
  EXPECT_THAT(sweep + comparison, ::testing::Not(::testing::ContainsRegex("<i>|NaN|undefined")));
}

TEST(MsprofFiles, AVectorKernelFollowsMsprofsFormulas) {
  const Scratch scratch;
  const Json result =
      scratch.run(kReportedAdd, {"--set", "workload.cache.y=disable", "--set", "workload.warmup_passes=1"});
  EXPECT_EQ(read_text(scratch / "run/msprof/OpBasicInfo.csv"),
            fmt::format("Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
                        "Rated Freq,\nadd,vector,{:.6f},8,NA,0,NA,1800,1800,\n",
                        at(result, "time_us")));
  const std::vector<CsvRow> memory = csv_rows(scratch / "run/msprof/Memory.csv");
  ASSERT_EQ(memory.size(), 8);
  CsvRow row = memory[7];
  const double seconds = std::stod(row["aiv_total_cycles"]) / 1.8e9;
  const double read_rate = 65536 / 0x1p30 / seconds;
  EXPECT_EQ(row["block_id"] + row["sub_block_id"] + row["aic_time(us)"] + row["GM_to_L1_datas(KB)"], "7vector0NANA");
  EXPECT_EQ(row["GM_to_UB_datas(KB)"], "64.000000");
  EXPECT_EQ(row["aiv_mte2_instructions"], "8");
  EXPECT_NEAR(std::stod(row["aiv_gm_to_ub_bw(GB/s)"]), read_rate, 1e-6);
  EXPECT_NEAR(std::stod(row["aiv_main_mem_write_bw(GB/s)"]), read_rate / 2, 1e-6);
  EXPECT_NEAR(std::stod(row["GM_to_UB_bw_usage_rate(%)"]), 100 * read_rate / (220.06 * 1800 / 1850), 1e-6);

  // x is warm and y bypasses: 32 KiB of hits, at 128 B over two channels, and as many misses that do not allocate.
  row = csv_rows(scratch / "run/msprof/L2Cache.csv")[0];
  EXPECT_EQ(row["aiv_r1_read_cache_hit"], "128");
  EXPECT_EQ(row["aiv_r1_read_cache_miss_allocate"], "0");
  EXPECT_EQ(row["aiv_read_hit_rate(%)"], "50.000000");
}

TEST(MsprofFiles, ACubeKernelFillsTheCubeColumns) {
  const Scratch scratch;
  const Json result = scratch.run(kReportedMatmul);
  double cube_us = 0;
  for (CsvRow row : csv_rows(scratch / "run/msprof/PipeUtilization.csv")) {
    EXPECT_EQ(row["sub_block_id"] + row["aiv_time(us)"] + row["aic_icache_miss_rate"], "cube0NANA");
    EXPECT_NEAR(std::stod(row["aic_cube_ratio"]), std::stod(row["aic_cube_time(us)"]) / std::stod(row["aic_time(us)"]),
                1e-5);
    cube_us += std::stod(row["aic_cube_time(us)"]);
  }
  EXPECT_NEAR(cube_us / at(result, "cores"), at(result, "pipes.cube.busy_us"), 1e-5);
  double stored_kib = 0;
  for (CsvRow row : csv_rows(scratch / "run/msprof/Memory.csv")) stored_kib += std::stod(row["L0C_to_GM_datas(KB)"]);
  EXPECT_EQ(stored_kib, 256);
}

TEST(MsprofFiles, AMixKernelHasThreeRowsABlock) {
  const Scratch scratch;
  scratch.write("k.cpp", "#include \"kernel_operator.h\"\n__global__ __aicore__ void k() {}\n");
  scratch.run("{kernel: ascendc, source: k.cpp, entry: k, blocks: 2, core: mix}");
  CsvRow basic = csv_rows(scratch / "run/msprof/OpBasicInfo.csv").at(0);
  EXPECT_EQ(basic["Op Type"] + basic["Block Dim"] + basic["Mix Block Dim"], "mix24");
  std::string names;
  for (CsvRow row : csv_rows(scratch / "run/msprof/Memory.csv")) names += row["block_id"] + row["sub_block_id"] + " ";
  EXPECT_EQ(names, "0cube0 0vector0 0vector1 1cube0 1vector0 1vector1 ");
}

TEST(ChromeTraces, HoldEveryByteAndPairEveryFlagAndNoLaneOverlaps) {
  const Scratch scratch;
  const Json result = scratch.run(kReportedAdd, {"--trace"});
  const Json trace = Json::parse(read_text(scratch / "run/trace.json"));
  double bytes = 0;
  std::map<Json, double> lane_free_at;
  std::map<Json, std::map<Json, double>> arrows;
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] == "s" || event["ph"] == "f") arrows[event["id"]][event["ph"]] = event["ts"];
    if (event["ph"] != "X") continue;
    bytes += event["args"].value("bytes", 0.0);
    EXPECT_GE(event["ts"].get<double>() + 1e-9, lane_free_at[event["tid"]]);
    lane_free_at[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
  }
  EXPECT_EQ(bytes, at(result, "traffic.read_bytes") + at(result, "traffic.write_bytes"));
  EXPECT_GE(arrows.size(), 8 * 4 * 2);
  for (const auto& [id, ends] : arrows) EXPECT_LE(ends.at("s"), ends.at("f"));

  scratch.run(kReportedAdd, {"--trace-cores", "1"});
  EXPECT_EQ(read_text(scratch / "run/trace.json").find("vector1"), std::string::npos);
}

TEST(WhatIfs, TheResourceThatLimitsComesFirstAndItsTimeIsThatOfARun) {
  const Scratch scratch;
  const Arguments heavy{"--set", "workload.adds_per_tile=500"};
  const Json result = scratch.run(kReportedAdd, {heavy[0], heavy[1], "--what-if"});
  const std::vector<CsvRow> ranking = csv_rows(scratch / "run/what-if.csv");
  for (CsvRow row : ranking) EXPECT_EQ(row["reason"], "") << row["resource"];
  CsvRow best = ranking.at(0);
  EXPECT_EQ(best["resource"], "twice the vector width");
  EXPECT_EQ(page_data(scratch / "run")["what_if"].size(), ranking.size());
  const double faster = at(scratch.run(kReportedAdd, {heavy[0], heavy[1], "--set", best["settings"]}), "time_us");
  EXPECT_EQ(std::stod(best["time_us"]), faster);
  EXPECT_NEAR(std::stod(best["saved"]), 1 - faster / at(result, "time_us"), 1e-12);
}

}  // namespace
}  // namespace atlasim::test
