// One of a workload's `arguments`.
#pragma once

#include "testbenches/ascendc/global_memory.h"

namespace atlasim::ascendc {

/// What the source says of its tiling.
struct TilingUse {
  std::string registered;  ///< The struct that the source itself names, if any.
  bool gets_tiling_data = false;
  Count cores = 0;  ///< For which the open parts of a TCubeTiling are chosen.
};

/// A constructor declares the keys under `key`. Then come, in order: `resolve`, `preamble` and `binding`, and `bind`.
class Argument {
 public:
  explicit Argument(std::string key) : key_(std::move(key)) {}
  Argument(const Argument&) = delete;  // The schema points into it.
  Argument& operator=(const Argument&) = delete;
  virtual ~Argument() = default;

  virtual void resolve(const Schema& /*schema*/, const std::filesystem::path& /*folder*/) {}
  /// C++ for before the source.
  [[nodiscard]] virtual std::string preamble(const TilingUse& /*use*/) const { return ""; }
  /// C++ for after it: what `AscendC::Sim::bind` takes for this argument.
  [[nodiscard]] virtual std::string binding(const TilingUse& /*use*/) const { return "AscendC::Sim::Plain{}"; }
  /// Checks the argument against its parameter, gives it any memory that it needs, and returns what is passed.
  virtual device::Argument bind(const Schema& schema, const device::Signature& parameter, GlobalMemory& memory) = 0;

 protected:
  void refuse_struct(const Schema& schema, const device::Signature& parameter) const {
    if (parameter.kind != device::Signature::Kind::structure) return;
    schema.refuse(key_, "the parameter is a struct: give it as {{tiling: {{field: value}}}}");
  }

  const std::string key_;
};

}  // namespace atlasim::ascendc
