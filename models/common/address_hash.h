// How upper address bits stir the choice of a bank or a channel.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "models/common/radix.h"

namespace atlasim {

enum class AddressHash : std::uint8_t { none, fold, mix };
inline constexpr std::array<std::string_view, 3> kAddressHashNames{"none", "fold", "mix"};

/// The lowest digit of a number, rotated by a hash of the digits above it. That is one-to-one for any
/// base, so nothing aliases.
class HashedDigit : public Radix {
 public:
  HashedDigit(Count base, AddressHash hash) : Radix(base), hash_(base == 1 ? AddressHash::none : hash) {
    const auto width = std::max<Count>(1, std::bit_width(base - 1));
    mask_ = low_bits(width);
    for (std::size_t i = 0; i < shifts_.size(); ++i) {
      shifts_[i] = static_cast<std::uint8_t>(std::min<Count>(width << i, 63));
    }
  }

  /// How far the digit is rotated when `upper` stands above it.
  [[nodiscard]] Count rotation(Count upper) const {
    if (hash_ == AddressHash::none) return 0;
    if (hash_ == AddressHash::mix) return random_at(0, upper) >> 32;
    // An XOR tree, as hardware builds it.
    for (const std::uint8_t shift : shifts_) upper ^= upper >> shift;
    return upper & mask_;
  }
  [[nodiscard]] Count of(Count number) const { return remainder(number + rotation(quotient(number))); }

 private:
  AddressHash hash_;
  std::array<std::uint8_t, 6> shifts_{};
  Count mask_;
};

}  // namespace atlasim
