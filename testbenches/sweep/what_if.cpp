#include "testbenches/sweep/what_if.h"

#include <fmt/format.h>

#include "testbenches/common/batch_progress.h"
#include "testbenches/common/process_pool.h"
#include "testbenches/common/text_table.h"
#include "testbenches/report/figures.h"
#include "testbenches/sweep/magnitude.h"

namespace atlasim {
namespace {

struct Improvement {
  const char* resource;
  double factor;
  std::vector<std::string> keys;  ///< One that ends in a dot stands for all under it.
};

/// A platform is tried with those whose keys it has.
std::vector<Improvement> improvements() {
  return {
      {"twice the DRAM stacks", 2, {"dram.stacks"}},
      {"half the DRAM controller's latency", 0.5, {"dram.latency"}},
      {"twice the DRAM queues", 2, {"dram.read_queue", "dram.write_queue"}},
      {"twice the L2 capacity", 2, {"l2.capacity"}},
      {"twice the L2 bank width", 2, {"l2.bank_width"}},
      {"twice the L2 miss slots", 2, {"l2.misses"}},
      {"half the L2 latency", 0.5, {"l2.latency"}},
      {"twice the link between L2 halves", 2, {"l2.link_width"}},
      {"twice the link between dies", 2, {"die_link.rate"}},
      {"twice the MTE2 width", 2, {"core.mte2.ub.width", "core.mte2.l1.width"}},
      {"twice the MTE3 and Fixpipe width", 2, {"core.mte3.width", "core.fixpipe.width"}},
      {"twice the requests in flight",
       2,
       {"core.mte2.ub.requests", "core.mte2.l1.requests", "core.mte2.l1.nd2nz_buffer", "core.mte3.requests",
        "core.fixpipe.requests", "sm.loads", "sm.stores"}},
      {"twice the MTE1 width", 2, {"core.mte1.l0a_width", "core.mte1.l0b_width"}},
      {"twice the vector width", 2, {"core.vector.width"}},
      {"twice the cube rate", 2, {"core.cube.macs"}},
      {"half the matmul's scalar time", 0.5, {"matmul."}},
      {"twice the SM port width", 2, {"sm.read_width", "sm.write_width"}},
      {"half the launch and start time", 0.5, {"launch.", "core.vector.start_time", "core.cube.start_time"}},
  };
}

Settings improved(const Schema& schema, const Improvement& improvement) {
  Settings settings;
  for (const Parameter& parameter : schema.parameters()) {
    const auto names_it = [&](const std::string& key) {
      return key.ends_with('.') ? parameter.name.starts_with(key) : parameter.name == key;
    };
    if (std::ranges::none_of(improvement.keys, names_it)) continue;
    const Setting present = parameter.print();
    const std::optional<Magnitude> value = present.items.empty() ? std::nullopt : Magnitude::parse(present.items[0]);
    if (value && value->value > 0) {
      settings[parameter.name] = {{value->format(value->value * improvement.factor)}, false, "--what-if"};
    }
  }
  return settings;
}

}  // namespace

WhatIf::WhatIf(const ExperimentInput& input, const Experiment& baseline, const std::filesystem::path& scratch) {
  for (const Improvement& improvement : improvements()) {
    Settings settings = improved(baseline.platform().schema(), improvement);
    const bool is_absent = (settings.contains("die_link.rate") && baseline.platform().config().dies == 1) ||
                           (settings.contains("l2.link_width") && baseline.platform().config().l2.halves == 1);
    if (!settings.empty() && !is_absent) {
      trials_.push_back({improvement.resource, std::move(settings), std::nullopt, ""});
    }
  }
  const auto run_trial = [&](Count index) {
    ExperimentInput changed = input;
    overlay(changed.overrides, trials_[index].settings);
    SimulationOptions options;
    options.folder = scratch / std::to_string(index);
    create_directories(options.folder);
    return simulate(Experiment(changed), options)["time_us"].dump();
  };
  BatchProgress progress(trials_.size(), "changes");
  ProcessPool().run(trials_.size(), run_trial, [&](Count index, const TaskEnd& end) {
    progress.advance();
    if (end.has_returned) {
      trials_[index].time_us = std::stod(end.text);
    } else {
      trials_[index].reason = end.text;
    }
  });
  remove_all(scratch);
}

Json WhatIf::ranking(const Json& baseline_result) const {
  std::vector<Trial> trials = trials_;
  std::ranges::stable_sort(trials, {}, [](const Trial& trial) { return trial.time_us.value_or(HUGE_VAL); });
  const double before = figure(baseline_result, "time_us");
  Json rows = Json::array();
  for (const Trial& trial : trials) {
    std::vector<std::string> settings;
    for (const auto& [key, setting] : trial.settings) settings.push_back(fmt::format("{}={}", key, setting.items[0]));
    rows.push_back({{"resource", trial.resource},
                    {"settings", fmt::format("{}", fmt::join(settings, ", "))},
                    {"time_us", trial.time_us ? Json(*trial.time_us) : Json()},
                    {"saved", trial.time_us ? Json(ratio(before - *trial.time_us, before)) : Json()},
                    {"reason", trial.reason}});
  }
  return rows;
}

std::string WhatIf::text(const Json& baseline_result) const {
  TextRows rows{{"with", "time_us", "saved"}};
  for (const Json& row : ranking(baseline_result)) {
    const bool has_run = !row["saved"].is_null();
    rows.push_back({row["resource"], short_text("time_us", row["time_us"]),
                    has_run ? fmt::format("{:4.1f}%", std::round(1e3 * row["saved"].get<double>()) / 10 + 0.0) : "",
                    row["reason"]});
  }
  return "\nWhat if (what-if.csv has the settings):\n" + aligned(rows);
}

std::string WhatIf::csv(const Json& baseline_result) const {
  std::string text = csv_line({"resource", "settings", "time_us", "saved", "reason"});
  for (const Json& row : ranking(baseline_result)) {
    std::vector<std::string> cells;
    for (const Json& cell : row) cells.push_back(exact_text(cell));
    text += csv_line(cells);
  }
  return text;
}

}  // namespace atlasim
