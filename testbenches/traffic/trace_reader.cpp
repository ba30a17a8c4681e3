#include "testbenches/traffic/trace_reader.h"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <utility>

#include "models/common/errors.h"
#include "models/common/settings.h"

namespace atlasim {
namespace {

constexpr std::array<std::string_view, 3> kTraceSyntax{
    "HEX_ADDRESS READ|WRITE CLOCK",
    "LD|ST ADDRESS, or R|W CHANNEL,PSEUDO_CHANNEL,GROUP,BANK,ROW,COLUMN, or ADDRESS R|W, or COUNT ADDRESS [ADDRESS]",
    "CLOCK: [(BYTES)] read|write HEX_ADDRESS [HEX_DATA]"};

/// Quoted and escaped, and short enough for a message.
std::string shown_word(std::string_view word) { return fmt::format("{:?}", word.substr(0, 40)); }

bool is_word(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return equal_ignoring_case(word, name); });
}

/// A leading 0x means hexadecimal in any place.
Count trace_number(std::string_view word, int base, std::string_view what) {
  if (word.empty()) throw InputError("the {} is missing", what);
  const bool has_prefix = word.starts_with("0x") || word.starts_with("0X");
  Count value = 0;
  const auto [end, error] =
      std::from_chars(word.begin() + (has_prefix ? 2 : 0), word.end(), value, has_prefix ? 16 : base);
  if (error == std::errc::result_out_of_range) throw InputError("the {} {} is too large", what, shown_word(word));
  if (error != std::errc{} || end != word.end()) throw InputError("{} is not a valid {}", shown_word(word), what);
  return value;
}

bool is_trace_write(std::string_view word, std::initializer_list<std::string_view> reads,
                    std::initializer_list<std::string_view> writes) {
  if (is_word(word, reads)) return false;
  if (is_word(word, writes)) return true;
  throw InputError("{} is neither a read ({}) nor a write ({})", shown_word(word), fmt::join(reads, ", "),
                   fmt::join(writes, ", "));
}

DramClock trace_clock(std::string_view word, Count since = 0) {
  const Count clock = trace_number(word, 10, "time stamp");
  if (clock > kMaxTraceClock - since) throw InputError("the time is past the limit of {} clocks", kMaxTraceClock);
  return static_cast<DramClock>(since + clock);
}

constexpr auto is_trace_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

}  // namespace

TraceReader::TraceReader(std::istream& input, TraceSetting setting, const DramConfig& dram)
    : input_(input),
      setting_(std::move(setting)),
      dram_(dram),
      map_(dram),
      is_relative_(boost::iends_with(setting_.name, ".rstl")),
      buffer_(kMaxTraceLineBytes + 1) {}

std::optional<Access> TraceReader::next() {
  if (write_back_) return std::exchange(write_back_, std::nullopt);
  if (!read_line()) return std::nullopt;
  try {
    return parse_line();
  } catch (const InputError& error) {
    const auto format = static_cast<std::size_t>(setting_.format);
    throw InputError("{}:{}: {}; a line of format {} is {}", setting_.name, line_, error.what(),
                     kTraceFormatNames[format], kTraceSyntax[format]);
  }
}

/// Moves to the next line that is neither blank nor a comment.
bool TraceReader::read_line() {
  do {
    ++line_;
    input_.getline(buffer_.data(), std::ssize(buffer_));
    if (input_.bad()) throw InputError("{}:{}: cannot be read", setting_.name, line_);
    if (input_.gcount() == 0) return false;
    if (input_.fail()) {
      throw InputError("{}:{}: the line is longer than {} bytes", setting_.name, line_, kMaxTraceLineBytes);
    }
    rest_ = {buffer_.data(), static_cast<std::size_t>(input_.gcount()) - (input_.eof() ? 0 : 1)};
    if (line_ == 1 && rest_.find('\0') != std::string_view::npos) {
      throw InputError("{}:1: the file is UTF-16, compressed or binary; save it as plain UTF-8 text", setting_.name);
    }
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    while (rest_.ends_with('\r')) rest_.remove_suffix(1);
    if (rest_.find('\r') != std::string_view::npos) {
      throw InputError("{}:{}: lines end in CR alone; save the file with LF or CRLF", setting_.name, line_);
    }
    rest_ = rest_.substr(0, rest_.find('#'));
  } while (std::ranges::all_of(rest_, is_trace_blank));
  return true;
}

std::string_view TraceReader::take_word() {
  const auto* begin = std::ranges::find_if_not(rest_, is_trace_blank);
  const auto* end = std::find_if(begin, rest_.end(), is_trace_blank);
  rest_ = {end, rest_.end()};
  return {begin, end};
}

Access TraceReader::parse_line() {
  const Access access = setting_.format == TraceFormat::dramsim3    ? parse_dramsim3()
                        : setting_.format == TraceFormat::ramulator ? parse_ramulator()
                                                                    : parse_dramsys();
  const std::string_view extra = take_word();
  if (!extra.empty()) throw InputError("{} follows the request", shown_word(extra));
  return access;
}

Access TraceReader::parse_dramsim3() {
  const Address address = trace_number(take_word(), 16, "address");
  Access access = whole_request(
      address, is_trace_write(take_word(), {"read", "p_mem_rd", "p_fetch", "ifetch"}, {"write", "p_mem_wr", "boff"}));
  access.not_before = trace_clock(take_word());
  return access;
}

Access TraceReader::parse_ramulator() {
  const std::string_view first = take_word();
  const std::string_view second = take_word();
  if (is_word(first, {"r", "w"})) return whole_request(parse_location(second), is_word(first, {"w"}));
  if (is_word(second, {"r", "w"})) return whole_request(trace_number(first, 16, "address"), is_word(second, {"w"}));
  if (first[0] < '0' || first[0] > '9') {
    const bool is_write = is_trace_write(first, {"ld"}, {"st"});
    return whole_request(trace_number(second, 10, "address"), is_write);
  }
  // A processor's trace: instructions that do not touch memory, a load, and perhaps a write-back.
  trace_number(first, 10, "count of instructions");
  const Access load = whole_request(trace_number(second, 10, "address"), false);
  const std::string_view third = take_word();
  if (!third.empty()) write_back_ = whole_request(trace_number(third, 10, "address"), true);
  return load;
}

Access TraceReader::parse_dramsys() {
  std::string_view word = take_word();
  if (word.ends_with(':')) word.remove_suffix(1);
  const DramClock clock = trace_clock(word, is_relative_ ? clock_ : 0);
  clock_ = static_cast<Count>(clock);
  Bytes bytes = 0;
  word = take_word();
  if (word.starts_with('(') && word.ends_with(')')) {
    bytes = trace_number(word.substr(1, word.size() - 2), 10, "length");
    if (bytes == 0 || bytes > kMaxAccessBytes) throw InputError("the length must be 1 to {}", kMaxAccessBytes);
    word = take_word();
  }
  const bool is_write = is_trace_write(word, {"read"}, {"write"});
  const Address address = trace_number(take_word(), 16, "address");
  const std::string_view data = take_word();
  if (data.find_first_not_of("0123456789abcdefABCDEFxX") != std::string_view::npos) {
    throw InputError("{} is not hexadecimal data", shown_word(data));
  }
  Access access = bytes == 0 ? whole_request(address, is_write) : checked({address, bytes, is_write});
  access.not_before = clock;
  return access;
}

Address TraceReader::parse_location(std::string_view word) const {
  const auto fields = std::ranges::count(word, ',') + 1;
  if (fields != 5 && fields != 6) throw InputError("{} does not have 5 or 6 fields", shown_word(word));
  const auto take = [&](std::string_view what, Count count) {
    const Count value = trace_number(word.substr(0, word.find(',')), 10, what);
    if (value >= count) throw InputError("{} {} is out of range; allowed: 0 to {}", what, value, count - 1);
    word.remove_prefix(std::min(word.size() - 1, word.find(',')) + 1);
    return static_cast<std::uint32_t>(value);
  };
  DramLocation at;
  at.bus = take("channel", dram_.stacks * dram_.channels) * static_cast<std::uint32_t>(dram_.pseudo_channels);
  if (fields == 6) at.bus += take("pseudo-channel", dram_.pseudo_channels);
  at.group = take("bank group", dram_.bank_groups);
  at.bank = take("bank", dram_.banks_per_group) * static_cast<std::uint32_t>(dram_.bank_groups) + at.group;
  at.row = take("row", dram_.rows);
  at.column = take("column", dram_.row_size / dram_.burst_size);
  return map_.address_of(at);
}

/// The other tools ignore the bits of an address that lie within a burst, so a request of whole bursts does too.
Access TraceReader::whole_request(Address address, bool is_write) const {
  const Bytes within_burst = dram_.burst_size - 1;
  if ((setting_.request_bytes & within_burst) == 0) address &= ~within_burst;
  return checked({address, setting_.request_bytes, is_write});
}

Access TraceReader::checked(const Access& access) const {
  if (access.address >= setting_.memory_size || access.bytes > setting_.memory_size - access.address) {
    throw InputError("{} bytes at address {:#x} are past the memory's capacity of {:#x} bytes", access.bytes,
                     access.address, setting_.memory_size);
  }
  return access;
}

}  // namespace atlasim
