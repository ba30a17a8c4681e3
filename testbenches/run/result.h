// From a chip's counters to result.json.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

Json make_result(const Chip& chip, const Experiment& experiment);

/// The figure under a dotted key such as `pipes.mte2.busy_us`, if there is one.
std::optional<double> figure_at(const Json& result, const std::string& key);

}  // namespace atlasim
