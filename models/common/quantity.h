// Numbers with units, to and from text.
#pragma once

#include <string>
#include <string_view>

#include "models/common/clock.h"

namespace atlasim {

enum class Dimension : std::uint8_t { number, size, frequency, rate, width, time, energy, power };

/// The unit in which a dimension's values are held.
std::string_view base_unit(Dimension dimension);

/// The value of "192 MiB", "1.8GHz" or "0x40" in the base unit. Throws `InputError` with what is allowed.
double parse_quantity(std::string_view text, Dimension dimension);
Count parse_whole(std::string_view text, Dimension dimension);
Duration parse_duration(std::string_view text);

/// Text that parses back to exactly `value`, in the handiest unit.
std::string format_quantity(double value, Dimension dimension);
std::string format_duration(Duration duration);

}  // namespace atlasim
