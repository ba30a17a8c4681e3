// The choice of a victim within a set.
#pragma once

#include "models/common/numbers.h"
#include "models/common/registry.h"

namespace atlasim {

/// One object serves all the sets of one bank. Its constructor takes the counts of sets and of ways.
class ReplacementPolicy {
 public:
  virtual ~ReplacementPolicy() = default;

  /// A new line has been placed in `way`.
  virtual void inserted(Count set, Count way) = 0;
  /// The line in `way` has been used again.
  virtual void used(Count set, Count way) = 0;
  /// One of the ways whose bits are set in `candidates`, of which there is at least one.
  virtual Count victim(Count set, std::uint64_t candidates) = 0;
  /// `set` will be used soon. For speed only: a policy may prefetch its state.
  virtual void expect(Count /*set*/) {}
};

/// The values of `l2.replacement`.
using ReplacementPolicies = Registry<ReplacementPolicy, Count, Count>;

}  // namespace atlasim
