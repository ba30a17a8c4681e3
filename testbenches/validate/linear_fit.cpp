#include "testbenches/validate/linear_fit.h"

#include <cmath>
#include <numeric>

namespace atlasim {

double LinearError::after(const std::vector<double>& change) const {
  return std::inner_product(slopes.begin(), slopes.end(), change.begin(), error);
}

std::vector<double> fit_linear(const std::vector<LinearError>& errors, const std::vector<double>& priors,
                               double stiffness) {
  constexpr int kSweeps = 500;
  constexpr double kNoise = 2;  // Errors below this count quadratically, so that noise is not chased.
  std::vector<double> change(priors.size());
  // Iteratively reweighted least squares, one parameter at a time.
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t i = 0; i < change.size(); ++i) {
      double gradient = 2 * stiffness * (change[i] - priors[i]);
      double curvature = 2 * stiffness;
      for (const LinearError& each : errors) {
        const double error = each.after(change);
        const double weight = each.weight / std::max(kNoise, std::abs(error));
        gradient += weight * error * each.slopes[i];
        curvature += weight * each.slopes[i] * each.slopes[i];
      }
      change[i] -= gradient / curvature;
    }
  }
  return change;
}

}  // namespace atlasim
