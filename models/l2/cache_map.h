// Which half, bank and set an address belongs to.
#pragma once

#include <numeric>

#include "models/l2/cache_config.h"

namespace atlasim {

class CacheMap {
 public:
  explicit CacheMap(const CacheConfig& config)
      : is_split_(config.halves == 2),
        home_shift_(std::countr_zero(config.home_unit)),
        unit_shift_(std::countr_zero(config.bank_unit)),
        line_shift_(std::countr_zero(config.line_size)),
        groups_(std::gcd(config.banks / config.halves, config.bank_groups), config.bank_hash),
        banks_(config.banks / config.halves / groups_.base(), config.bank_hash) {}

  [[nodiscard]] Count banks_per_half() const { return banks_.base() * groups_.base(); }

  [[nodiscard]] Count line_of(Address address) const { return address >> line_shift_; }
  [[nodiscard]] Address start_of(Count line) const { return line << line_shift_; }

  /// Of each two neighbouring units, a hash gives one to each half.
  [[nodiscard]] Count home(Address address) const {
    const Count unit = address >> home_shift_;
    return is_split_ ? (unit ^ random_at(1, unit >> 1) >> 63) & 1 : 0;
  }

  /// The bank within a half: a line and its copy lie in twin banks.
  [[nodiscard]] Count bank(Address address) const {
    const Count unit = within_half(address) >> unit_shift_;
    return banks_.of(unit) * groups_.base() + groups_.of(banks_.quotient(unit));
  }

  /// Counts the lines of one bank in address order; modulo the bank's sets, it is the set.
  [[nodiscard]] Count index_in_bank(Address address) const {
    const Count unit = groups_.quotient(banks_.quotient(within_half(address) >> unit_shift_));
    return (unit << unit_shift_ | (address & ((Count{1} << unit_shift_) - 1))) >> line_shift_;
  }

 private:
  [[nodiscard]] Address within_half(Address address) const {
    return is_split_ ? address >> (home_shift_ + 1) << home_shift_ | (address & ((Count{1} << home_shift_) - 1))
                     : address;
  }

  bool is_split_;
  int home_shift_;
  int unit_shift_;
  int line_shift_;
  HashedDigit groups_;
  HashedDigit banks_;  ///< Within a group.
};

}  // namespace atlasim
