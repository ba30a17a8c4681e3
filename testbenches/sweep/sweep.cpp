#include "testbenches/sweep/sweep.h"

#include <boost/algorithm/string.hpp>
#include <set>

#include "testbenches/input/yaml_keys.h"

namespace atlasim {
namespace {

constexpr Count kMaxGridCells = Count{1} << 53;

/// Removes the entry from the map and returns its value, which is null if there is none.
YAML::Node take_node(YAML::Node& map, const std::string& word) {
  const auto key = find_key(map, word);
  if (!key) return {};
  const YAML::Node value = map[*key];
  map.remove(*key);
  return value;
}

std::vector<YAML::Node> one_or_many(const YAML::Node& node) {
  if (node.IsNull()) return {};
  return node.IsSequence() ? std::vector<YAML::Node>(node.begin(), node.end()) : std::vector{node};
}

/// The keys of a sweep that are plain values.
struct PlainKeys {
  std::string title;
  Count samples = 0;
  Count seed = 1;
  std::vector<Goal> goals{};
};

PlainKeys read_plain_keys(const Settings& settings, const std::string& default_title, const std::string& top) {
  PlainKeys keys{default_title};
  Count version = kInputVersion;
  std::vector<std::string> wanted{"time_us"};
  std::string taken;
  Schema schema;
  for (const char* key : {"workload", "axes", "paired", "set"}) schema.text(key, taken, "Listed for messages only");
  schema.count("version", version, {1, kInputVersion}, "Of this format");
  schema.text("title", keys.title, "For the report");
  schema.text("platform", taken, "In place of the workload's");
  schema.count("samples", keys.samples, {1, kMaxSweepPoints}, "Points drawn from the grid");
  schema.count("seed", keys.seed, {0, kMaxCount}, "Of the draw");
  const Parameter& goals_key = schema.texts("goals", wanted, "Columns to make small or large");
  schema.apply(settings, top);
  if (wanted.empty() || wanted.size() > 2) schema.refuse("goals", "takes one goal, or two for a Pareto front");
  for (const std::string& text : wanted) {
    keys.goals.push_back(Goal::parse(text, (goals_key.given != nullptr ? goals_key.given->origin : top) + ": goals"));
  }
  return keys;
}

}  // namespace

Goal Goal::parse(const std::string& text, const std::string& origin) {
  const std::size_t colon = text.find(':');
  const std::string sense = colon == std::string::npos ? "min" : boost::trim_copy(text.substr(colon + 1));
  if (!boost::iequals(sense, "min") && !boost::iequals(sense, "max")) {
    throw InputError("{}: '{}' is not KEY, KEY:min or KEY:max", origin, text);
  }
  return {boost::trim_copy(text.substr(0, colon)), boost::iequals(sense, "max"), origin};
}

Sweep::Sweep(const std::filesystem::path& path) : title(path.stem()), folder_(path.parent_path()) {
  YamlFile file = YamlFile::load(path);
  // Reasons go into the table, which must not depend on the folder from which the sweep is started.
  file.name = path.filename();
  const std::string top = file.name + ":1";
  // This also refuses duplicate keys, and nesting or aliases past the limits.
  const Settings all = file.flatten(file.root);
  check_input_version(all);
  if (all.contains("kernel")) {
    throw InputError("{}: is a workload; a sweep names one under `workload:`, and has `axes:`", top);
  }
  const YAML::Node workload = take_node(file.root, "workload");
  const YAML::Node axes = take_node(file.root, "axes");
  const YAML::Node paired = take_node(file.root, "paired");
  const YAML::Node fixed = take_node(file.root, "set");

  const Settings settings = file.flatten(file.root);
  const PlainKeys keys = read_plain_keys(settings, title, top);
  title = keys.title;
  goals = keys.goals;

  if (!fixed.IsNull()) fixed_ = file.flatten(fixed);
  if (settings.contains("platform")) fixed_["platform"] = settings.at("platform");

  if (workload.IsNull()) {
    throw InputError("{}: workload: missing (a file, a list of files, or the workload's own keys)", top);
  }
  load_workloads(file, workload);
  if (!axes.IsNull()) {
    for (SweepAxis& axis : read_axes(file, axes)) add_dimension({std::move(axis)}, file.origin(axes));
  }
  for (const YAML::Node& group : one_or_many(paired)) add_dimension(read_axes(file, group), file.origin(group));
  if (axes_.empty()) throw InputError("{}: axes: missing (a map, as in `l2.ways: [8, 16]`)", top);
  choose_cells(keys.samples, keys.seed, top);
}

void Sweep::load_workloads(const YamlFile& file, const YAML::Node& node) {
  if (node.IsMap()) {
    workloads_[""] = ExperimentInput::from_yaml(file, node, folder_ / file.name);
    return;
  }
  SweepAxis axis{"workload", {}};
  for (const YAML::Node& name : one_or_many(node)) {
    if (!name.IsScalar()) throw InputError("{}: workload: a list takes file names", file.origin(name));
    try {
      YamlFile workload = YamlFile::load(folder_ / name.Scalar());
      workload.name = name.Scalar();
      workloads_[workload.name] = ExperimentInput::from_yaml(workload, workload.root, folder_ / workload.name);
    } catch (const InputError& error) {
      throw InputError("{}: workload: {}", file.origin(name), error.what());
    }
    axis.values.push_back({name.Scalar(), {}});
  }
  if (axis.values.empty()) throw InputError("{}: workload: the list is empty", file.origin(node));
  if (node.IsSequence()) add_dimension({std::move(axis)}, file.origin(node));
}

void Sweep::add_dimension(std::vector<SweepAxis> together, const std::string& origin) {
  if (together.empty()) throw InputError("{}: paired: a group needs axes", origin);
  std::vector<std::string> labels(together.front().values.size());
  for (SweepAxis& axis : together) {
    if (axis.values.size() != labels.size()) {
      throw InputError("{}: {}: has {} values, but is paired with {}, which has {}", origin, axis.key,
                       axis.values.size(), axes_.back().key, labels.size());
    }
    const auto is_same = [&](const SweepAxis& other) { return boost::iequals(other.key, axis.key); };
    if (std::ranges::any_of(axes_, is_same) || fixed_.contains(axis.key)) {
      throw InputError("{}: {}: is given twice", origin, axis.key);
    }
    if (boost::iequals(axis.key, "workload") && !axis.values.front().settings.empty()) {
      throw InputError("{}: workload: list several workloads under the sweep's own key workload", origin);
    }
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] += (labels[i].empty() ? "" : ", ") + axis.values[i].label;
    axes_.push_back(std::move(axis));
    dimensions_.push_back(lengths_.size());
  }
  lengths_.push_back(labels.size());
  std::ranges::sort(labels);
  if (const auto twice = std::ranges::adjacent_find(labels); twice != labels.end()) {
    throw InputError("{}: {}: {} is listed twice", origin, axes_.back().key, *twice);
  }
}

void Sweep::choose_cells(Count samples, Count seed, const std::string& origin) {
  Count total = 1;
  for (const Count length : lengths_) {
    if (total > kMaxGridCells / length) throw InputError("{}: axes: more than 2^53 combinations", origin);
    total *= length;
  }
  if (samples == 0 && total > kMaxSweepPoints) {
    throw InputError("{}: axes: {} combinations, but a sweep has at most {} points; draw some with `samples: N`",
                     origin, total, kMaxSweepPoints);
  }
  // Floyd's draw without repeats. Drawing all gives the whole grid.
  std::set<Count> drawn;
  for (Count top = samples == 0 ? 0 : total - std::min(samples, total); top < total; ++top) {
    if (!drawn.insert(random_at(seed, top) % (top + 1)).second) drawn.insert(top);
  }
  cells_.assign(drawn.begin(), drawn.end());
}

const SweepAxis::Value& Sweep::value(Count point, std::size_t axis) const {
  Count cell = cells_[point];
  for (std::size_t faster = dimensions_[axis] + 1; faster < lengths_.size(); ++faster) cell /= lengths_[faster];
  return axes_[axis].values[cell % lengths_[dimensions_[axis]]];
}

ExperimentInput Sweep::input(Count point) const {
  ExperimentInput input =
      axes_.front().key == "workload" ? workloads_.at(value(point, 0).label) : workloads_.begin()->second;
  input.overrides = fixed_;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) overlay(input.overrides, value(point, axis).settings);
  // A platform file lies beside the sweep, which need not be beside the workload.
  if (const auto platform = input.overrides.find("platform"); platform != input.overrides.end()) {
    for (std::string& name : platform->second.items) {
      if (!is_preset(name) && exists(folder_ / name)) name = absolute(folder_ / name);
    }
  }
  return input;
}

std::string Sweep::folder_name(Count point) const {
  std::map<std::string, std::string> by_key;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) by_key[axes_[axis].key] = value(point, axis).label;
  std::string readable;
  std::string exact;
  for (const auto& [key, label] : by_key) {
    std::ranges::copy_if(label, std::back_inserter(readable), boost::is_alnum(std::locale::classic()));
    readable += '_';
    exact += fmt::format("{}={}\n", key, label);
  }
  return fmt::format("{:.48}{:012x}", readable, std::hash<std::string>{}(exact)&low_bits(48));
}

}  // namespace atlasim
