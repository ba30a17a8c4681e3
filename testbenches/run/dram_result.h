// The `dram` object of result.json.
#pragma once

#include "platforms/chip.h"
#include "testbenches/common/json.h"

namespace atlasim {

/// Sums the dies that moved bytes over `elapsed` cycles from the chip's epoch. Where writes that were
/// answered early reach the device after that, the shares count the time until they have.
Json dram_result(const Chip& chip, Cycle elapsed);

}  // namespace atlasim
