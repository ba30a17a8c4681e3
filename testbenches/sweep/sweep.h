// A sweep file: which points there are, and what each one runs.
#pragma once

#include "testbenches/input/experiment.h"
#include "testbenches/sweep/axis.h"

namespace atlasim {

/// A column of the table, result or axis, that should be small or large.
struct Goal {
  std::string key;
  bool is_maximised = false;
  std::string origin;

  /// "time_us", "time_us:min" or "l2.read_hit_rate:max".
  static Goal parse(const std::string& text, const std::string& origin);
};

class Sweep {
 public:
  /// Throws `InputError`. Whether each point is valid is found only when it runs.
  explicit Sweep(const std::filesystem::path& path);

  std::string title;
  std::vector<Goal> goals;

  [[nodiscard]] Count size() const { return cells_.size(); }
  [[nodiscard]] const std::vector<SweepAxis>& axes() const { return axes_; }
  /// Axes that move together have the same dimension of the grid.
  [[nodiscard]] std::size_t dimension_of(std::size_t axis) const { return dimensions_[axis]; }
  [[nodiscard]] const SweepAxis::Value& value(Count point, std::size_t axis) const;
  [[nodiscard]] ExperimentInput input(Count point) const;
  /// Follows from the point's values alone, so it stays when other points are added or removed.
  [[nodiscard]] std::string folder_name(Count point) const;

 private:
  void add_dimension(std::vector<SweepAxis> together, const std::string& origin);
  void load_workloads(const YamlFile& file, const YAML::Node& node);
  void choose_cells(Count samples, Count seed, const std::string& origin);

  std::filesystem::path folder_;
  std::map<std::string, ExperimentInput> workloads_;

  Settings fixed_;
  std::vector<SweepAxis> axes_;
  std::vector<std::size_t> dimensions_;  ///< Of each axis.
  std::vector<Count> lengths_;           ///< Of each dimension. The last moves fastest.
  std::vector<Count> cells_;             ///< Of the grid, for each point.
};

}  // namespace atlasim
