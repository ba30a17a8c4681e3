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

/// Rotates `digit` by a hash of `upper`. It is one-to-one in `digit` for any base, so nothing aliases.
inline Count stir(AddressHash hash, const Radix& radix, Count digit, Count upper) {
  switch (hash) {
    case AddressHash::none: return digit;
    case AddressHash::fold: {
      // An XOR tree, as hardware builds it.
      const auto width = std::max<Count>(1, std::bit_width(radix.base() - 1));
      for (Count shift = width; shift < 40; shift *= 2) upper ^= upper >> shift;
      return radix.remainder(digit + (upper & low_bits(width)));
    }
    case AddressHash::mix: return radix.remainder(digit + (random_at(0, upper) >> 32));
  }
  return digit;
}

}  // namespace atlasim
