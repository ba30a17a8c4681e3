// What to try next, where the counters of a run point to something.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

struct Advice {
  std::string text;
  std::string evidence;
  std::vector<std::string> settings;  ///< For `--set`, where the change is that simple.
};

/// `is_warm`: passes ran before the measured ones, so a tensor that seems to be read once is not.
std::vector<Advice> advise(const Json& result, bool is_warm);

}  // namespace atlasim
