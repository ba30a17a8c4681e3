// What the banks of one cache have done, together.
#pragma once

#include <numeric>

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
  std::array<BytesByServed, kTensorIds> read_bytes{};  ///< That cores read, by tensor.
  std::array<Bytes, kTensorIds> write_bytes{};
  Bytes write_hit_bytes = 0;  ///< Written to a line that was in its home already.
  Bytes writeback_bytes = 0;
  Count copies_invalidated = 0;
  Count atomics = 0;
  LookupCounters from_cores;
  LookupCounters from_far_half;

  /// These are over all tensors.
  [[nodiscard]] Bytes total_read(Served served) const {
    Bytes sum = 0;
    for (const BytesByServed& tensor : read_bytes) sum += tensor[static_cast<std::size_t>(served)];
    return sum;
  }
  [[nodiscard]] Bytes total_written() const { return std::reduce(write_bytes.begin(), write_bytes.end()); }
};

/// Lines in the cache now, copies included, by tensor.
using Occupancy = std::array<Count, kTensorIds>;

}  // namespace atlasim
