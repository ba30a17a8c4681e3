// Requests for physical memory, with no core behind them.
#pragma once

#include <functional>
#include <optional>

#include "models/dram/dram_config.h"

namespace atlasim {

inline constexpr Bytes kMaxAccessBytes = kMiB;

struct Access {
  Address address = 0;
  Bytes bytes = 0;
  bool is_write = false;
  DramClock not_before = 0;  ///< From the start of the pass.
  bool operator==(const Access&) const = default;
};

/// Gives the accesses of one pass in order, and then nothing.
using AccessSource = std::function<std::optional<Access>()>;

}  // namespace atlasim
