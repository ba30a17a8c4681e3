// What users stored with a release opens in every later one. Each folder of stored/ has inputs for that release, and
// what it wrote for them, without report.html. Never edit one: a release that changes a format adds its own.
#include <fmt/core.h>

#include "testbenches/tests/csv_rows.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class StoredFiles : public ::testing::TestWithParam<const char*> {
 protected:
  StoredFiles() {
    std::filesystem::copy(source_file("testbenches/tests/stored/") + GetParam(), scratch.path(),
                          std::filesystem::copy_options::recursive);
  }

  std::string succeed(const Arguments& arguments) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = scratch.atlasim(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  /// Times may change with the models, but not the keys of a result, nor the work that was asked for.
  void expect_the_same_work(const std::string& folder, const Json& result) const {
    const Json stored = Json::parse(read_text(scratch / folder / "result.json"));
    for (const char* key : {"cores", "clock_mhz", "traffic.read_bytes", "traffic.write_bytes", "l2.capacity_bytes"}) {
      EXPECT_EQ(at(result, key), at(stored, key)) << key;
    }
    for (const auto& group : stored.items()) EXPECT_TRUE(result.contains(group.key())) << group.key();
  }

  Scratch scratch;
};

TEST_P(StoredFiles, WorkloadsPlatformsAndCasesRun) {
  succeed({"run", "add.yaml"});
  expect_the_same_work("run", Json::parse(read_text(scratch / "out/add/result.json")));
  EXPECT_CONTAINS(succeed({"validate", "cases.yaml"}), "over 11");
}

TEST_P(StoredFiles, ConfigsRepeatTheirRuns) {
  for (const std::string folder : {"run", "gpu-run"}) {
    succeed({"run", folder + "/config.yaml"});
    expect_the_same_work(folder, Json::parse(read_text(scratch / "out/config/result.json")));
  }
}

TEST_P(StoredFiles, ResultsCompareWithNewOnesAndGiveWayToThem) {
  const std::string point = "sweep/" + csv_rows(scratch / "sweep/results.csv")[0]["folder"];
  const double time = at(Json::parse(read_text(scratch / "run/result.json")), "time_us");
  succeed({"run", "add.yaml"});
  EXPECT_CONTAINS(succeed({"compare", "run", "out/add", "gpu-run", point, "run/msprof"}), fmt::format("{:.5g}", time));

  std::filesystem::copy(scratch / "run", scratch / "again", std::filesystem::copy_options::recursive);
  succeed({"run", "add.yaml", "--out", "again"});
  succeed({"run", "add.yaml", "--out", "run", "--no-report"});
  EXPECT_FALSE(exists(scratch / "run/msprof")) << "the earlier run's list of files was not read";
}

TEST_P(StoredFiles, SweepsAreCollectedWithoutARun) {
  const CsvRow stored = csv_rows(scratch / "sweep/results.csv")[0];
  const Outcome outcome = scratch.atlasim({"sweep", "sweep.yaml", "--out", "sweep", "--collect"});
  EXPECT_CONTAINS(outcome.err, "1 point(s) are from another build");
  EXPECT_EQ(csv_rows(scratch / "sweep/results.csv")[0], stored);
}

TEST_P(StoredFiles, SweepsResumeInTheSameFolders) {
  CsvRow stored = csv_rows(scratch / "sweep/results.csv")[0];
  EXPECT_CONTAINS(succeed({"sweep", "sweep.yaml", "--out", "sweep"}), "1 ok, 1 refused, 0 failed");
  EXPECT_EQ(csv_rows(scratch / "sweep/results.csv")[0]["folder"], stored["folder"]);
}

INSTANTIATE_TEST_SUITE_P(Release, StoredFiles, ::testing::Values("1.0.0"));

}  // namespace
}  // namespace atlasim::test
