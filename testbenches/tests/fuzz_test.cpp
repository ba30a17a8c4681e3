// Seeded fuzzing of the parsers: whatever the text, they give a sound value or an `InputError`.
#include <gtest/gtest.h>

#include <boost/algorithm/string.hpp>
#include <random>
#include <sstream>

#include "platforms/platform.h"
#include "platforms/yaml.h"
#include "testbenches/input/experiment.h"
#include "testbenches/tests/support.h"
#include "testbenches/traffic/trace_reader.h"

namespace atlasim {
namespace {

/// Calls `parse` on mutants of `samples`. Some must be accepted and some refused, or the mutants test little.
void fuzz(const std::vector<std::string>& samples, Count rounds, const std::function<void(const std::string&)>& parse) {
  const std::vector<std::string> tokens{"0",          "1",
                                        "-",          "+",
                                        ".",          ",",
                                        " ",          "\t",
                                        "\n",         "\r",
                                        ":",          "=",
                                        "#",          "_",
                                        "e9",         "e999",
                                        "0x",         "nan",
                                        "inf",        "[",
                                        "]",          "{",
                                        "}",          "(",
                                        ")",          "&a ",
                                        "*a",         "!",
                                        "~",          "\"",
                                        "'",          "? ",
                                        "---",        "\xFF",
                                        "\u00A0",     std::string(1, '\0'),
                                        "4294967296", "18446744073709551615",
                                        "KiB",        "{}"};
  std::mt19937_64 random(1);
  const auto pick = [&](const std::vector<std::string>& from) { return from[random() % from.size()]; };
  Count refused = 0;
  rounds *= test::full_suite() ? 30 : 1;
  for (Count round = 0; round < rounds; ++round) {
    std::string text = pick(samples);
    for (Count edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::size_t length = random() % 3;
      text.replace(at, length, random() % 8 == 0 ? pick(samples) : random() % 4 == 0 ? "" : pick(tokens));
    }
    SCOPED_TRACE(text);
    try {
      parse(text);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      FAIL() << error.what();
    }
    if (testing::Test::HasFailure()) return;
  }
  EXPECT_GT(refused, 0U);
  EXPECT_LT(refused, rounds);
}

TEST(Fuzz, QuantitiesAreFiniteAndPrintBackExactly) {
  for (const auto& [dimension, sample] : {std::pair{Dimension::number, "0x40"},
                                          {Dimension::size, "1.5 MiB"},
                                          {Dimension::frequency, "1.8GHz"},
                                          {Dimension::rate, "270 GB/s"},
                                          {Dimension::width, "64 B/cycle"},
                                          {Dimension::time, "90 us"},
                                          {Dimension::energy, "3 nJ"},
                                          {Dimension::power, "0.5 W"}}) {
    fuzz({sample, std::string("1e300") + sample}, 1000, [dimension = dimension](const std::string& text) {
      const double value = parse_quantity(text, dimension);
      ASSERT_TRUE(std::isfinite(value));
      EXPECT_EQ(parse_quantity(format_quantity(value, dimension), dimension), value);
      const Count whole = parse_whole(text, dimension);
      EXPECT_EQ(static_cast<double>(whole), value);
    });
  }
  fuzz({"90 ns", "12 cycles"}, 1000, [](const std::string& text) {
    const Duration duration = parse_duration(text);
    const Duration again = parse_duration(format_duration(duration));
    EXPECT_TRUE(again.value == duration.value && again.in_cycles == duration.in_cycles);
  });
}

TEST(Fuzz, AssignmentsGiveAnExperimentOrARefusal) {
  const YamlFile file = YamlFile::parse("{kernel: add, dtype: fp16, shape: [64, 512]}", "w");
  const Settings workload = file.flatten(file.root);
  fuzz({"l2.ways=16", "l2.capacity=96 MiB", "dram={stacks: 3, timing: {CL: 20}}", "workload.cache.y=disable",
        "workload.shape=[128, 256]", "workload.tile=1024",
        "dram.address_map=column:2 channel pseudo_channel bank_group column bank row"},
       300, [&](const std::string& text) {
         const Experiment experiment({.workload = workload,
                                      .origin = "w",
                                      .folder = ".",
                                      .platform = "",
                                      .overrides = parse_assignment(text, "--set")});
       });
}

TEST(Fuzz, AnyMixOfAKernelsKeysRunsOrIsRefused) {
  const test::Scratch scratch;
  std::mt19937_64 random(1);
  for (const std::string keys :
       {"kernel: add, dtype: fp16, shape: [12, 1000]", "kernel: stream, dtype: fp16, shape: [12, 1000]",
        "kernel: matmul, dtype: fp16, shape: {m: 70, n: 90, k: 100}", "kernel: traffic, requests: 100",
        "kernel: walk, bytes: 64 KiB", "kernel: copy, bytes: 2048", "kernel: repeated_read, bytes: 4096",
        "kernel: atomics", "kernel: chase, nodes: 8, laps: [A.cg]"}) {
    const bool is_gpu = !boost::contains(keys, "shape") && !boost::contains(keys, "traffic");
    const std::string file =
        scratch.write("w.yaml", fmt::format("{{platform: {{base: {}, l2.capacity: 2 MiB}}, {}}}",
                                            is_gpu ? "h100, sm.count: 4" : "atlas-a3, core.count: 3", keys));
    const Experiment plain(ExperimentInput::from_file(file));
    const auto& parameters = plain.schema().parameters();
    const auto number = [&] {
      return std::to_string(std::array{0, 1, 1, 2, 3, 4, 7, 16, 17, 32, 48, 128}[random() % 12]);
    };
    for (int round = 0; round < (test::full_suite() ? 400 : 8); ++round) {
      test::Arguments arguments{"run", file, "--check-data"};
      for (Count changes = 1 + random() % 4; changes > 0; --changes) {
        const Parameter& key = parameters[random() % parameters.size()];
        std::vector<std::string> values;
        boost::split(values, key.allowed, boost::is_any_of(", "), boost::token_compress_on);
        if (std::isdigit(key.allowed[0]) != 0) values = {number()};
        if (boost::contains(key.allowed, " of 1")) values.push_back(fmt::format("[{}, {}]", values[0], number()));
        arguments.insert(arguments.end(), {"--set", "workload." + key.name + "=" + values[random() % values.size()]});
      }
      const test::Outcome outcome = scratch.atlasim(arguments);
      EXPECT_TRUE(outcome.status == 0 || outcome.status == 2) << keys << ": " << boost::join(arguments, " ") << "\n"
                                                              << outcome.status << " " << outcome.err;
    }
  }
}

TEST(Fuzz, TracesStayWithinMemoryAndTime) {
  const Platform platform("hbm2-stack");
  const DramConfig& dram = platform.config().dram;
  for (const auto& [format, samples] : std::initializer_list<std::pair<TraceFormat, std::vector<std::string>>>{
           {TraceFormat::dramsim3, {"0x2000D5C0 READ 30\n0x1FFFFFFC0 WRITE 160\n"}},
           {TraceFormat::ramulator, {"LD 0x12340\nST 4096", "R 0,0,2,3,100,31", "3 20734016 64", "0x40 W"}},
           {TraceFormat::dramsys, {"31: read 0x400140\n", "81: (128) write 0x400180 0xff"}}}) {
    fuzz(samples, 3000, [&, format = format](const std::string& text) {
      std::istringstream input(text);
      TraceReader reader(input, {"t.rstl", format, 64, dram.capacity()}, dram);
      while (const auto access = reader.next()) {
        EXPECT_TRUE(access->bytes > 0 && access->address < dram.capacity() &&
                    access->address + access->bytes <= dram.capacity());
        EXPECT_LE(static_cast<Count>(access->not_before), kMaxTraceClock);
      }
    });
  }
}

}  // namespace
}  // namespace atlasim
