// A run against the peaks of its platform.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

/// For each path of the report's diagram that the run has: `bytes`, and `utilisation` where it has a peak of its own.
Json path_loads(Chip& chip, const Kernel& kernel, const Json& result);

/// The operations of the unit that did most, its peak, and L2's; null if nothing was computed.
Json roofline(Chip& chip, const Kernel& kernel, const Json& result);

}  // namespace atlasim
