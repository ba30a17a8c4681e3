// Calls on the Matmul class, in the terms of the built-in matmul.
#pragma once

#include "testbenches/ascendc/elements.h"
#include "testbenches/kernels/matmul/plan.h"

namespace atlasim::ascendc {

/// The plan for a job, with the parts of its tiling that are 0 still to be chosen.
MatmulPlan plan_of(const device::MatmulJob& job);

/// Chooses those parts, for one rectangle on each of `cores` cores.
void complete_tiling(device::MatmulJob& job, const CoreConfig& core, Count cores);

}  // namespace atlasim::ascendc
