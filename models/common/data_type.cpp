#include "models/common/data_type.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace atlasim {
namespace {

template <class Stored, class Convert>
void decode_as(const std::byte* elements, std::span<double> values, Convert convert) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored stored{};
    std::memcpy(&stored, elements + i * sizeof stored, sizeof stored);
    values[i] = convert(stored);
  }
}

template <class Stored, class Convert>
void encode_as(std::span<const double> values, std::byte* elements, Convert convert) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto stored = static_cast<Stored>(convert(values[i]));
    std::memcpy(elements + i * sizeof stored, &stored, sizeof stored);
  }
}

float from_bf16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

std::uint32_t to_bf16(double value) {
  if (std::isnan(value)) return 0x7FC0;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

// Scaling by 2^112 moves an fp16 exponent to where a float keeps it, subnormals included.
float from_fp16(std::uint16_t bits) {
  const std::uint32_t shifted = (bits & 0x7FFFU) << 13;
  const float magnitude =
      (bits & 0x7C00) == 0x7C00 ? std::bit_cast<float>(shifted | 0x7F800000) : std::bit_cast<float>(shifted) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint64_t to_fp16(double value) {
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::abs(value);
  if (std::isnan(value)) return 0x7E00;
  if (magnitude >= 65520) return sign | 0x7C00;
  if (magnitude < 0x1p-14) return sign | static_cast<std::uint64_t>(std::lrint(magnitude * 0x1p24));
  const auto bits = std::bit_cast<std::uint64_t>(magnitude * 0x1p-1008);
  return sign | (bits + low_bits(41) + (bits >> 42 & 1)) >> 42;
}

}  // namespace

void decode(DataType type, const std::byte* elements, std::span<double> values) {
  const auto same = [](auto stored) { return static_cast<double>(stored); };
  switch (type) {
    case DataType::fp16: return decode_as<std::uint16_t>(elements, values, from_fp16);
    case DataType::bf16: return decode_as<std::uint16_t>(elements, values, from_bf16);
    case DataType::fp32: return decode_as<float>(elements, values, same);
    case DataType::int8: return decode_as<std::int8_t>(elements, values, same);
    case DataType::int16: return decode_as<std::int16_t>(elements, values, same);
    case DataType::int32: return decode_as<std::int32_t>(elements, values, same);
  }
}

void encode(DataType type, std::span<const double> values, std::byte* elements) {
  const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
  switch (type) {
    case DataType::fp16: return encode_as<std::uint16_t>(values, elements, to_fp16);
    case DataType::bf16: return encode_as<std::uint16_t>(values, elements, to_bf16);
    case DataType::fp32: return encode_as<float>(values, elements, [](double value) { return value; });
    case DataType::int8: return encode_as<std::int8_t>(values, elements, whole);
    case DataType::int16: return encode_as<std::int16_t>(values, elements, whole);
    case DataType::int32: return encode_as<std::int32_t>(values, elements, whole);
  }
}

void multiply_add(std::span<double> c, std::span<const double> a, std::span<const double> b, Count k) {
  const Count n = b.size() / k;
  for (Count i = 0; i < a.size(); ++i) {
    double* sums = &c[i / k * n];
    const double* row = &b[i % k * n];
    const double factor = a[i];
    for (Count j = 0; j < n; ++j) sums[j] += factor * row[j];
  }
}

void combine(Atomic operation, DataType type, std::byte* target, const std::byte* operand, Bytes bytes) {
  std::array<double, 128> left{};
  std::array<double, 128> right{};
  const Bytes batch = left.size() * size_of(type);
  for (Bytes offset = 0; offset < bytes; offset += batch) {
    const std::size_t count = std::min(batch, bytes - offset) / size_of(type);
    decode(type, target + offset, {left.data(), count});
    decode(type, operand + offset, {right.data(), count});
    for (std::size_t i = 0; i < count; ++i) {
      left[i] = operation == Atomic::max   ? std::max(left[i], right[i])
                : operation == Atomic::min ? std::min(left[i], right[i])
                                           : left[i] + right[i];
    }
    encode(type, {left.data(), count}, target + offset);
  }
}

}  // namespace atlasim
