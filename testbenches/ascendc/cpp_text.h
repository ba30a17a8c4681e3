// Between what a workload says and C++.
#pragma once

#include <optional>
#include <string>

#include "models/common/numbers.h"

namespace atlasim::ascendc {

bool is_identifier(std::string_view word);

/// `text` as a C++ string literal.
std::string literal(std::string_view text);
/// A `#line` that makes the compiler blame a place in the workload.
std::string blame(const std::string& origin);

/// The value of a number, true or false. It is exact for every 64-bit integer.
std::optional<long double> number_in(const std::string& text);
/// Whether an integer type holds the number.
bool fits(long double number, Bytes bytes, bool is_signed);

}  // namespace atlasim::ascendc
