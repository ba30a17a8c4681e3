// Telling whether a stored result is still the one that a run would give.
#pragma once

#include "testbenches/input/experiment.h"

namespace atlasim {

/// A digest of the running program's own file.
std::string program_fingerprint();
/// A digest of every effective value, of the files that they name, and of the headers that those include.
std::string input_fingerprint(const Experiment& experiment, const std::string& config_yaml);

}  // namespace atlasim
