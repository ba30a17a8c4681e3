// Measurements on silicon, each with the workload that reproduces it.
#pragma once

#include "testbenches/common/process_pool.h"
#include "testbenches/input/experiment.h"
#include "testbenches/report/figures.h"

namespace atlasim {

struct Figure {
  std::string key;
  double silicon = 0;
  double model = 0;
  std::string origin;

  /// Rates and shares are judged in points, and all else in percent.
  [[nodiscard]] bool is_share() const { return atlasim::is_share(key); }
  [[nodiscard]] double error() const { return 100 * (is_share() ? model - silicon : model / silicon - 1); }
};

struct Case {
  std::string name;
  ExperimentInput input;
  std::vector<Figure> figures;  ///< The first is the headline.
};

/// Reads case files and checks every workload, with `overrides` applied. Throws `InputError`.
std::vector<Case> read_cases(const std::vector<std::string>& files, const Settings& overrides);

/// Whether `name` matches one of the shell patterns.
bool matches_any(const std::string& name, const std::vector<std::string>& patterns);

/// Simulates the cases in parallel, and fills in the model's figures.
void run_cases(std::vector<Case>& cases, const ProcessPool& pool);

}  // namespace atlasim
