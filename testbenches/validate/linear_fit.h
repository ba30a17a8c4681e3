// The best parameters of a model that is taken to be linear in their logarithms.
#pragma once

#include <vector>

namespace atlasim {

/// One measured figure: its error in percent, and how much that grows with the logarithm of each parameter.
struct LinearError {
  double error = 0;
  double weight = 1;
  std::vector<double> slopes;

  [[nodiscard]] double after(const std::vector<double>& change) const;
};

/// The change in each logarithm that minimises the weighted sum of absolute errors, plus `stiffness`
/// times the squared distance from `priors`. The priors settle what the figures leave open.
std::vector<double> fit_linear(const std::vector<LinearError>& errors, const std::vector<double>& priors,
                               double stiffness);

}  // namespace atlasim
