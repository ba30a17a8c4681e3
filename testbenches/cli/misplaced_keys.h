// Keys that are spelt right but stand in the wrong place, for which the nearest known key would be no help.
#pragma once

#include "models/common/settings.h"

namespace atlasim {

/// Refuses `cores` for `workload.cores`, and `workload.l2.ways` for `l2.ways`.
void refuse_misplaced_overrides(const Settings& overrides);
/// Refuses a platform's parameter among a workload's own keys.
void refuse_misplaced_parameters(const Settings& workload);

}  // namespace atlasim
