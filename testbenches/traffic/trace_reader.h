// Reads a trace of memory requests, a line at a time.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "models/dram/dram_address_map.h"
#include "testbenches/traffic/access.h"
#include "testbenches/traffic/trace_format.h"

namespace atlasim {

inline constexpr Bytes kMaxTraceLineBytes = 64 * kKiB;
inline constexpr Count kMaxTraceClock = Count{1} << 40;

struct TraceSetting {
  std::string name;  ///< For messages. As in DRAMSys, time stamps in a `.rstl` file count from the line before.
  TraceFormat format{};
  Bytes request_bytes = 0;
  Bytes memory_size = 0;
};

class TraceReader {
 public:
  TraceReader(std::istream& input, TraceSetting setting, const DramConfig& dram);

  /// Nothing at the end. Throws `InputError`, with the line's number, for a bad line.
  std::optional<Access> next();

 private:
  bool read_line();
  std::string_view take_word();
  Access parse_line();
  Access parse_dramsim3();
  Access parse_ramulator();
  Access parse_dramsys();
  [[nodiscard]] Address parse_location(std::string_view word) const;
  [[nodiscard]] Access whole_request(Address address, bool is_write) const;
  [[nodiscard]] Access checked(const Access& access) const;

  std::istream& input_;
  TraceSetting setting_;
  DramConfig dram_;
  DramAddressMap map_;
  bool is_relative_;
  std::vector<char> buffer_;
  std::string_view rest_;  ///< Of the present line.
  Count line_ = 0;
  Count clock_ = 0;
  std::optional<Access> write_back_;  ///< The second request of a line.
};

}  // namespace atlasim
