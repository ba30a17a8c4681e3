// Element types, and arithmetic on raw elements.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "models/common/numbers.h"

namespace atlasim {

enum class DataType : std::uint8_t { fp16, bf16, fp32, int8, int16, int32 };
inline constexpr std::array<std::string_view, 6> kDataTypeNames{"fp16", "bf16", "fp32", "int8", "int16", "int32"};

constexpr Bytes size_of(DataType type) {
  constexpr std::array<Bytes, 6> kSizes{2, 2, 4, 1, 2, 4};
  return kSizes[static_cast<std::size_t>(type)];
}
constexpr bool is_integer(DataType type) { return type >= DataType::int8; }

/// Elements to and from doubles, which hold every value of every type exactly.
/// Reals round to the nearest even; integers wrap round.
void decode(DataType type, const std::byte* elements, std::span<double> values);
void encode(DataType type, std::span<const double> values, std::byte* elements);

/// c[m][n] += a[m][k] x b[k][n], all row-major and packed.
void multiply_add(std::span<double> c, std::span<const double> a, std::span<const double> b, Count k);

enum class Atomic : std::uint8_t { none, add, max, min };

/// `target[i] = operation(target[i], operand[i])` over `bytes` of elements.
void combine(Atomic operation, DataType type, std::byte* target, const std::byte* operand, Bytes bytes);

}  // namespace atlasim
