// `--platform` and `--set`, for every command that runs workloads.
#pragma once

#include "platforms/yaml.h"
#include "testbenches/cli/command.h"
#include "testbenches/cli/misplaced_keys.h"
#include "testbenches/input/experiment.h"

namespace atlasim {

struct ExperimentOptions {
  std::string platform;
  std::vector<std::string> assignments;

  void add_to(po::options_description& options) {
    options.add_options()("platform", po::value(&platform)->value_name("NAME|FILE"),
                          "Overrides the workload's platform; 'atlasim platforms' lists the names");
    add_set_to(options);
  }
  void add_set_to(po::options_description& options) {
    options.add_options()(
        "set", po::value(&assignments)->value_name("KEY=VALUE"),
        "A platform parameter (l2.ways=16) or a workload key (workload.cache.y=disable); may be repeated");
  }

  /// A later `--set` wins over an earlier one.
  [[nodiscard]] Settings overrides() const {
    Settings settings;
    for (const std::string& assignment : assignments) overlay(settings, parse_assignment(assignment, "--set"));
    refuse_misplaced_overrides(settings);
    return settings;
  }

  [[nodiscard]] ExperimentInput applied_to(ExperimentInput input) const {
    if (!platform.empty()) input.platform = platform;
    overlay(input.overrides, overrides());
    return input;
  }
};

}  // namespace atlasim
