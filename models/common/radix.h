// One digit of an address, in any base.
#pragma once

#include <bit>

#include "models/common/numbers.h"

namespace atlasim {

/// Divides by a count known only at run time, without the host's slow divider: by a shift, or else by a
/// multiplication (Granlund and Montgomery, PLDI 1994).
class Radix {
 public:
  explicit Radix(Count base = 1) : base_(base), shift_(static_cast<int>(std::bit_width(base)) - 1) {
    if (!std::has_single_bit(base)) {
      reciprocal_ = static_cast<Count>((__uint128_t{(Count{2} << shift_) - base} << 64) / base) + 1;
    }
  }

  [[nodiscard]] Count base() const { return base_; }
  [[nodiscard]] Count quotient(Count value) const {
    if (reciprocal_ == 0) return value >> shift_;
    const auto high = static_cast<Count>(__uint128_t{value} * reciprocal_ >> 64);
    return (high + ((value - high) >> 1)) >> shift_;
  }
  [[nodiscard]] Count remainder(Count value) const {
    return reciprocal_ == 0 ? value & (base_ - 1) : value - quotient(value) * base_;
  }

 private:
  Count base_;
  Count reciprocal_ = 0;
  int shift_;
};

}  // namespace atlasim
