#include "testbenches/ascendc/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace atlasim::ascendc {
namespace {

// NumPy has no bf16, and saves that of ml_dtypes as two opaque bytes.
constexpr std::array<TypeFacts, kTypeNames.size()> kTypeFacts{{{2, "half", "DT_FLOAT16", "f2", 4e-3},
                                                               {2, "bfloat16_t", "DT_BF16", "V2", 3e-2},
                                                               {4, "float", "DT_FLOAT", "f4", 1e-4},
                                                               {1, "int8_t", "DT_INT8", "i1", 0},
                                                               {2, "int16_t", "DT_INT16", "i2", 0},
                                                               {4, "int32_t", "DT_INT32", "i4", 0},
                                                               {1, "uint8_t", "DT_UINT8", "u1", 0},
                                                               {2, "uint16_t", "DT_UINT16", "u2", 0},
                                                               {4, "uint32_t", "DT_UINT32", "u4", 0},
                                                               {8, "int64_t", "DT_INT64", "i8", 0},
                                                               {8, "uint64_t", "DT_UINT64", "u8", 0},
                                                               {1, "bool", "DT_BOOL", "b1", 0}}};

}  // namespace

const TypeFacts& facts(Type type) { return kTypeFacts[static_cast<std::size_t>(type)]; }

std::optional<DataType> modelled(Type type) {
  return type <= Type::int32 ? std::optional(static_cast<DataType>(type)) : std::nullopt;
}

double value_at(Type type, const char* element) {
  double value = 0;
  if (const auto own = modelled(type)) {
    decode(*own, reinterpret_cast<const std::byte*>(element), {&value, 1});
    return value;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, element, facts(type).bytes);
  return type == Type::int64 ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
}

void set_values(Type type, std::span<const double> values, char* elements) {
  if (const auto own = modelled(type)) return encode(*own, values, reinterpret_cast<std::byte*>(elements));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto bits = static_cast<std::int64_t>(values[i]);
    std::memcpy(elements + i * facts(type).bytes, &bits, facts(type).bytes);
  }
}

bool is_close(Type type, const char* found, const char* wanted, double tolerance) {
  if (std::memcmp(found, wanted, facts(type).bytes) == 0) return true;
  const double ours = value_at(type, found);
  const double theirs = value_at(type, wanted);
  if (!std::isfinite(theirs)) return std::isnan(ours) && std::isnan(theirs);
  return tolerance > 0 && std::abs(ours - theirs) <= tolerance * std::max(1.0, std::abs(theirs));
}

}  // namespace atlasim::ascendc
