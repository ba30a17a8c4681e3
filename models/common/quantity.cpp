#include "models/common/quantity.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <vector>

#include "models/common/errors.h"

namespace atlasim {
namespace {

struct Unit {
  Dimension dimension;
  std::string_view name;
  double scale;
  bool is_printed = true;
};

// Within a dimension the base unit comes first, and printed units ascend.
constexpr auto kUnits = std::to_array<Unit>({
    {Dimension::number, "", 1},
    {Dimension::size, "B", 1},
    {Dimension::size, "KiB", 0x1p10},
    {Dimension::size, "MiB", 0x1p20},
    {Dimension::size, "GiB", 0x1p30},
    {Dimension::size, "TiB", 0x1p40},
    {Dimension::size, "kB", 1e3, false},
    {Dimension::size, "MB", 1e6, false},
    {Dimension::size, "GB", 1e9, false},
    {Dimension::frequency, "Hz", 1},
    {Dimension::frequency, "MHz", 1e6},
    {Dimension::frequency, "GHz", 1e9, false},
    {Dimension::rate, "B/s", 1},
    {Dimension::rate, "MB/s", 1e6},
    {Dimension::rate, "GB/s", 1e9},
    {Dimension::rate, "TB/s", 1e12, false},
    {Dimension::rate, "GiB/s", 0x1p30, false},
    {Dimension::width, "B/cycle", 1},
    {Dimension::width, "B", 1, false},
    {Dimension::time, "ns", 1},
    {Dimension::time, "us", 1e3},
    {Dimension::time, "µs", 1e3, false},
    {Dimension::time, "μs", 1e3, false},
    {Dimension::time, "ms", 1e6},
    {Dimension::energy, "pJ", 1},
    {Dimension::energy, "nJ", 1e3, false},
    {Dimension::power, "mW", 1},
    {Dimension::power, "W", 1e3, false},
});

struct NumberAndUnit {
  double number;
  std::string unit;
};

NumberAndUnit split_number(std::string_view text) {
  std::string digits = boost::trim_copy(std::string(text));
  boost::replace_all(digits, "\u00A0", " ");
  std::erase(digits, '_');
  if (digits.starts_with('+')) digits.erase(0, 1);
  const bool is_hex = boost::istarts_with(digits, "0x");
  double number = 0;
  const char* end = digits.data() + digits.size();
  const auto [rest, error] = std::from_chars(digits.data() + (is_hex ? 2 : 0), end, number,
                                             is_hex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc{} || !std::isfinite(number)) throw InputError("'{}' is not a number", text);
  if (rest != end && *rest == ',') {
    throw InputError("'{}' has a comma: write decimals with a point, and thousands with no separator", text);
  }
  return {number, boost::trim_copy(std::string(rest, end))};
}

bool is_cycles(const std::string& unit) { return boost::iequals(unit, "cycles") || boost::iequals(unit, "cycle"); }

}  // namespace

std::string_view base_unit(Dimension dimension) { return std::ranges::find(kUnits, dimension, &Unit::dimension)->name; }

double parse_quantity(std::string_view text, Dimension dimension) {
  const auto [number, name] = split_number(text);
  // A bare number can only mean bytes where bytes are wanted; 90 could be nanoseconds or cycles.
  if (name.empty() && (dimension == Dimension::size || dimension == Dimension::width || number == 0)) return number;
  std::vector<std::string_view> allowed;
  for (const Unit& unit : kUnits) {
    if (unit.dimension != dimension) continue;
    if (boost::iequals(unit.name, name)) {
      if (!std::isfinite(number * unit.scale)) throw InputError("'{}' is too large", text);
      return number * unit.scale;
    }
    if (unit.name != "µs" && unit.name != "μs") allowed.push_back(unit.name);
  }
  if (dimension == Dimension::number) throw InputError("'{}' is not a plain number", text);
  throw InputError("'{}' needs one of the units {}", text, fmt::join(allowed, ", "));
}

Count parse_whole(std::string_view text, Dimension dimension) {
  const double value = parse_quantity(text, dimension);
  if (value < 0) throw InputError("'{}' is negative", text);
  if (value >= 0x1p53) throw InputError("'{}' is too large", text);
  if (value != std::floor(value)) throw InputError("'{}' is not a whole number", text);
  return static_cast<Count>(value);
}

Duration parse_duration(std::string_view text) {
  const auto [number, unit] = split_number(text);
  if (is_cycles(unit)) return {number, true};
  try {
    return {parse_quantity(text, Dimension::time), false};
  } catch (const InputError& error) {
    throw InputError("{}, cycles", error.what());
  }
}

std::string format_quantity(double value, Dimension dimension) {
  const Unit* best = nullptr;
  for (const Unit& unit : kUnits) {
    if (unit.dimension != dimension || !unit.is_printed) continue;
    const double scaled = value / unit.scale;
    if (best == nullptr || (scaled >= 1 && scaled == std::floor(scaled) && scaled * unit.scale == value)) best = &unit;
  }
  return best == nullptr || best->name.empty() ? fmt::format("{}", value)
                                               : fmt::format("{} {}", value / best->scale, best->name);
}

std::string format_duration(Duration duration) {
  return duration.in_cycles ? fmt::format("{} cycles", duration.value)
                            : format_quantity(duration.value, Dimension::time);
}

}  // namespace atlasim
