// Runs of the model, and profiles of real cards, side by side.
#pragma once

#include "testbenches/report/figures.h"

namespace atlasim {

class Comparison {
 public:
  /// Each folder is a run's, or one that `msprof op` wrote. The first is the baseline. Throws `InputError`.
  explicit Comparison(const std::vector<std::string>& folders);

  /// The inputs that differ, and the main results or all of them.
  [[nodiscard]] std::string text(bool shows_all) const;
  /// What report.html shows.
  [[nodiscard]] Json report() const;

 private:
  /// For each name, an array with a value or null for each run.
  void enter(Json& table, const Figures& figures) const;

  std::vector<std::string> names_;
  std::vector<bool> is_model_;
  Json inputs_ = Json::object();
  Json results_ = Json::object();
};

}  // namespace atlasim
