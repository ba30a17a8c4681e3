// The file that `atlasim run` is given.
#pragma once

#include "testbenches/input/experiment.h"

namespace atlasim {

/// If it is another of the files that users have at hand, the refusal says what to do with that.
ExperimentInput read_workload(const std::filesystem::path& path);

}  // namespace atlasim
