// atlasim compare, on runs and on msprof's folders.
#include <gmock/gmock.h>

#include "testbenches/report/msprof_reader.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

using ::testing::ContainsRegex;

class Comparisons : public ::testing::Test {
 protected:
  void run_into(const std::string& folder, const Arguments& options = {}) const {
    scratch.run("{kernel: add, dtype: fp16, shape: [8, 2048], cores: 2}", options);
    rename(scratch / "run", scratch / folder);
  }

  /// An invented profile of two cores, with columns in an order of its own.
  void write_profile(const std::string& folder, const std::string& stamp = "") const {
    create_directories(scratch / folder);
    scratch.write(folder + "/OpBasicInfo" + stamp + ".csv",
                  "\uFEFFOp Name,Op Type,Task Duration(us),Current Freq,\r\n\"add_custom\",vector,4.5,1650,\r\n\r\n");
    scratch.write(
        folder + "/PipeUtilization" + stamp + ".csv",
        "block_id,aiv_vec_time(us),aic_time(us),aiv_time(us),new_column,\n0,0.25,NA,1.0,x,\n1,0.75,NA,3.0,y,\n");
    scratch.write(
        folder + "/Memory" + stamp + ".csv",
        "block_id,aiv_time(us),aiv_gm_to_ub_bw(GB/s),read_main_memory_datas(KB),write_main_memory_datas(KB),\n"
        "0,9.0,10,32,16,\n1,9.0,20,32,16,\n");
  }

  [[nodiscard]] std::string refusal(const Arguments& arguments) const {
    const Outcome outcome = scratch.atlasim(arguments);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }

  Scratch scratch;
};

TEST_F(Comparisons, ShowTheInputsThatDifferAndWhatTheyDid) {
  run_into("a");
  run_into("b", {"--set", "workload.dtype=fp32", "--set", "l2.ways=8"});
  const std::string out = scratch.atlasim({"compare", "a", "b"}).out;
  EXPECT_THAT(out, ContainsRegex("workload.dtype +fp16 +fp32\n"));
  EXPECT_THAT(out, ContainsRegex(" l2.ways +24 +8\n"));
  EXPECT_THAT(out, ContainsRegex("traffic.read_bytes +64 KiB +128 KiB \\(\\+100.0%\\)"));
  EXPECT_CONTAINS(out, "msprof.aiv_gm_to_ub_bw(GB/s)");
  EXPECT_EQ(out.find("l2.banks"), std::string::npos);
  EXPECT_CONTAINS(scratch.atlasim({"compare", "a", "a"}).out, "THE INPUTS ARE THE SAME");
}

TEST_F(Comparisons, AProfileGetsTheModelsNames) {
  write_profile("OPPROF_1/device0/add_custom/0", "_20260101");
  const Figures figures = read_msprof(scratch / "OPPROF_1");
  const std::map<std::string, Json> read(figures.begin(), figures.end());
  const std::map<std::string, Json> expected{{"kernel", "add_custom"},
                                             {"time_us", 4.5},
                                             {"core_time_us.mean", 2.0},
                                             {"core_time_us.max", 3.0},
                                             {"pipes.vector.busy_us", 0.5},
                                             {"traffic.read_bytes", 65536},
                                             {"msprof.aiv_gm_to_ub_bw(GB/s)", 15.0}};
  for (const auto& [name, value] : expected) EXPECT_EQ(read.at(name), value) << name;
  run_into("model");
  EXPECT_THAT(scratch.atlasim({"compare", "OPPROF_1", "model"}).out,
              ContainsRegex("traffic.write_bytes +32 KiB +32 KiB\n"));
}

TEST_F(Comparisons, TheModelsOwnProfileReadsBackAsItsResult) {
  run_into("a");
  const Json result = read_result(scratch / "a");
  int compared = 0;
  for (const auto& [name, value] : read_msprof(scratch / "a/msprof")) {
    if (name.starts_with("msprof.") || !value.is_number()) continue;
    EXPECT_NEAR(value.get<double>(), at(result, name), 1e-4) << name;
    ++compared;
  }
  EXPECT_GE(compared, 12);
}

TEST(Figures, ATensorsNameDoesNotChangeTheirUnits) {
  EXPECT_EQ(short_text("tensors.bytes_in.read_hit_rate", 0.5), "50.0%");
  EXPECT_EQ(short_text("tensors.utilisation.read_bytes", 2048), "2 KiB");
  EXPECT_FALSE(is_share("tensors.utilisation.read_bytes"));
}

TEST_F(Comparisons, BadFoldersAreRefusedAndNoReportIsLost) {
  run_into("a");
  write_profile("two/one");
  write_profile("two/other");
  create_directory(scratch / "empty");
  EXPECT_CONTAINS(refusal({"compare", "a", "absent"}), "absent: is not a folder");
  EXPECT_CONTAINS(refusal({"compare", "a", "empty"}), "neither result.json nor");
  EXPECT_CONTAINS(refusal({"compare", "a", "two"}), "holds 2 profiles");
  EXPECT_CONTAINS(refusal({"compare", "a", "a", "--out", "a"}), "would be lost");
  scratch.write("two/one/Memory.csv", "block_id,read_main_memory_datas(KB),\n0,much,\n");
  EXPECT_CONTAINS(refusal({"compare", "a", "two/one"}), "Memory.csv:2: read_main_memory_datas(KB): 'much'");
  scratch.write("two/one/Memory.csv", "block_id,aiv_time(us),\n0,1,\nTotal,1,\n");
  EXPECT_CONTAINS(refusal({"compare", "a", "two/one"}), "Memory.csv:3: block_id: 'Total' is not a number");
  scratch.write("a/result.json", "{\"version\": 99, \"time_us\": 1}");
  EXPECT_CONTAINS(refusal({"compare", "a", "a"}), "is not a result of version");
}

}  // namespace
}  // namespace atlasim::test
