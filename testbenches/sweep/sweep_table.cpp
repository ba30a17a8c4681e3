#include "testbenches/sweep/sweep_table.h"

#include <fmt/format.h>

#include <numeric>

#include "testbenches/common/text_table.h"
#include "testbenches/sweep/magnitude.h"

namespace atlasim {
namespace {

constexpr std::size_t kBestPointsShown = 5;

/// A table with the ten axes of a tiling should still fit a screen.
std::string short_heading(std::string name) {
  for (const std::string_view prefix : {"workload.", "tiling."}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name;
}

}  // namespace

SweepTable::SweepTable(const Sweep& sweep, const std::vector<PointOutcome>& outcomes, const std::filesystem::path& out)
    : sweep_(sweep), rows_(sweep.size(), Json::array()) {
  for (const SweepAxis& axis : sweep.axes()) column(axis.key);
  for (const char* name : {"status", "reason", "time_us", "bottleneck"}) column(name);
  for (Count point = 0; point < sweep.size(); ++point) {
    Json& row = rows_[point];
    for (std::size_t axis = 0; axis < sweep.axes().size(); ++axis) row[axis] = sweep.value(point, axis).label;
    row[column("status")] = outcomes[point].status;
    row[column("reason")] = outcomes[point].reason;
    if (!outcomes[point].is_ok()) continue;
    for (auto& [name, value] : figures_of(read_result(out / point_folder(sweep, point)))) {
      // A result that has an axis's name keeps a column of its own.
      const std::size_t index = column(name);
      row[index < sweep.axes().size() ? column("result." + name) : index] = std::move(value);
    }
  }
  const std::size_t folder = column("folder");
  for (Count point = 0; point < sweep.size(); ++point) {
    rows_[point][folder] = outcomes[point].status == "refused" ? "" : point_folder(sweep, point).string();
  }
}

std::size_t SweepTable::column(const std::string& name) {
  const auto [entry, is_new] = columns_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return entry->second;
}

std::string SweepTable::csv() const {
  std::string text = csv_line(names_);
  for (const Json& row : rows_) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), exact_text);
    text += csv_line(cells);
  }
  return text;
}

std::size_t SweepTable::column_of(const Goal& goal) const {
  const auto found = columns_.find(goal.key);
  if (found == columns_.end()) {
    throw InputError("{}: {} is not a column of the table. The points are kept: give the command again with one of {}",
                     goal.origin, goal.key, fmt::join(names_, ", "));
  }
  return found->second;
}

std::optional<double> SweepTable::cost(std::size_t row, const Goal& goal) const {
  const Json& cell = rows_[row][column_of(goal)];
  const double sign = goal.is_maximised ? -1 : 1;
  if (cell.is_number()) return sign * cell.get<double>();
  const std::optional<Magnitude> magnitude = Magnitude::parse(exact_text(cell));
  return magnitude ? std::optional(sign * magnitude->value) : std::nullopt;
}

std::vector<SweepTable::Rows> SweepTable::rankings() const {
  std::vector<std::vector<std::pair<std::vector<double>, std::size_t>>> groups;
  Json workload;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row][columns_.at("status")] != "ok") continue;
    std::vector<double> costs;
    for (const Goal& goal : sweep_.goals) {
      if (const std::optional<double> value = cost(row, goal)) costs.push_back(*value);
    }
    if (costs.size() < sweep_.goals.size()) continue;
    if (groups.empty() || (names_[0] == "workload" && rows_[row][0] != workload)) groups.emplace_back();
    workload = rows_[row][0];
    groups.back().emplace_back(costs, row);
  }
  std::vector<Rows> rankings;
  for (auto& group : groups) {
    std::ranges::sort(group);
    Rows& ranking = rankings.emplace_back();
    for (const auto& [costs, row] : group) ranking.push_back(row);
  }
  return rankings;
}

SweepTable::Rows SweepTable::pareto_front(const Rows& ranking) const {
  const Goal& second = sweep_.goals.back();
  Rows front;
  for (const std::size_t row : ranking) {
    const auto ties = [&](const Goal& goal) { return cost(row, goal) == cost(front.back(), goal); };
    if (front.empty() || cost(row, second) < cost(front.back(), second) || std::ranges::all_of(sweep_.goals, ties)) {
      front.push_back(row);
    }
  }
  return front;
}

std::string SweepTable::describe(const Rows& rows) const {
  std::vector<std::size_t> shown(sweep_.axes().size());
  std::iota(shown.begin(), shown.end(), 0);
  for (const Goal& goal : sweep_.goals) {
    if (column_of(goal) >= sweep_.axes().size()) shown.push_back(column_of(goal));
  }
  shown.push_back(columns_.at("bottleneck"));
  TextRows lines(rows.size() + 1);
  for (const std::size_t index : shown) {
    lines[0].push_back(short_heading(names_[index]));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i + 1].push_back(short_text(names_[index], rows_[rows[i]][index]));
    }
  }
  return aligned(lines);
}

std::string SweepTable::summary() const {
  const auto wish = [](const Goal& goal) { return (goal.is_maximised ? "most " : "least ") + goal.key; };
  std::string text;
  for (Rows& ranking : rankings()) {
    const Rows front = pareto_front(ranking);
    ranking.resize(std::min(ranking.size(), kBestPointsShown));
    text += fmt::format("\nBest points, by {}:\n{}", wish(sweep_.goals.front()), describe(ranking));
    if (sweep_.goals.size() == 2) {
      text += fmt::format("\nPareto front of {} and {}:\n{}", wish(sweep_.goals[0]), wish(sweep_.goals[1]),
                          describe(front));
    }
  }
  return text.empty() ? "\nNo point has a number for every goal.\n" : text;
}

Json SweepTable::report() const {
  Json data{{"kind", "sweep"}, {"title", sweep_.title}, {"columns", names_}, {"rows", rows_}};
  for (std::size_t index = 0; index < sweep_.axes().size(); ++index) {
    Json values = Json::array();
    for (const SweepAxis::Value& value : sweep_.axes()[index].values) {
      const std::optional<Magnitude> magnitude = Magnitude::parse(value.label);
      values.push_back({{"label", value.label}, {"number", magnitude ? Json(magnitude->value) : Json()}});
    }
    data["columns"][index] = short_heading(names_[index]);
    data["axes"].push_back({{"column", index}, {"dimension", sweep_.dimension_of(index)}, {"values", values}});
  }
  data["goals"] = data["best"] = data["front"] = Json::array();
  const std::vector<Rows> ranked = rankings();
  for (const Rows& ranking : ranked) {
    data["best"].push_back(ranking.front());
    for (const std::size_t row : pareto_front(ranking)) data["front"].push_back(row);
  }
  for (const Goal& goal : ranked.empty() ? std::vector<Goal>() : sweep_.goals) {
    data["goals"].push_back({{"column", column_of(goal)}, {"is_maximised", goal.is_maximised}});
  }
  return data;
}

}  // namespace atlasim
