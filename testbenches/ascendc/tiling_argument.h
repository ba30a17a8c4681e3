// An argument that is a struct, filled field by field.
#pragma once

#include "testbenches/ascendc/argument.h"

namespace atlasim::ascendc {

class TilingArgument final : public Argument {
 public:
  /// `fields` is what the user wrote under `key`.tiling.
  TilingArgument(Schema& schema, const std::string& key, Settings fields);

  void resolve(const Schema& schema, const std::filesystem::path& folder) override;
  /// Declares the struct, unless the source does.
  [[nodiscard]] std::string preamble(const TilingUse& use) const override;
  [[nodiscard]] std::string binding(const TilingUse& use) const override;
  device::Argument bind(const Schema& schema, const device::Signature& parameter, GlobalMemory& memory) override;

 private:
  [[nodiscard]] std::string members(const std::string& prefix) const;
  [[nodiscard]] std::string struct_name(const TilingUse& use) const;

  Settings fields_;
  std::string own_type_;
  std::string declared_type_;
};

}  // namespace atlasim::ascendc
