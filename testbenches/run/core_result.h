// The cores' part of a result.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

/// What drove the memory system, whatever it was.
struct Activity {
  Cycle elapsed = 0;
  Bytes read_bytes = 0;
  Bytes write_bytes = 0;
  Json figures = Json::object();      ///< Top-level keys of the result.
  Json utilisation = Json::object();  ///< By dotted name.
};

/// Of the AI Cores that were launched.
Activity core_activity(const Chip& chip);

}  // namespace atlasim
