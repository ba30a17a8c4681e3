// The device as a source sees it, and the next launch on it.
#pragma once

#include "testbenches/ascendc/build.h"
#include "testbenches/ascendc/grid.h"
#include "testbenches/ascendc/host_program.h"

namespace atlasim::ascendc {

class Launcher {
 public:
  Launcher(const PlatformConfig& platform, Count dies);

  GlobalMemory memory;
  HostProgram host;

  HostProgram::Request request{};
  Cores cores{};
  std::map<CoreKind, void*> kernels;  ///< The request's kernel, as compiled for each of `kinds()`.

  [[nodiscard]] std::vector<CoreKind> kinds() const;
  /// The blocks that the chip can run at once.
  [[nodiscard]] Count groups() const;

  void start(Chip& chip, Build& build, bool has_data);
  /// After a launch: names the tensors that it read though nothing had filled them, if it could tell.
  void warn_of_blanks();

 private:
  char* workspace_;
  std::optional<Grid> grid_;
};

}  // namespace atlasim::ascendc
