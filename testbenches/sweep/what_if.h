// The same run with each main resource in turn made faster or larger.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

class WhatIf {
 public:
  /// Runs every change that applies to the platform, in processes of their own: call it before elaborating.
  /// The folder `scratch` takes the files that kernels write, and is removed.
  WhatIf(const ExperimentInput& input, const Experiment& baseline, const std::filesystem::path& scratch);

  /// For each change `resource`, `settings`, `time_us`, `saved` (a share) and `reason`; the best first.
  [[nodiscard]] Json ranking(const Json& baseline_result) const;
  [[nodiscard]] std::string text(const Json& baseline_result) const;
  [[nodiscard]] std::string csv(const Json& baseline_result) const;

 private:
  struct Trial {
    std::string resource;
    Settings settings;
    std::optional<double> time_us;
    std::string reason;  ///< Why there is no time.
  };

  std::vector<Trial> trials_;
};

}  // namespace atlasim
