#include "testbenches/sweep/axis.h"

#include <algorithm>

#include "testbenches/input/yaml_keys.h"
#include "testbenches/sweep/magnitude.h"

namespace atlasim {
namespace {

/// `{from, to, step}` or `{from, to, times}`, with both ends included.
std::vector<std::string> expand_range(const YamlFile& file, const YAML::Node& node, const std::string& key) {
  std::string from;
  std::string to;
  std::string step;
  double times = 0;
  Schema schema;
  schema.text(key + ".from", from, "The first value").required();
  schema.text(key + ".to", to, "The last value").required();
  schema.text(key + ".step", step, "Added each time");
  schema.real(key + ".times", times, Dimension::number, {1.001, 1e6}, "Multiplied each time");
  Settings settings;
  for (const auto& [name, setting] : file.flatten(node)) settings[fmt::format("{}.{}", key, name)] = setting;
  schema.apply(settings, file.origin(node));
  if (step.empty() == (times == 0)) schema.refuse(key, "a range needs either step or times");

  const std::optional<Magnitude> last = Magnitude::parse(to);
  if (!last) schema.refuse(key + ".to", "'{}' is not a number", to);
  const auto like_last = [&](const std::string& name, const std::string& text) {
    const std::optional<Magnitude> other = Magnitude::parse(text);
    if (!other || (other->dimension != last->dimension && other->value != 0)) {
      schema.refuse(key + name, "'{}' is not a number of the same kind as '{}'", text, to);
    }
    return other->value;
  };
  const double first = like_last(".from", from);
  const double stride = step.empty() ? 0 : like_last(".step", step);
  if (first > last->value || (step.empty() ? first : stride) <= 0) schema.refuse(key, "a range must rise to its end");

  std::vector<std::string> values;
  while (true) {
    const auto i = static_cast<double>(values.size());
    // Rounded, so that steps of 0.1 land on 0.3.
    const double value =
        std::stod(fmt::format("{:.15g}", step.empty() ? first * std::pow(times, i) : first + stride * i));
    if (value > last->value) return values;
    if (values.size() == kMaxSweepPoints) schema.refuse(key, "has more than {} values", kMaxSweepPoints);
    values.push_back(last->format(value));
  }
}

SweepAxis::Value read_axis_value(const YAML::Node& node, const std::string& key, const std::string& origin) {
  YAML::Emitter text;
  text.SetSeqFormat(YAML::Flow);
  text.SetMapFormat(YAML::Flow);
  text << node;
  return {node.IsScalar() ? node.Scalar() : text.c_str(),
          parse_assignment(fmt::format("{}={}", key, text.c_str()), origin)};
}

}  // namespace

std::vector<SweepAxis> read_axes(const YamlFile& file, const YAML::Node& map, const std::string& prefix) {
  if (!map.IsMap()) throw InputError("{}: axes are a map, as in `l2.ways: [8, 16]`", file.origin(map));
  std::vector<SweepAxis> axes;
  for (const auto& entry : map) {
    SweepAxis axis{prefix + entry.first.Scalar(), {}};
    const YAML::Node& node = entry.second;
    const std::string origin = file.origin(entry.first);
    if (node.IsMap() && !find_key(node, "from") && !find_key(node, "to")) {
      std::ranges::move(read_axes(file, node, axis.key + "."), std::back_inserter(axes));
      continue;
    }
    if (node.IsMap()) {
      for (const std::string& text : expand_range(file, node, axis.key)) {
        axis.values.push_back({text, {{axis.key, Setting{{text}, false, origin}}}});
      }
    } else if (node.IsSequence()) {
      for (const YAML::Node& item : node) axis.values.push_back(read_axis_value(item, axis.key, origin));
    } else if (node.IsScalar()) {
      axis.values.push_back(read_axis_value(node, axis.key, origin));
    }
    if (axis.values.empty()) throw InputError("{}: {}: has no values; give a list or a range", origin, axis.key);
    axes.push_back(std::move(axis));
  }
  return axes;
}

}  // namespace atlasim
