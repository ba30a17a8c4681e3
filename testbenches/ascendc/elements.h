// The element types of a kernel's tensors.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "models/common/data_type.h"
#include "testbenches/ascendc/include/atlasim_device.h"

namespace atlasim::ascendc {

using device::Type;

inline constexpr std::array<std::string_view, 12> kTypeNames{"fp16",  "bf16",   "fp32",   "int8",  "int16",  "int32",
                                                             "uint8", "uint16", "uint32", "int64", "uint64", "bool"};

constexpr std::string_view type_name(Type type) { return kTypeNames[static_cast<std::size_t>(type)]; }

struct TypeFacts {
  Bytes bytes;
  std::string_view in_cpp;
  std::string_view in_graph;  ///< The name that `ORIG_DTYPE_` macros have.
  std::string_view in_numpy;
  double tolerance;  ///< Relative: a few units in the last place of a long sum.
};
const TypeFacts& facts(Type type);
/// The simulator's own name for a type, if it has one.
std::optional<DataType> modelled(Type type);

double value_at(Type type, const char* element);
void set_values(Type type, std::span<const double> values, char* elements);
/// Whether two elements are equal within `tolerance`, taken as relative to `wanted` and at least to 1.
bool is_close(Type type, const char* found, const char* wanted, double tolerance);

}  // namespace atlasim::ascendc
