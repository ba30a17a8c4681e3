// The files that `msprof op` would have written for the run.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

/// Writes `folder`/msprof/*.csv, if the run used AI Cores.
class MsprofWriter : public Observer {
 public:
  explicit MsprofWriter(const std::filesystem::path& folder) : folder_(folder / "msprof") {}

  void begin(Chip& /*chip*/, const Experiment& experiment) override { experiment_ = &experiment; }
  void end(Chip& chip, const Json* result) override;

 private:
  std::filesystem::path folder_;
  const Experiment* experiment_ = nullptr;
};

}  // namespace atlasim
