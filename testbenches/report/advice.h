// What to try next, where the counters of a run point to something.
#pragma once

#include "models/common/numbers.h"
#include "testbenches/common/json.h"

namespace atlasim {

struct Advice {
  std::string text;
  std::string evidence;
  std::vector<std::string> settings;  ///< For `--set`, where the change is that simple.
};

/// After a warm-up pass, a tensor that seems to be used once is not.
std::vector<Advice> advise(const Json& result, Count dies = 1, Count warmup_passes = 0);

}  // namespace atlasim
