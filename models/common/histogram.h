// A distribution of latencies in bounded memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// Values below 512 are kept exactly, and larger ones to within 0.4%.
class Histogram {
 public:
  void add(Count value) {
    const Count shift = std::max<Count>(std::bit_width(value), kExactBits) - kExactBits;
    const Count bucket = (shift << (kExactBits - 1)) + (value >> shift);
    if (bucket >= buckets_.size()) grow(bucket + 1);
    ++buckets_[bucket];
    ++count_;
    sum_ += value;
    max_ = std::max(max_, value);
  }

  void merge(const Histogram& other) {
    buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
    for (std::size_t i = 0; i < other.buckets_.size(); ++i) buckets_[i] += other.buckets_[i];
    count_ += other.count_;
    sum_ += other.sum_;
    max_ = std::max(max_, other.max_);
  }

  [[nodiscard]] Count count() const { return count_; }
  [[nodiscard]] double mean() const { return ratio(sum_, count_); }
  [[nodiscard]] Count max() const { return max_; }

  /// The least value that `share` of all values do not exceed.
  [[nodiscard]] Count percentile(double share) const {
    const auto wanted = static_cast<Count>(std::ceil(share * static_cast<double>(count_)));
    Count seen = 0;
    for (Count bucket = 0; bucket < buckets_.size(); ++bucket) {
      seen += buckets_[bucket];
      if (seen < wanted) continue;
      const Count shift = std::max<Count>(bucket >> (kExactBits - 1), 1) - 1;
      return (bucket - (shift << (kExactBits - 1))) << shift;
    }
    return 0;
  }

 private:
  static constexpr Count kExactBits = 9;

  [[gnu::cold, gnu::noinline]] void grow(Count buckets) { buckets_.resize(buckets); }

  std::vector<Count> buckets_;
  Count count_ = 0;
  Count sum_ = 0;
  Count max_ = 0;
};

}  // namespace atlasim
