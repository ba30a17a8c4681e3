#include "testbenches/validate/cases.h"

#include <fnmatch.h>

#include <boost/algorithm/string.hpp>

#include "platforms/yaml.h"
#include "testbenches/common/batch_progress.h"
#include "testbenches/input/yaml_keys.h"
#include "testbenches/run/result_file.h"
#include "testbenches/run/simulation.h"

namespace atlasim {
namespace {

/// Settings are kept by name, and the headline is the figure that was written first.
std::vector<Figure> read_figures(const YamlFile& file, const YAML::Node& entry) {
  const auto key = find_key(entry, "measured");
  const YAML::Node values = key ? entry[*key] : YAML::Node();
  if (!values.IsMap() || values.size() == 0) {
    throw InputError("{}: measured: needs result keys and their values, as in {{time_us: 30.9}}", file.origin(entry));
  }
  std::vector<Figure> figures;
  for (const auto& pair : values) {
    Figure figure{boost::to_lower_copy(pair.first.Scalar()), 0, 0, file.origin(pair.first)};
    try {
      figure.silicon = parse_quantity(pair.second.Scalar(), Dimension::number);
      if (figure.is_share() && (figure.silicon < 0 || figure.silicon > 1)) throw InputError("a share runs from 0 to 1");
      if (!figure.is_share() && figure.silicon <= 0) throw InputError("must be above 0, to have a relative error");
    } catch (const InputError& error) {
      throw InputError("{}: measured.{}: {}", figure.origin, figure.key, error.what());
    }
    figures.push_back(std::move(figure));
  }
  return figures;
}

Case read_case(const YamlFile& file, const YAML::Node& entry, const Settings& overrides) {
  Settings settings = file.flatten(entry);
  Case result{"",
              {extract(settings, "workload"), file.origin(entry), std::filesystem::absolute(file.name).parent_path(),
               "", overrides},
              read_figures(file, entry)};
  if (const auto path = take(settings, "workload")) {
    if (path->is_list) throw InputError("{}: workload: a case has one file or map, not a list", path->origin);
    result.input = ExperimentInput::from_file(result.input.folder / path->items[0]);
    result.input.overrides = overrides;
  }
  Settings platform;
  if (const auto name = take(settings, "platform")) platform["platform"] = *name;
  for (const auto& [key, setting] : extract(settings, "platform")) platform["platform." + key] = setting;
  if (!platform.empty()) extract(result.input.workload, "platform");
  overlay(result.input.workload, platform);
  extract(settings, "measured");

  std::string source;
  Count version = kInputVersion;
  Schema schema;
  schema.count("version", version, {1, kInputVersion}, "Of the file format");
  schema.text("name", result.name, "The case's name").required();
  schema.text("source", source, "Where the measurement comes from");
  for (const char* key : {"platform", "workload", "measured"}) {
    schema.text(key, source, "");  // For the list of allowed keys.
  }
  schema.apply(std::move(settings), file.origin(entry));
  const Experiment checked(result.input);
  return result;
}

}  // namespace

std::vector<Case> read_cases(const std::vector<std::string>& files, const Settings& overrides) {
  std::vector<Case> cases;
  for (const std::string& path : files) {
    const YamlFile file = YamlFile::load(path);
    if (!file.root.IsSequence() || file.root.size() == 0) {
      throw InputError("{}: expected a list of cases, each with name, platform, workload and measured",
                       file.origin(file.root));
    }
    for (const YAML::Node& entry : file.root) cases.push_back(read_case(file, entry, overrides));
  }
  return cases;
}

bool matches_any(const std::string& name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
}

void run_cases(std::vector<Case>& cases, const ProcessPool& pool) {
  BatchProgress progress(cases.size(), "runs");
  const auto run_one = [&](Count index) { return simulate(Experiment(cases[index].input)).dump(); };
  pool.run(cases.size(), run_one, [&](Count index, const TaskEnd& end) {
    Case& done = cases[index];
    progress.advance();
    if (!end.has_returned) throw WorkloadFault("{}: case {} failed: {}", done.input.origin, done.name, end.text);
    const Json result = Json::parse(end.text);
    for (Figure& figure : done.figures) {
      const auto value = figure_at(result, figure.key);
      if (!value) throw InputError("{}: measured.{}: result.json has no such figure", figure.origin, figure.key);
      figure.model = *value;
    }
  });
}

}  // namespace atlasim
