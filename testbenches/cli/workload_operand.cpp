#include "testbenches/cli/workload_operand.h"

#include <set>

#include "platforms/yaml.h"

namespace atlasim {
namespace {

/// What a file is that could not be read as keys. Empty if there is no telling.
std::string what_else_it_is(const std::filesystem::path& path) {
  const std::filesystem::path extension = path.extension();
  if (std::set<std::filesystem::path>{".asc", ".cpp", ".cc", ".cce"}.contains(extension)) {
    return fmt::format("source code; name it in a workload, with `kernel: ascendc` and `source: {}`", path.string());
  }
  if (std::set<std::filesystem::path>{".trace", ".stl", ".rstl"}.contains(extension)) {
    return fmt::format("a trace; name it in a workload, with `kernel: trace` and `file: {}`", path.string());
  }
  if (is_directory(path) && exists(path / "config.yaml")) {
    return fmt::format("a run's folder; to repeat the run, give {}", (path / "config.yaml").string());
  }
  if (is_directory(path)) return "";
  const YAML::Node root = YamlFile::load(path).root;
  const bool has_cases = root.IsSequence() && root.size() > 0 && root[0].IsMap() && root[0]["measured"];
  return has_cases ? "a list of cases; give it to 'atlasim validate'" : "";
}

std::string what_else_it_is(const Settings& keys) {
  const auto has = [&](const std::string& key) {
    return std::ranges::any_of(keys,
                               [&](const auto& entry) { return entry.first.substr(0, entry.first.find('.')) == key; });
  };
  if (has("time_us")) return "a result; to repeat its run, give the config.yaml beside it";
  if (has("kernel")) return "";
  if (has("axes") || has("paired")) return "a sweep; give it to 'atlasim sweep'";
  return has("base") ? "a platform; give it to --platform, with a workload" : "";
}

}  // namespace

ExperimentInput read_workload(const std::filesystem::path& path) {
  std::string other;
  try {
    ExperimentInput input = ExperimentInput::from_file(path);
    other = what_else_it_is(input.workload);
    if (other.empty()) return input;
  } catch (const InputError&) {
    std::error_code ignored;
    if (is_regular_file(path, ignored) || is_directory(path, ignored)) other = what_else_it_is(path);
    if (other.empty()) throw;
  }
  throw InputError("{}: is {}", path.string(), other);
}

}  // namespace atlasim
