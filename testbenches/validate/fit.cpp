#include "testbenches/validate/fit.h"

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "platforms/yaml.h"

namespace atlasim {
namespace {

constexpr double kProbe = 1.15;       // Large enough to rise above the jitter of a changed interleaving.
constexpr double kLargestMove = 0.4;  // In the logarithm: the linear model holds no further.
constexpr double kStiffness = 6;      // Doubling a parameter must buy 3 points of summed error.
constexpr double kSideWeight = 0.25;  // Of a figure that is not its case's headline.

std::pair<double, std::string> number_and_unit(const std::string& text) {
  // Times print in the handiest unit, and here they must all be in one.
  if (text.ends_with(" us") || text.ends_with(" ms")) return {parse_quantity(text, Dimension::time), " ns"};
  const std::size_t space = text.find(' ');
  return {parse_quantity(text.substr(0, space), Dimension::number),
          space == std::string::npos ? "" : text.substr(space)};
}

/// The number and the unit that a parameter has on the workload's platform.
std::pair<double, std::string> value_on_platform(const ExperimentInput& input, const std::string& name,
                                                 const std::string& origin) {
  const Experiment experiment(input);
  for (const Parameter& known : experiment.platform().schema().parameters()) {
    if (!boost::iequals(known.name, name)) continue;
    const Setting value = known.print();
    if (value.items.size() == 1 && std::isdigit(value.items[0][0]) != 0) return number_and_unit(value.items[0]);
  }
  throw InputError("{}: {} is not a platform parameter that takes a number", origin, name);
}

}  // namespace

double Fit::FreeParameter::rounded(double number) const {
  return is_count() || number >= 10 ? std::max(1.0, std::round(number))
                                    : std::max(0.01, std::round(100 * number) / 100);
}

Setting Fit::FreeParameter::setting(double number) const { return {{fmt::format("{}{}", number, unit)}, false, "fit"}; }

Fit::Fit(const std::filesystem::path& path, const Settings& overrides) {
  const YamlFile file = YamlFile::load(path);
  const Settings settings = file.flatten(file.root);
  check_input_version(settings);
  Count version = kInputVersion;
  std::vector<std::string> files;
  std::vector<std::string> skipped;
  std::deque<std::string> priors;
  Schema schema;
  schema.count("version", version, {1, kInputVersion}, "Of the file format");
  schema.texts("cases", files, "Case files, relative to this one").required();
  schema.texts("skip", skipped, "Patterns of cases that the fit never sees");
  do {
    const std::string key = fmt::format("parameters.{}.", parameters_.size());
    FreeParameter& parameter = parameters_.emplace_back();
    schema.text(key + "name", parameter.name, "A platform parameter").required();
    schema.text(key + "prior", priors.emplace_back(), "Its likely value, before any fit").required();
    schema.texts(key + "cases", parameter.cases, "Patterns of the cases that depend on it");
  } while (settings.contains(fmt::format("parameters.{}.name", parameters_.size())));
  for (const auto& [key, setting] : settings) {
    if (key.starts_with("groups.")) {
      schema.texts(key, groups_[key.substr(key.find('.') + 1)], "Patterns of cases to leave out together");
    }
  }
  schema.apply(settings, file.origin(file.root));

  for (std::string& each : files) each = path.parent_path() / each;
  cases_ = read_cases(files, overrides);
  std::erase_if(cases_, [&](const Case& each) { return matches_any(each.name, skipped); });
  if (cases_.empty()) schema.refuse("skip", "leaves no case");

  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    FreeParameter& parameter = parameters_[i];
    const std::string key = fmt::format("parameters.{}.prior", i);
    ExperimentInput input = cases_[0].input;
    overlay(input.overrides, {{parameter.name, settings.at(key)}});
    const auto [prior, unit] = value_on_platform(input, parameter.name, settings.at(key).origin);
    std::tie(parameter.value, parameter.unit) =
        value_on_platform(cases_[0].input, parameter.name, settings.at(key).origin);
    parameter.prior = prior;
    if (unit != parameter.unit || prior <= 0 || parameter.value <= 0) {
      schema.refuse(key, "must be above 0 and in the unit of the present value, {}{}, which must be above 0 too",
                    parameter.value, parameter.unit);
    }
  }
}

Case Fit::with_values(Case each) const {
  for (const FreeParameter& parameter : parameters_) {
    each.input.overrides[parameter.name] = parameter.setting(parameter.value);
  }
  return each;
}

std::vector<Fit::Row> Fit::linearise(const ProcessPool& pool) const {
  const auto probed = [](const FreeParameter& parameter) {
    return std::max(parameter.rounded(parameter.value * kProbe),
                    parameter.is_count() ? parameter.value + 1 : parameter.value + 0.01);
  };
  std::vector<Case> runs;
  for (const Case& each : cases_) {
    runs.push_back(with_values(each));
    for (const FreeParameter& parameter : parameters_) {
      if (!matches_any(each.name, parameter.cases)) continue;
      runs.emplace_back(with_values(each)).input.overrides[parameter.name] = parameter.setting(probed(parameter));
    }
  }
  run_cases(runs, pool);

  std::vector<Row> rows;
  for (auto run = runs.begin(); run != runs.end();) {
    const Case& base = *run++;
    const std::size_t first = rows.size();
    for (const Figure& figure : base.figures) {
      const bool is_headline = rows.size() == first;
      rows.push_back({base.name,
                      is_headline,
                      {figure.error(), is_headline ? 1 : kSideWeight, std::vector<double>(parameters_.size())}});
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!matches_any(base.name, parameters_[i].cases)) continue;
      for (std::size_t figure = 0; figure < base.figures.size(); ++figure) {
        rows[first + figure].linear.slopes[i] = (run->figures[figure].error() - base.figures[figure].error()) /
                                                std::log(probed(parameters_[i]) / parameters_[i].value);
      }
      ++run;
    }
  }
  return rows;
}

std::vector<double> Fit::solve(const std::vector<Row>& rows, const std::vector<std::string>& left_out) const {
  std::vector<LinearError> errors;
  for (const Row& row : rows) {
    if (!matches_any(row.case_name, left_out)) errors.push_back(row.linear);
  }
  std::vector<double> priors;
  for (const FreeParameter& parameter : parameters_) priors.push_back(std::log(parameter.prior / parameter.value));
  return fit_linear(errors, priors, kStiffness);
}

std::string Fit::group_table(const std::vector<Row>& rows) const {
  constexpr std::string_view kRow = "| {:<24} | {:>5} | {:>7} | {:>7} | {:>8} |\n";
  std::string text = fmt::format(kRow, "group", "cases", "now", "fitted", "left out") +
                     fmt::format("|{0:-<26}|{0:-<6}:|{0:-<8}:|{0:-<8}:|{0:-<9}:|\n", "");
  const std::vector<double> with_all = solve(rows, {});
  std::array<double, 3> totals{};
  Count total_cases = 0;
  const auto add_line = [&](const std::string& name, Count cases, const std::array<double, 3>& sums) {
    const auto mean = [&](double sum) { return fmt::format("{:.1f}%", ratio(sum, cases)); };
    text += fmt::format(kRow, name, cases, mean(sums[0]), mean(sums[1]), mean(sums[2]));
  };
  for (const auto& [name, patterns] : groups_) {
    const std::vector<double> without = solve(rows, patterns);
    std::array<double, 3> sums{};
    Count cases = 0;
    for (const Row& row : rows) {
      if (!row.is_headline || !matches_any(row.case_name, patterns)) continue;
      sums = {sums[0] + std::abs(row.linear.error), sums[1] + std::abs(row.linear.after(with_all)),
              sums[2] + std::abs(row.linear.after(without))};
      ++cases;
    }
    add_line(name, cases, sums);
    std::ranges::transform(totals, sums, totals.begin(), std::plus{});
    total_cases += cases;
  }
  add_line("all groups", total_cases, totals);
  return text;
}

std::string Fit::round(const ProcessPool& pool) {
  const std::vector<Row> rows = linearise(pool);
  std::string text =
      "Mean headline error: as run, and as the linear model predicts with and without the group in the fit.\n\n" +
      group_table(rows) + "\n";
  const std::vector<double> change = solve(rows, {});
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    FreeParameter& parameter = parameters_[i];
    const double before = std::exchange(
        parameter.value,
        parameter.rounded(parameter.value * std::exp(std::clamp(change[i], -kLargestMove, kLargestMove))));
    text += fmt::format("{:<30} {:<14} # was {}\n", parameter.name + ":", parameter.setting(parameter.value).items[0],
                        before);
  }
  return text;
}

}  // namespace atlasim
