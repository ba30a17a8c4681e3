// What the banks of one cache have done, together.
#pragma once

#include "models/common/transaction.h"

namespace atlasim {

/// Sector lookups as Nsight Compute counts them: one in each half that a request visits, writes
/// included and always hits, and a fill that is under way a hit too.
struct LookupCounters {
  Count reads = 0;
  Count read_hits = 0;
  Count writes = 0;
};

struct CacheCounters {
  /// Bytes that cores read, by tensor and by `Served`.
  std::array<std::array<Bytes, kServedNames.size()>, kTensorIds> read_bytes{};
  std::array<Bytes, kTensorIds> write_bytes{};
  Bytes write_hit_bytes = 0;  ///< Written to a line that was in its home already.
  Bytes writeback_bytes = 0;
  Count copies_invalidated = 0;
  Count atomics = 0;
  LookupCounters from_cores;
  LookupCounters from_far_half;
};

/// Lines in the cache now, copies included, by tensor.
using Occupancy = std::array<Count, kTensorIds>;

}  // namespace atlasim
