// The controller as users reach it: through the traffic and trace kernels, its results and its command log.
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <set>

#include "platforms/platform.h"
#include "platforms/yaml.h"
#include "testbenches/tests/dram_checker.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

const std::string kReplay = "{platform: hbm2-stack, kernel: trace, file: t.stl, format: dramsys}";

Json replay(const Scratch& scratch, const std::string& trace, const std::string& dram = "") {
  scratch.write("t.stl", trace);
  return scratch.run(kReplay, {"--dram-commands", "--set", "dram={" + dram + "}"});
}

/// Bursts of requests and pauses, of any size, within `span` bytes.
std::string random_trace(std::mt19937_64& random, Count requests, Bytes span) {
  std::string text;
  for (Count i = 0, clock = 0; i < requests; ++i) {
    clock += random() % 64 == 0 ? random() % 3000 : 0;
    const Bytes bytes = 1 + random() % 300;
    const char* operation = random() % 3 == 0 ? "write" : "read";
    text += fmt::format("{}: ({}) {} {:#x}\n", clock, bytes, operation, random() % span);
  }
  return text;
}

/// The log's reads and writes, as their name and then "bank_group bank row column".
std::vector<std::pair<std::string, std::string>> column_commands(const Scratch& scratch) {
  std::vector<std::pair<std::string, std::string>> all;
  std::ifstream log(scratch / "run/dram-commands.log");
  for (std::string clock, channel, name, place; log >> clock >> channel >> name && std::getline(log, place);) {
    if (name == "RD" || name == "WR") all.emplace_back(name, place.substr(1));
  }
  return all;
}

// The peers' shares of peak, as in docs/models/dram.md.
struct PeerResult {
  const char* pattern;
  double dramsim3;
  double tolerance;
  double ramulator;
};
constexpr auto kPeerResults = std::to_array<PeerResult>({{"seq-read", 0.92114, 0.03, 0.91984},
                                                         {"seq-write", 0.92113, 0.03, 0.9161},
                                                         {"mix-aligned", 0.65502, 0.1, 0.49247},
                                                         {"mix-staggered", 0.82809, 0.1, 0.71742},
                                                         {"random-64", 0.24382, 0.05, 0.5422},
                                                         {"random-512", 0.90102, 0.05, 0.5294},
                                                         {"row-conflict", 0.00484, 0.05, 0.00243}});

double share_of_peak(const char* pattern, const Arguments& options) {
  return at(Scratch().run(source_file(fmt::format("stimuli/dram/{}.yaml", pattern)), options), "traffic.gb_per_s") /
         256;
}

TEST(Dram, MatchesDramsim3) {
  for (const PeerResult& peer : kPeerResults) {
    EXPECT_NEAR(share_of_peak(peer.pattern, {}) / peer.dramsim3, 1, peer.tolerance) << peer.pattern;
  }
}

TEST(Dram, MatchesRamulator) {
  for (const PeerResult& peer : kPeerResults) {
    Arguments options{"--platform", source_file("stimuli/platforms/hbm2-ramulator.yaml")};
    if (peer.pattern == std::string("row-conflict")) {
      options.insert(options.end(), {"--set", "workload.request_bytes=32"});
    }
    EXPECT_NEAR(share_of_peak(peer.pattern, options) / peer.ramulator, 1, 0.1) << peer.pattern;
  }
}

TEST(Dram, HasThePeersIdleLatencies) {
  for (const auto& [dram, hit, closed, conflict] :
       {std::tuple{"", 17, 31, 45}, {"device: hbm2-pc, address_map: fine", 17, 32, 45}}) {
    const Json result = replay(Scratch(), "100: (32) read 0x0\n300: (32) read 0x20\n500: (32) read 0x40000\n", dram);
    EXPECT_EQ(at(result, "dram.latency_ns.p50"), closed);
    EXPECT_EQ(at(result, "dram.latency_ns.max"), conflict);
    EXPECT_DOUBLE_EQ(3 * at(result, "dram.latency_ns.mean"), hit + closed + conflict);
    EXPECT_DOUBLE_EQ(at(result, "time_us"), (500 + conflict) / 1e3);
  }
}

TEST(Dram, BreaksNoTimingRuleOnAnyDeviceUnderAnyPolicy) {
  const Scratch scratch;
  std::mt19937_64 random(1);
  const auto pick = [&](std::initializer_list<const char*> names) { return names.begin()[random() % names.size()]; };
  for (const auto& file :
       std::set<std::filesystem::path>(std::filesystem::directory_iterator(source_file("platforms/devices")), {})) {
    for (Count policy = 0; policy < 24; ++policy) {
      // Every combination in the full suite; otherwise six that hold each value for each device.
      if (!full_suite() && !std::set<Count>{0, 4, 8, 15, 19, 23}.contains(policy)) continue;
      const bool per_bank = policy / 3 % 2 == 1;
      const std::string dram = fmt::format(
          "device: {}, page_policy: {}, refresh: {}, scheduler: {}, write_drain: {}, channels: {}, address_map: {}, "
          "address_hash: {}, read_queue: {}, write_queue: {}",
          file.stem().string(), std::array{"open", "closed", "adaptive"}[policy % 3],
          per_bank ? "per_bank" : "all_bank", policy / 6 % 2 == 0 ? "frfcfs" : "fcfs",
          policy < 12 ? "watermark" : "eager", pick({"1", "3"}), pick({"dramsim3", "ramulator", "fine", "chunk512"}),
          pick({"none", "fold", "mix"}), pick({"1", "64"}), pick({"1", "32"}));
      SCOPED_TRACE(dram);
      const Json result = replay(scratch, random_trace(random, 600, policy % 2 == 0 ? 256 * kKiB : 64 * kMiB), dram);
      const Platform platform("hbm2-stack", {parse_assignment("dram={" + dram + "}", "test")});
      std::ifstream log(scratch / "run/dram-commands.log");
      DramChecker checker(platform.config().dram, log);
      EXPECT_THAT(checker.violations, testing::IsEmpty());
      EXPECT_GT(checker.commands[per_bank ? "REFPB" : "REF"], 0U);
      EXPECT_EQ((checker.commands["RD"] + checker.commands["WR"]) * platform.config().dram.burst_size,
                at(result, "dram.bus_bytes"));
    }
  }
}

TEST(Dram, BreaksNoTimingRuleUnderAKernel) {
  const Scratch scratch;
  scratch.run("{kernel: add, dtype: fp32, shape: [48, 1024], cache: {z: disable}}", {"--dram-commands"});
  std::ifstream log(scratch / "run/dram-commands.log");
  DramChecker checker(Platform("atlas-a2").config().dram, log);
  EXPECT_THAT(checker.violations, testing::IsEmpty());
  EXPECT_EQ(checker.commands["WR"], 48 * 1024 * 4 / 32U);
}

TEST(Dram, KeepsTheOrderOfAccessesToOneAddress) {
  std::mt19937_64 random(2);
  std::string trace;
  std::map<std::string, std::string> expected;
  for (int i = 0; i < 400; ++i) {
    const Count row = random() % 2;
    const Count column = random() % 2;
    const bool is_write = random() % 2 == 0;
    trace += fmt::format("0: {} {:#x}\n", is_write ? "write" : "read", (row << 18) + (column << 6));
    expected[fmt::format("0 0 {} {}", row, column)] += is_write ? "WR" : "RD";
  }
  for (const char* dram : {"", "read_queue: 1, write_queue: 1", "write_drain: eager", "scheduler: fcfs, write_queue: 1",
                           "read_queue: 1, write_response: written", "max_wait: 1"}) {
    const Scratch scratch;
    replay(scratch, trace, dram);
    std::map<std::string, std::string> seen;
    for (const auto& [name, place] : column_commands(scratch)) seen[place] += name;
    EXPECT_EQ(seen, expected) << dram;
  }
}

TEST(Dram, ServesAFewWritesBelowTheWatermark) {
  const Json result = replay(Scratch(), "0: write 0x0\n0: write 0x40\n", "write_response: written");
  EXPECT_DOUBLE_EQ(at(result, "time_us"), (1 + 14 + 2 + 4 + 2) / 1e3);  // Queue, tRCD, tCCD, CWL and a burst.
}

TEST(Dram, BoundsTheWaitOfARequestThatOthersKeepPassing) {
  for (const char* victim : {"write 0x40000", "read 0x40000"}) {
    std::string trace = fmt::format("0: read 0x0\n0: {}\n", victim);
    for (int i = 0; i < 2000; ++i) trace += "0: read 0x0\n";
    for (const auto& [max_wait, least, most] : {std::tuple{200, 50, 101}, {100000, 2001, 2001}}) {
      const Scratch scratch;
      replay(scratch, trace, fmt::format("max_wait: {}, bank_window: 64, refresh: none", max_wait));
      const auto commands = column_commands(scratch);
      const auto turn =
          std::ranges::find(commands, "0 0 1 0", [](const auto& it) { return it.second; }) - commands.begin();
      EXPECT_THAT(turn, testing::AllOf(testing::Ge(least), testing::Le(most))) << victim;
    }
  }
}

TEST(Dram, EndsWhenNoRequestFitsBetweenTwoRefreshes) {
  EXPECT_EQ(at(replay(Scratch(), "0: read 0x0\n0: write 0x40000\n", "refresh: per_bank, timing: {tRCDRD: 1000}"),
               "dram.bus_bytes"),
            128);
}

TEST(Dram, AStreamComesCloseToPeakOnEveryDevice) {
  for (const auto& [device, peak] : {std::pair{"hbm2", 256.0},
                                     {"hbm2-pc", 256.0},
                                     {"hbm2e", 409.6},
                                     {"hbm3", 670.2},
                                     {"gddr5", 14.8},
                                     {"gddr6", 72.0}}) {
    const Json result =
        Scratch().run("{platform: hbm2-stack, kernel: traffic, request_bytes: 512, requests: 16384}",
                      {"--set", fmt::format("dram={{device: {}, address_map: fine, refresh: none}}", device)});
    EXPECT_NEAR(at(result, "dram.peak_gb_per_s"), peak, 0.05) << device;
    // Only the first row's opening is lost.
    EXPECT_THAT(at(result, "traffic.gb_per_s") / at(result, "dram.peak_gb_per_s"),
                testing::AllOf(testing::Gt(0.98), testing::Le(1)))
        << device;
  }
}

TEST(Dram, BlamesLostBusTimeOnItsCause) {
  const auto share = [](const std::string& keys, const std::string& dram, const std::string& cause) {
    return at(Scratch().run("{platform: hbm2-stack, kernel: traffic, requests: 40000, " + keys + "}",
                            {"--set", "dram={channels: 1, rows: 65536, " + dram + "}"}),
              "dram.bus_time." + cause);
  };
  // Each tREFI loses tRTP, tRP, tRFC and tRCD; each conflict takes tRC for one burst.
  EXPECT_NEAR(share("", "", "refresh"), (5 + 14 + 260 + 14) / 3900.0, 0.005);
  EXPECT_NEAR(share("pattern: row_conflict", "refresh: none", "row_miss"), 46 / 48.0, 0.001);
  EXPECT_GT(share("", "refresh: none, read_queue: 2, timing: {tCCD_L: 8}", "bank_group"), 0.5);
  EXPECT_GT(share("streams: [read, write], stream_spacing: 1048580 KiB", "read_queue: 2, write_queue: 2", "turnaround"),
            0.5);
}

TEST(Dram, CountsBusBytesAndEnergyByCommand) {
  const Json result = replay(Scratch(), "0: (8) read 0x3c\n0: (1) write 0x800\n");
  EXPECT_EQ(at(result, "dram.read_bytes") + at(result, "dram.write_bytes"), 9);
  EXPECT_EQ(at(result, "dram.bus_bytes"), 3 * 64);
  EXPECT_NEAR(at(result, "dram.energy.total_uj") * 1e6, 2 * 828 + 2 * 804 + 1068 + 8 * 66 * at(result, "time_us") * 1e3,
              1e-6);
}

TEST(Dram, PostedWritesDoNotLiftUtilisationAboveOne) {
  const Json result = Scratch().run("{platform: hbm2-stack, kernel: traffic, requests: 256, streams: [write]}");
  EXPECT_DOUBLE_EQ(at(result, "dram.utilisation"), 64.0 / (1 + 14 + 4 + 64));
}

TEST(Traffic, NoChannelHoldsUpAnother) {
  std::string trace;
  for (Address channel = 0; channel < 2; ++channel) {
    for (Address row = 0; row < 1000; ++row) trace += fmt::format("0: read {:#x}\n", (row << 18) + (channel << 11));
  }
  EXPECT_NEAR(at(replay(Scratch(), trace, "refresh: none"), "time_us"), 48, 0.1);
}

TEST(Traffic, SkipsIdleTimeAndCountsItsRefreshes) {
  const Json result = replay(Scratch(), "5000000: read 0x0\n");
  const Scratch scratch;
  scratch.write("t.stl", "5000000: read 0x0\n");
  EXPECT_EQ(scratch.run(kReplay), result);  // With no log, refreshes are not walked through.
  scratch.write("t.stl", "1000000000000: read 0x1FFFFFFC0\n");
  EXPECT_NEAR(at(scratch.run(kReplay), "time_us"), 1e9, 0.4);
}

TEST(Traffic, AnExportedTraceRepeatsTheRun) {
  for (const std::string format : {"dramsim3", "ramulator", "dramsys"}) {
    const Scratch scratch;
    const std::string workload =
        "{platform: hbm2-stack, kernel: traffic, pattern: random, requests: 5000, streams: [read, write]}";
    const Json plain = scratch.run(workload);
    EXPECT_EQ(scratch.run(workload, {"--dram-trace", format, "--dram-commands"}), plain);
    std::filesystem::rename(scratch / (format == "dramsys" ? "run/dram.stl" : "run/dram.trace"), scratch / "t");
    EXPECT_EQ(scratch.run("{platform: hbm2-stack, kernel: trace, file: t, format: " + format + "}")["dram"],
              plain["dram"])
        << format;
  }
}

TEST(Traffic, PassesThroughAWholePlatform) {
  const std::string workload =
      "{platform: atlas-a3, kernel: traffic, pattern: random, request_bytes: 2 KiB, requests: 500";
  const Json cold = Scratch().run(workload + "}");
  EXPECT_EQ(at(cold, "l2.miss_bytes"), 500 * 2048);
  EXPECT_EQ(at(cold, "dram.read_bytes"), 500 * 2048);
  const Json warm = Scratch().run(workload + ", warmup_passes: 1}");
  EXPECT_EQ(at(warm, "l2.read_hit_rate"), 1);
  EXPECT_EQ(at(warm, "traffic.read_bytes"), 500 * 2048);
  EXPECT_EQ(at(Scratch().run(workload + ", dies: 2}"), "dram.peak_gb_per_s"), 2 * at(cold, "dram.peak_gb_per_s"));
}

TEST(Traffic, RefusesBadInputBeforeTheRun) {
  const Scratch scratch;
  const std::string traffic = "platform: hbm2-stack\nkernel: traffic\n";
  scratch.run(traffic + "requests: 2\nstreams: [read, read]\nstream_spacing: 8589934528");
  EXPECT_CONTAINS(scratch.refusal(traffic + "requests: 2\nstreams: [read, read]\nstream_spacing: 8589934529"),
                  ":5: stream_spacing");
  EXPECT_CONTAINS(scratch.refusal(traffic + "requests: 134217729"), "capacity of 8 GiB");
  EXPECT_CONTAINS(scratch.refusal(traffic + "requests: 1\nstreams: [reed]"),
                  ":4: streams: 'reed' is not one of read, write");
  EXPECT_CONTAINS(scratch.refusal(kReplay), "file: cannot read");
  scratch.write("t.stl", "# nothing\n");
  EXPECT_CONTAINS(scratch.refusal(kReplay), "holds no requests");
  scratch.write("t.stl", "0: read 0x0\n1: read\n");
  EXPECT_CONTAINS(scratch.refusal(kReplay), "t.stl:2: the address is missing");
}

}  // namespace
}  // namespace atlasim::test
