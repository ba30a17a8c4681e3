// The integer types and small arithmetic that every model shares.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

namespace atlasim {

using Count = std::uint64_t;
using Bytes = std::uint64_t;
using Address = std::uint64_t;
using Cycle = std::uint64_t;  ///< Cycles of the platform's clock.

inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();
inline constexpr Bytes kKiB = 1024;
inline constexpr Bytes kMiB = 1024 * kKiB;
inline constexpr Bytes kGiB = 1024 * kMiB;

constexpr Count ceil_div(Count value, Count divisor) { return (value + divisor - 1) / divisor; }
constexpr Count round_up(Count value, Count unit) { return ceil_div(value, unit) * unit; }
constexpr Count round_down(Count value, Count unit) { return value - value % unit; }

/// The lowest `count` bits set, for `count` from 0 to 64.
constexpr std::uint64_t low_bits(Count count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// `condition ? yes : no` with no branch, for a condition that the host cannot predict: a wrong guess costs as much
/// as a hundred instructions.
template <std::integral Number>
constexpr Number pick(bool condition, Number yes, std::type_identity_t<Number> no) {
  return static_cast<Number>(no ^ ((yes ^ no) & -static_cast<Number>(condition)));
}

/// `part` over `whole`, and 0 when there is no whole.
template <class Part, class Whole>
constexpr double ratio(Part part, Whole whole) {
  return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Output number `index` of the SplitMix64 generator: randomness with no state to keep.
constexpr std::uint64_t random_at(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = seed + (index + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/// A half-open range of indices.
struct Span {
  Count begin = 0;
  Count end = 0;
  [[nodiscard]] constexpr Count size() const { return end - begin; }
  bool operator==(const Span&) const = default;
};

/// Share number `index` when `total` things are dealt to `parts` as evenly as possible.
constexpr Span even_share(Count total, Count parts, Count index) {
  const auto edge = [&](Count i) { return i * (total / parts) + (i < total % parts ? i : total % parts); };
  return {edge(index), edge(index + 1)};
}

}  // namespace atlasim
