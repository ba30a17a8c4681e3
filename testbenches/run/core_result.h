// The cores' part of a result.
#pragma once

#include "testbenches/run/activity.h"

namespace atlasim {

/// Of the AI Cores that were launched.
Activity core_activity(const Chip& chip);

}  // namespace atlasim
