// Bytes that cost host memory only where they have been touched.
#pragma once

#include <cstddef>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

class SparseMemory {
 public:
  /// Where `address` is kept. Memory starts as zeros, and is contiguous within each aligned 64 KiB.
  std::byte* at(Address address) {
    const std::size_t index = address / kChunkBytes;
    if (index >= chunks_.size()) chunks_.resize(index + 1);
    if (chunks_[index].empty()) chunks_[index].resize(kChunkBytes);
    return &chunks_[index][address % kChunkBytes];
  }

 private:
  static constexpr Bytes kChunkBytes = 64 * kKiB;

  std::vector<std::vector<std::byte>> chunks_;
};

}  // namespace atlasim
