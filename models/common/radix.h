// One digit of an address, in any base.
#pragma once

#include <bit>

#include "models/common/numbers.h"

namespace atlasim {

/// Divides by a count known only at run time. Powers of two, the usual case, skip the divider.
class Radix {
 public:
  explicit Radix(Count base = 1) : base_(base), shift_(std::countr_zero(base)), is_binary_(std::has_single_bit(base)) {}

  [[nodiscard]] Count base() const { return base_; }
  [[nodiscard]] Count quotient(Count value) const { return is_binary_ ? value >> shift_ : value / base_; }
  [[nodiscard]] Count remainder(Count value) const { return is_binary_ ? value & (base_ - 1) : value % base_; }

 private:
  Count base_;
  int shift_;
  bool is_binary_;
};

}  // namespace atlasim
