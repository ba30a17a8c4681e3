// The L2's part of a result.
#pragma once

#include "platforms/chip.h"
#include "testbenches/run/activity.h"

namespace atlasim {

/// These are over all dies, and 0 on a platform with no L2.
BytesByServed l2_reads(const Chip& chip);
BytesByServed l2_reads(const Chip& chip, TensorId tensor);
Bytes l2_writes(const Chip& chip);
Bytes l2_writes(const Chip& chip, TensorId tensor);

/// Of the reads that did not bypass the L2.
double hit_rate(const BytesByServed& bytes);

/// The `l2` object of result.json. It adds the L2's resources to `utilisation`.
Json l2_result(const Chip& chip, Cycle elapsed, Json& utilisation);

}  // namespace atlasim
