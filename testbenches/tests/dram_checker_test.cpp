// The checker passes each command on its first legal clock, and names the rule when it comes one clock early.
#include "testbenches/tests/dram_checker.h"

#include <gmock/gmock.h>

namespace atlasim {
namespace {

struct TimingEdge {
  const char* rule;
  const char* before;  ///< Lines of the log.
  Count clock;         ///< The first at which `command` is legal, worked out by hand.
  const char* command;
};

// No two timings are alike, so that a rule which reads the wrong one fails.
DramConfig checker_device() {
  DramConfig config;
  config.bank_groups = config.banks_per_group = config.rows = 4;
  config.row_size = 1024;
  config.burst_size = 32;
  config.clocks = {.burst = 2,
                   .cl = 14,
                   .cwl = 5,
                   .rcd_read = 15,
                   .rcd_write = 12,
                   .rp = 13,
                   .ras = 34,
                   .rc = 50,
                   .rrd_s = 4,
                   .rrd_l = 6,
                   .ccd_s = 3,
                   .ccd_l = 7,
                   .faw = 30,
                   .wr = 16,
                   .wtr_s = 8,
                   .wtr_l = 10,
                   .rtp = 9,
                   .rtw = 17,
                   .refi = 1000,
                   .rfc = 260,
                   .rfc_pb = 160,
                   .rrefd = 11};
  return config;
}

std::vector<std::string> broken_rules(const std::string& text) {
  std::istringstream log(text);
  std::vector<std::string> rules;
  for (const auto& violation : DramChecker(checker_device(), log).violations) rules.push_back(violation.rule);
  return rules;
}

TEST(DramChecker, CatchesEachConstraintOneClockEarly) {
  const std::string open = "0 0 ACT 0 0 1 0\n10 0 ACT 0 1 1 0\n20 0 ACT 1 0 1 0\n";
  for (const TimingEdge& edge : std::initializer_list<TimingEdge>{
           {"tRCDRD", "", 35, "RD 1 0 1 0"},
           {"tRCDWR", "", 32, "WR 1 0 1 0"},
           {"tRAS", "", 34, "PRE 0 0 0 0"},
           {"tRP", "100 0 PRE 0 0 0 0\n", 113, "ACT 0 0 2 0"},
           {"tRC", "34 0 PRE 0 0 0 0\n", 50, "ACT 0 0 2 0"},
           {"tRRD_S", "", 24, "ACT 2 0 1 0"},
           {"tRRD_L", "", 26, "ACT 1 1 1 0"},
           {"tFAW", "24 0 ACT 2 0 1 0\n", 30, "ACT 3 0 1 0"},
           {"tCCD_S", "100 0 RD 0 0 1 0\n", 103, "RD 1 0 1 0"},
           {"tCCD_L", "100 0 WR 0 0 1 0\n", 107, "WR 0 1 1 0"},
           {"tRTP", "100 0 RD 0 0 1 0\n", 109, "PRE 0 0 0 0"},
           {"tWR", "100 0 WR 0 0 1 0\n", 123, "PRE 0 0 0 0"},
           {"tWTR_S", "100 0 WR 0 0 1 0\n", 115, "RD 1 0 1 0"},
           {"tWTR_L", "100 0 WR 0 0 1 0\n", 117, "RD 0 1 1 0"},
           {"tRTW", "100 0 RD 0 0 1 0\n", 117, "WR 1 0 1 0"},
           {"tRP", "90 0 PRE 0 0 0 0\n91 0 PRE 0 1 0 0\n92 0 PRE 1 0 0 0\n", 105, "REF 0 0 0 0"},
           {"tRFC", "90 0 PRE 0 0 0 0\n91 0 PRE 0 1 0 0\n92 0 PRE 1 0 0 0\n200 0 REF 0 0 0 0\n", 460, "ACT 3 3 1 0"},
           {"tRP", "100 0 PRE 0 0 0 0\n", 113, "REFPB 0 0 0 0"},
           {"tRFCpb", "100 0 REFPB 3 0 0 0\n", 260, "ACT 3 0 1 0"},
           {"tRREFD", "100 0 REFPB 3 0 0 0\n", 111, "ACT 2 0 1 0"}}) {
    const auto log = [&](Count clock) { return fmt::format("{}{}{} 0 {}\n", open, edge.before, clock, edge.command); };
    EXPECT_THAT(broken_rules(log(edge.clock)), testing::IsEmpty()) << edge.rule;
    EXPECT_THAT(broken_rules(log(edge.clock - 1)), testing::ElementsAre(edge.rule));
  }
}

TEST(DramChecker, CatchesCommandsInTheWrongState) {
  for (const auto& [rule, line] :
       std::initializer_list<std::pair<const char*, std::string>>{{"row is open", "100 0 RD 0 0 2 0"},
                                                                  {"row is open", "100 1 WR 0 0 1 0"},
                                                                  {"bank is closed", "100 0 ACT 0 0 2 0"},
                                                                  {"bank is closed", "100 0 REFPB 0 0 0 0"},
                                                                  {"bank is open", "100 0 PRE 1 0 0 0"},
                                                                  {"all banks are closed", "100 0 REF 0 0 0 0"},
                                                                  {"tREFI", "9000 0 RD 0 0 1 0"},
                                                                  {"range", "100 0 RD 0 0 1 32"},
                                                                  {"time order", "4 1 ACT 0 0 1 0"}}) {
    EXPECT_THAT(broken_rules("5 0 ACT 0 0 1 0\n" + line), testing::ElementsAre(rule)) << line;
  }
}

}  // namespace
}  // namespace atlasim
