// Fitting platform parameters to cases, with a check for overfitting.
#pragma once

#include "testbenches/validate/cases.h"
#include "testbenches/validate/linear_fit.h"

namespace atlasim {

/// A fit file: the cases, the parameters with their priors, and groups of cases to leave out in turn.
class Fit {
 public:
  /// The parameters start from the cases' platforms with `overrides` applied. Throws `InputError`.
  Fit(const std::filesystem::path& path, const Settings& overrides);

  /// Measures how each figure responds to each parameter, moves to the best values, and returns a report.
  std::string round(const ProcessPool& pool);

 private:
  struct FreeParameter {
    std::string name;
    std::string unit;
    double value = 0;
    double prior = 0;
    std::vector<std::string> cases{"*"};  ///< The others are taken not to depend on it.

    [[nodiscard]] Setting setting(double number) const;
    [[nodiscard]] bool is_count() const { return unit.empty() && prior >= 1; }
    /// To as many digits as a preset should hold.
    [[nodiscard]] double rounded(double number) const;
  };
  struct Row {
    std::string case_name;
    bool is_headline;
    LinearError linear;
  };

  [[nodiscard]] Case with_values(Case each) const;
  [[nodiscard]] std::vector<Row> linearise(const ProcessPool& pool) const;
  [[nodiscard]] std::vector<double> solve(const std::vector<Row>& rows, const std::vector<std::string>& left_out) const;
  [[nodiscard]] std::string group_table(const std::vector<Row>& rows) const;

  std::vector<Case> cases_;
  std::deque<FreeParameter> parameters_;
  std::map<std::string, std::vector<std::string>> groups_;
};

}  // namespace atlasim
