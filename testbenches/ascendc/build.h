// The compiled forms of one source. It is compiled once for each kind of core, as Huawei's compiler does.
#pragma once

#include <map>

#include "models/common/schema.h"
#include "models/core/core_config.h"
#include "testbenches/ascendc/include/atlasim_device.h"
#include "testbenches/ascendc/library.h"
#include "testbenches/ascendc/source.h"

namespace atlasim::ascendc {

class Build {
 public:
  std::string source_path;
  std::vector<std::string> defines;
  std::vector<std::string> include_paths;
  std::vector<std::string> headers;
  Count tiling_key = 0;

  /// Makes the paths absolute, checks them, and reads the source. Its code will see `host`.
  void resolve(const Schema& schema, const std::filesystem::path& folder, device::Host& host);

  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] std::filesystem::path source_folder() const { return std::filesystem::path(source_path).parent_path(); }
  /// The struct that the source, or a header, names as its tiling.
  [[nodiscard]] std::string registered_tiling() const;

  /// Sets what is compiled: the source, with C++ before it and after it.
  void surround(const std::string& before, bool with_host_code, const std::string& after);
  /// Compiles on first use. Throws `InputError`.
  const Library& library(CoreKind kind);
  /// Whether any code that has been compiled is handed a value from a tensor.
  [[nodiscard]] bool reads_values() const;
  [[nodiscard]] bool may_read_files() const;

 private:
  device::Host* host_ = nullptr;
  std::optional<Source> source_;
  std::string cpp_;
  std::map<CoreKind, Library> libraries_;
};

}  // namespace atlasim::ascendc
