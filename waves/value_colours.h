// The colours of named values.
#pragma once

#include <array>

#include "waves/wave.h"

namespace atlasim {

/// An X11 colour that white text can be read on. Value 0, which stands for rest, is black, so that gaps look like gaps.
inline std::string_view colour_of(const Wave& wave, std::size_t value) {
  constexpr std::array<std::string_view, 6> kPalette{"green4",  "RoyalBlue3", "DarkOrange3",
                                                     "purple3", "cyan4",      "DeepPink4"};
  if (value == 0) return "black";
  if (wave.kind == Probes::Kind::state) {
    const std::string& label = wave.labels[value];
    if (label.starts_with("wait")) return "firebrick4";
    if (label.starts_with("full")) return "DarkGoldenrod4";
  }
  return kPalette[(value - 1) % kPalette.size()];
}

}  // namespace atlasim
