#include "testbenches/ascendc/value_argument.h"

#include "testbenches/ascendc/cpp_text.h"

namespace atlasim::ascendc {

ValueArgument::ValueArgument(Schema& schema, const std::string& key) : Argument(key) {
  schema.text(key_, value_, "a number, true, false or nullptr, converted to the parameter's type").required();
}

device::Argument ValueArgument::bind(const Schema& schema, const device::Signature& parameter,
                                     GlobalMemory& /*memory*/) {
  using enum device::Signature::Kind;
  refuse_struct(schema, parameter);
  if (parameter.kind == pointer) {
    if (value_ != "0" && value_ != "nullptr") {
      schema.refuse(key_, "the parameter is a pointer: give a tensor, a tiling or nullptr");
    }
    return {};
  }
  const auto number = number_in(value_);
  if (!number) schema.refuse(key_, "'{}' is not a number", value_);
  const long double value = number.value_or(0);
  if (parameter.kind == real) return {.real = static_cast<double>(value)};
  if (!fits(value, parameter.bytes, parameter.kind == integer)) {
    schema.refuse(key_, "{} does not fit the parameter, {} integer of {} bits", value_,
                  parameter.kind == integer ? "a signed" : "an unsigned", 8 * parameter.bytes);
  }
  return {.integer = value < 0 ? static_cast<std::int64_t>(value)
                               : static_cast<std::int64_t>(static_cast<std::uint64_t>(value))};
}

}  // namespace atlasim::ascendc
