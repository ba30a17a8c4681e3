#include "testbenches/traffic/trace_reader.h"

#include <gmock/gmock.h>

#include <sstream>

#include "platforms/platform.h"

namespace atlasim {
namespace {

using Accesses = std::vector<Access>;

Accesses read_trace(TraceFormat format, const std::string& text, const std::string& name = "t") {
  static const Platform platform("hbm2-stack");
  std::istringstream input(text);
  TraceReader reader(input, {name, format, 64, 8 * kGiB}, platform.config().dram);
  Accesses all;
  while (const auto access = reader.next()) all.push_back(*access);
  return all;
}

TEST(TraceReader, ReadsDramsim3) {
  EXPECT_EQ(read_trace(TraceFormat::dramsim3, "0x1FFFFFFC0 READ  30\n47 WRITE\t160\n0x80 P_MEM_WR 5000000000"),
            (Accesses{{0x1FFFFFFC0, 64, false, 30}, {0x40, 64, true, 160}, {0x80, 64, true, 5000000000}}));
}

TEST(TraceReader, ReadsEachOfRamulatorsForms) {
  const auto read = [](const char* text) { return read_trace(TraceFormat::ramulator, text); };
  EXPECT_EQ(read("LD 0x12340\nST 4096\n"), (Accesses{{0x12340, 64, false}, {4096, 64, true}}));
  EXPECT_EQ(read("0x12340 R\nab00 W\n"), (Accesses{{0x12340, 64, false}, {0xAB00, 64, true}}));
  EXPECT_EQ(read("3 128\n1 256 512\n"), (Accesses{{128, 64, false}, {256, 64, false}, {512, 64, true}}));
  // From bit 6 up: five of column, three of channel, two of bank, two of bank group, and the row.
  const Address address = (31 << 6) + (7 << 11) + (3 << 14) + (2 << 16) + (100 << 18);
  EXPECT_EQ(read("R 7,0,2,3,100,31\nW 7,2,3,100,31\n"), (Accesses{{address, 64, false}, {address, 64, true}}));
}

TEST(TraceReader, ReadsDramsysWithAbsoluteOrRelativeTimes) {
  const std::string text = "# a comment\n31:\tread\t0x400140\n40: (24) write 0x1004 0xff00\n";
  EXPECT_EQ(read_trace(TraceFormat::dramsys, text), (Accesses{{0x400140, 64, false, 31}, {0x1004, 24, true, 40}}));
  EXPECT_EQ(read_trace(TraceFormat::dramsys, text, "t.rstl").back().not_before, 71);
}

TEST(TraceReader, TakesFilesAsPeopleSaveThem) {
  const Accesses expected{{0x40, 64, false, 1}, {0x80, 64, true, 2}};
  for (const char* text : {"\xEF\xBB\xBF"
                           "0x40 READ 1\r\n0x80 WRITE 2\r\n",
                           "\n  0X40\tread 1  \n \r\n0x80 Write 2 # why"}) {
    EXPECT_EQ(read_trace(TraceFormat::dramsim3, text), expected) << text;
  }
}

TEST(TraceReader, RefusesABadLineByNumberAndCause) {
  using enum TraceFormat;
  for (const auto& [format, text, message] : std::initializer_list<std::tuple<TraceFormat, std::string, const char*>>{
           {dramsim3, "0x0 READ 0\n\n0x40 RAED 1\n", "t:3: \"RAED\" is neither"},
           {dramsim3, "0x40 READ", "t:1: the time stamp is missing"},
           {dramsim3, "0x40 READ -1", "not a valid time stamp"},
           {dramsim3, "0x40 READ 1 2", "\"2\" follows"},
           {dramsim3, "0x4g READ 1", "not a valid address"},
           {dramsim3, "0x200000000 READ 1", "capacity"},
           {dramsim3, "0xFFFFFFFFFFFFFFFF READ 1", "capacity"},
           {dramsim3, "0x10000000000000000 READ 1", "too large"},
           {dramsim3, "0x0 READ 1099511627777", "limit"},
           {dramsim3, "LD 0x40", "format dramsim3"},
           {dramsim3, "# title\r0x0 READ 0\r", "CR alone"},
           {dramsim3,
            std::string("\xFF\xFE"
                        "0\0x\0",
                        6),
            "UTF-16"},
           {dramsim3, std::string(kMaxTraceLineBytes + 1, ' '), "longer than"},
           {ramulator, "MOV 0x40", "neither"},
           {ramulator, "R 8,0,0,0,0,0", "channel 8 is out of range"},
           {ramulator, "R 0,0", "5 or 6 fields"},
           {ramulator, "R 0,0,0,0,0,", "column is missing"},
           {dramsys, "0: (0) read 0x0", "length"},
           {dramsys, "0: (2) read 0x1FFFFFFFF", "capacity"},
           {dramsys, "0: write 0x0 data", "hexadecimal"}}) {
    const auto read = [format = format, &text = text] { read_trace(format, text); };
    EXPECT_THAT(read, testing::ThrowsMessage<InputError>(testing::HasSubstr(message))) << text.substr(0, 40);
  }
}

}  // namespace
}  // namespace atlasim
