// What `msprof op` measured, under the names that the model's results have.
#pragma once

#include "testbenches/report/figures.h"

namespace atlasim {

/// The figures of the one kernel launch that was profiled in or under `folder`, or none if there is no
/// profile. After those that result.json also has comes each column's mean over the cores, as
/// `msprof.COLUMN`. Throws `InputError`.
Figures read_msprof(const std::filesystem::path& folder);

}  // namespace atlasim
