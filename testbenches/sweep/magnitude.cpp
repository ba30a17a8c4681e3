#include "testbenches/sweep/magnitude.h"

#include "models/common/errors.h"

namespace atlasim {

std::optional<Magnitude> Magnitude::parse(const std::string& text) {
  for (const Dimension dimension : {Dimension::number, Dimension::size, Dimension::frequency, Dimension::rate,
                                    Dimension::width, Dimension::energy, Dimension::power}) {
    try {
      return Magnitude{parse_quantity(text, dimension), dimension};
    } catch (const InputError&) {
      continue;
    }
  }
  try {
    const Duration duration = parse_duration(text);
    return Magnitude{duration.value, duration.in_cycles ? std::nullopt : std::optional(Dimension::time)};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string Magnitude::format(double other) const {
  return dimension ? format_quantity(other, *dimension) : format_duration({other, true});
}

}  // namespace atlasim
