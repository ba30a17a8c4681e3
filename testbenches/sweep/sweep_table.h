// The results of a sweep as one table, and its best rows.
#pragma once

#include "testbenches/report/figures.h"
#include "testbenches/sweep/sweep_runner.h"

namespace atlasim {

/// A row for each point: its axes, `status`, `reason`, its results, and its `folder`.
class SweepTable {
 public:
  SweepTable(const Sweep& sweep, const std::vector<PointOutcome>& outcomes, const std::filesystem::path& out);

  [[nodiscard]] std::string csv() const;
  /// The best points, and the Pareto front for two goals. Throws `InputError` for a goal that is no column.
  [[nodiscard]] std::string summary() const;
  /// What report.html shows.
  [[nodiscard]] Json report() const;

 private:
  using Rows = std::vector<std::size_t>;

  std::size_t column(const std::string& name);
  [[nodiscard]] std::size_t column_of(const Goal& goal) const;
  /// The rows of each workload that have a figure for every goal, best first.
  [[nodiscard]] std::vector<Rows> rankings() const;
  /// Less is better.
  [[nodiscard]] std::optional<double> cost(std::size_t row, const Goal& goal) const;
  [[nodiscard]] Rows pareto_front(const Rows& ranking) const;
  [[nodiscard]] std::string describe(const Rows& rows) const;

  const Sweep& sweep_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t, IgnoringCase> columns_;
  std::vector<Json> rows_;
};

}  // namespace atlasim
