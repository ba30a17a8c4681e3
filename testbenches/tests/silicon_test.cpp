// The model against silicon, and the commands that compare and fit it.
#include <fmt/core.h>

#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// The mean and the worst error in the line of `validate`'s output that starts with `what`.
std::pair<double, double> errors_of(const std::string& output, const std::string& what) {
  const std::size_t line = output.find("- " + what + ": mean error ");
  if (line == std::string::npos) throw std::runtime_error("no line for " + what + " in\n" + output);
  return {std::stod(output.substr(output.find("error ", line) + 6)),
          std::stod(output.substr(output.find("worst ", line) + 6))};
}

TEST(FullSize, SiliconCasesAreMetWithinTheirBands) {
  Arguments arguments{"validate"};
  for (const char* file : {"add", "stream", "matmul"}) {
    arguments.push_back(source_file(fmt::format("stimuli/silicon/{}.yaml", file)));
  }
  // The quick set is the cases that take about a second or less.
  for (const char* quick :
       {"add-one-core", "add-large-tile", "add-bypass", "add-b4-*", "read-*-64x256", "read-ub-64x1024",
        "read-b3-one-core", "write-*", "capacity-192", "matmul-preload*", "matmul-short*", "matmul-*k-order",
        "matmul-k-stagger", "matmul-a3*", "matmul-1024*", "matmul-m*"}) {
    if (!full_suite()) arguments.insert(arguments.end(), {"--only", quick});
  }
  const std::string output = Scratch().atlasim(arguments).out;
  EXPECT_LE(errors_of(output, "headline figures").first, 4) << output;
  EXPECT_LE(errors_of(output, "headline figures").second, 15) << output;
  EXPECT_LE(errors_of(output, "pipes.mte2.busy_us").first, 10) << output;
}

constexpr const char* kOwnWorkload = "{kernel: stream, dtype: fp16, shape: [8, 256], cores: 1, tile: [1, 256]}";

TEST(Validate, ComparesAUsersOwnCasesAndPlotsThem) {
  const Scratch scratch;
  const double time = at(scratch.run(kOwnWorkload, {"--platform", "atlas-a2-b4"}), "time_us");
  scratch.write(
      "mine.yaml",
      fmt::format(
          "- {{name: <mine>, platform: atlas-a2-b4, workload: {}, measured: {{time_us: {}, l2.read_hit_rate: 0.25}}}}",
          kOwnWorkload, time / 1.1));
  const Outcome outcome = scratch.atlasim({"validate", "mine.yaml", "--plot", "mine.svg"});
  EXPECT_CONTAINS(outcome.out, "+10.0%");
  EXPECT_CONTAINS(outcome.out, "-25.0 pt");
  EXPECT_EQ(errors_of(outcome.out, "headline figures"), std::pair(10.0, 10.0));
  EXPECT_CONTAINS(read_text(scratch / "mine.svg"), "<title>&lt;mine&gt;: +10.0%</title>");
}

TEST(Validate, JudgesEveryShareInPointsAndFindsTensorsInAnyLetterCase) {
  const Scratch scratch;
  scratch.write("k.asc", "__global__ void k(GM_ADDR x) {}");
  scratch.write(
      "mine.yaml",
      "- name: idle\n  workload: {kernel: ascendc, source: k.asc, arguments: [{tensor: xGm, dtype: int8, shape: 64}]}\n"
      "  measured: {tensors.xGm.bytes: 32, dram.bus_time.data: 0.25, utilisation.dram.bus: 0}");
  const Outcome outcome = scratch.atlasim({"validate", "mine.yaml"});
  EXPECT_CONTAINS(outcome.out, "+100.0%") << outcome.err;
  EXPECT_CONTAINS(outcome.out, "-25.0 pt");
}

TEST(Validate, RefusesBadCasesWithTheirLine) {
  const Scratch scratch;
  for (const auto& [lines, message] :
       {std::pair{"  measured: {time_ms: 1}", "bad.yaml:3: measured.time_ms: result.json has no such figure"},
        {"  measured: {time_us: fast}", "bad.yaml:3: measured.time_us: 'fast' is not a number"},
        {"  measured: {time_us: 1}\n  sorce: me", "bad.yaml:4: sorce: unknown key"},
        {"  measured: {time_us: 1}\n  version: 2", "bad.yaml:4: version: "},
        {"", "bad.yaml:1: measured: needs result keys"}}) {
    scratch.write("bad.yaml", fmt::format("- name: bad\n  workload: {}\n{}\n", kOwnWorkload, lines));
    const Outcome outcome = scratch.atlasim({"validate", "bad.yaml"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, message);
  }
  for (const char* list : {"[]", "[a.yaml, b.yaml]"}) {
    scratch.write("bad.yaml", fmt::format("- {{name: bad, measured: {{time_us: 1}}, workload: {}}}", list));
    EXPECT_CONTAINS(scratch.atlasim({"validate", "bad.yaml"}).err, "bad.yaml:1: workload: a case has one file or map");
  }
}

TEST(Fit, RecoversAParameterFromTimesThatItMade) {
  const Scratch scratch;
  std::string cases;
  for (const int rows : {20, 40, 60}) {
    const std::string workload =
        fmt::format("{{kernel: add, dtype: fp16, shape: [{}, 256], cores: 1, tile: 256, buffers: 1}}", rows);
    cases += fmt::format("- {{name: add{}, workload: {}, measured: {{time_us: {}}}}}\n", rows, workload,
                         at(scratch.run(workload, {"--set", "dram.latency=200 ns"}), "time_us"));
  }
  scratch.write("cases.yaml", cases);
  scratch.write("fit.yaml",
                "cases: [cases.yaml]\nparameters: [{name: dram.latency, prior: 150 ns}]\ngroups: {short: [add20]}\n");
  const std::string output = scratch.atlasim({"fit", "fit.yaml", "--rounds", "3", "--set", "dram.latency=120 ns"}).out;
  EXPECT_CONTAINS(output, "left out");
  EXPECT_NEAR(std::stod(output.substr(output.rfind("dram.latency:") + 13)), 200, 2) << output;

  scratch.write("fit.yaml", "cases: [cases.yaml]\nparameters: [{name: l2.replacement, prior: lru}]");
  EXPECT_CONTAINS(scratch.atlasim({"fit", "fit.yaml"}).err,
                  "fit.yaml:2: l2.replacement is not a platform parameter that");
}

}  // namespace
}  // namespace atlasim::test
