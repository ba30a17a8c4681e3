#include "testbenches/ascendc/cpp_text.h"

#include <fmt/core.h>

#include <boost/algorithm/string.hpp>
#include <cmath>

namespace atlasim::ascendc {

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const bool is_special = letter == '"' || letter == '\\' || letter == '\n' || letter == '\r';
    quoted += is_special ? fmt::format("\\{:03o}", letter) : std::string(1, letter);
  }
  return quoted + '"';
}

bool is_identifier(std::string_view word) {
  return !word.empty() && boost::all(word, boost::is_alnum() || boost::is_any_of("_")) && !boost::is_digit()(word[0]);
}

std::string blame(const std::string& origin) {
  const std::size_t colon = origin.rfind(':');
  if (colon == std::string::npos) return fmt::format("\n#line 1 {}\n", literal(origin));
  return fmt::format("\n#line {} {}\n", origin.substr(colon + 1), literal(origin.substr(0, colon)));
}

std::optional<long double> number_in(const std::string& text) {
  if (boost::iequals(text, "true")) return 1;
  if (boost::iequals(text, "false")) return 0;
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

bool fits(long double number, Bytes bytes, bool is_signed) {
  const long double top = std::ldexp(1.0L, static_cast<int>(8 * bytes) - (is_signed ? 1 : 0));
  return number == std::floor(number) && number < top && number >= (is_signed ? -top : 0);
}

}  // namespace atlasim::ascendc
