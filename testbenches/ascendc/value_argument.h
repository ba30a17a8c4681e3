// An argument that is a number, or a null pointer.
#pragma once

#include "testbenches/ascendc/argument.h"

namespace atlasim::ascendc {

class ValueArgument final : public Argument {
 public:
  ValueArgument(Schema& schema, const std::string& key);
  /// An item of a list that holds nothing but values, and is declared as a whole.
  ValueArgument(const std::string& key, std::string value) : Argument(key), value_(std::move(value)) {}

  device::Argument bind(const Schema& schema, const device::Signature& parameter, GlobalMemory& memory) override;

 private:
  std::string value_;
};

}  // namespace atlasim::ascendc
