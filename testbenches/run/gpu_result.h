// The SMs' part of a result.
#pragma once

#include "testbenches/run/activity.h"

namespace atlasim {

/// Of the SMs that were launched.
Activity gpu_activity(const Chip& chip);

}  // namespace atlasim
