// A result in a few lines that a kernel author can act on.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

std::string summary(const Json& result, const Experiment& experiment);

}  // namespace atlasim
