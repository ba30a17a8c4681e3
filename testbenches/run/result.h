// From a chip's counters to result.json.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

Json make_result(const Chip& chip, const Experiment& experiment);

}  // namespace atlasim
