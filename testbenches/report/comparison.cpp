#include "testbenches/report/comparison.h"

#include <fmt/format.h>

#include <boost/algorithm/string/erase.hpp>
#include <set>

#include "platforms/yaml.h"
#include "testbenches/common/text_table.h"
#include "testbenches/report/msprof_reader.h"
#include "testbenches/run/result_file.h"

namespace atlasim {
namespace {

constexpr std::size_t kMaxInputsShown = 30;

/// The values of config.yaml, under the names that `--set` gives them.
Figures read_inputs(const std::filesystem::path& folder) {
  const YamlFile file = YamlFile::load(folder / kConfigFile);
  Figures inputs;
  for (const auto& [key, setting] : file.flatten(file.root)) {
    std::string name = key.starts_with("platform.") ? boost::erase_first_copy(key, "platform.") : "workload." + key;
    if (name == "base" || key == "platform") name = "platform";
    const std::string text = fmt::format("{}", fmt::join(setting.items, ", "));
    inputs.emplace_back(name, setting.is_list ? "[" + text + "]" : text);
  }
  // A workload's keys are few, and would be lost among the parameters of two platforms.
  std::ranges::stable_partition(
      inputs, [](const auto& input) { return input.first.starts_with("workload.") || input.first == "platform"; });
  return inputs;
}

bool is_main_figure(const std::string& name) {
  const auto ends_with = [&](std::string_view end) { return name.ends_with(end); };
  return name.starts_with("core_time_us") || name.starts_with("traffic.") || name == "cores" || name == "clock_mhz" ||
         name == "time_us" || name == "bottleneck" ||
         std::ranges::any_of(std::array{".busy_us", "_hit_rate", "_hit_bytes", ".miss_bytes", ".bypass_bytes",
                                        ".writeback_bytes", "dram.read_bytes", "dram.write_bytes", "dram.utilisation",
                                        "dram_read_bytes", "dram_write_bytes", "gm_to_ub_bw(GB/s)",
                                        "main_mem_read_bw(GB/s)", "main_mem_write_bw(GB/s)", "read_hit_rate(%)"},
                             ends_with);
}

std::string change_from(const Json& base, const Json& value, const std::string& name) {
  if (!base.is_number() || !value.is_number() || base == value) return "";
  const auto from = base.get<double>();
  const auto to = value.get<double>();
  if (is_share(name)) return fmt::format("{:+.1f} points", 100 * (to - from));
  if (from == 0 || std::abs(to / from - 1) < 5e-4) return "";
  return to / from >= 10 ? fmt::format("{:.0f} times", to / from) : fmt::format("{:+.1f}%", 100 * (to / from - 1));
}

}  // namespace

Comparison::Comparison(const std::vector<std::string>& folders) : names_(folders) {
  for (const std::filesystem::path folder : folders) {
    if (!is_directory(folder)) throw InputError("{}: is not a folder", folder.string());
    if (exists(folder / kResultFile)) {
      enter(inputs_, read_inputs(folder));
      enter(results_, figures_of(read_result(folder)));
      if (is_directory(folder / "msprof")) enter(results_, read_msprof(folder / "msprof"));
      is_model_.push_back(true);
    } else {
      const Figures profile = read_msprof(folder);
      if (profile.empty()) {
        throw InputError("{}: has neither result.json nor msprof's OpBasicInfo.csv", folder.string());
      }
      enter(results_, profile);
      is_model_.push_back(false);
    }
  }
  Json differing = Json::object();
  for (const auto& [name, values] : inputs_.items()) {
    std::set<Json> distinct;
    for (std::size_t run = 0; run < names_.size(); ++run) {
      if (is_model_[run]) distinct.insert(values[run]);
    }
    if (distinct.size() > 1) differing[name] = values;
  }
  inputs_ = differing;
}

void Comparison::enter(Json& table, const Figures& figures) const {
  for (const auto& [name, value] : figures) {
    if (!table.contains(name)) table[name] = Json::array_t(names_.size());
    Json& cell = table[name][is_model_.size()];
    if (cell.is_null()) cell = value;
  }
}

std::string Comparison::text(bool shows_all) const {
  TextRows rows(1);
  const auto add_row = [&](const std::string& name, const Json& values) {
    rows.push_back({name});
    for (std::size_t run = 0; run < names_.size(); ++run) {
      const std::string change = change_from(values[0], values[run], name);
      rows.back().push_back((values[run].is_null() ? "-" : short_text(name, values[run])) +
                            (change.empty() ? "" : " (" + change + ")"));
    }
  };
  rows[0] = names_;
  rows[0].insert(rows[0].begin(), "");
  if (std::ranges::count(is_model_, true) > 1) {
    rows.push_back({inputs_.empty() ? "THE INPUTS ARE THE SAME" : "INPUTS THAT DIFFER"});
  }
  for (std::size_t shown = 0; const auto& [name, values] : inputs_.items()) {
    if (!shows_all && shown++ == kMaxInputsShown) {
      rows.push_back({fmt::format("and {} more, with --all", inputs_.size() - kMaxInputsShown)});
      break;
    }
    add_row(name, values);
  }
  rows.insert(rows.end(), {{}, {"RESULTS"}});
  for (const auto& [name, values] : results_.items()) {
    const auto count = [&](const Json& value) {
      return static_cast<std::size_t>(std::count(values.begin(), values.end(), value));
    };
    const bool says_something = count(nullptr) + 1 < names_.size() && count(nullptr) + count(0) < names_.size();
    if (shows_all || (is_main_figure(name) && says_something)) add_row(name, values);
  }
  return aligned(rows);
}

Json Comparison::report() const {
  Json main = Json::array();
  for (const auto& [name, values] : results_.items()) {
    if (is_main_figure(name)) main.push_back(name);
  }
  return {{"kind", "comparison"}, {"runs", names_},      {"is_model", is_model_},
          {"inputs", inputs_},    {"results", results_}, {"main", main}};
}

}  // namespace atlasim
