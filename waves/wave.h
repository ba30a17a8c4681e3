// One recorded signal or gauge, and how its values read.
#pragma once

#include <optional>

#include "models/common/clock.h"
#include "models/common/probes.h"

namespace atlasim {

struct Wave {
  /// `tensors` names the tensors, from id 1.
  Wave(const Probes::SignalProbe& probe, std::span<const std::string> tensors);
  /// A plot. Its name ends in its unit: bytes become `gb_per_s` or `mib`, and cycles a `share`.
  Wave(const Probes::Gauge& gauge, std::span<const std::string> tensors, Clock clock);

  /// Its bits in the dump, and 0 for a real number.
  [[nodiscard]] unsigned width() const;

  std::string name;
  std::optional<Probes::Kind> kind;  ///< None for a plot.
  std::vector<std::string> labels;   ///< The names of its values, if they have any: one word each.
  double scale = 1;                  ///< To the plot's unit, from a gauge's level or its rate per cycle.
  bool is_in_overview = true;
  bool was_picked = false;  ///< By the user, who then wants to see it at once.
  std::uint64_t peak = 0;   ///< Its largest value so far; for a plot, the bits of a `double`.
};

}  // namespace atlasim
