// The options of `atlasim run` for its report, its msprof files, its trace and its what-if ranking.
#pragma once

#include "testbenches/cli/command.h"
#include "testbenches/cli/whole_option.h"
#include "testbenches/common/files.h"
#include "testbenches/report/advice.h"
#include "testbenches/report/chrome_trace.h"
#include "testbenches/report/msprof_writer.h"
#include "testbenches/report/run_report.h"
#include "testbenches/sweep/what_if.h"

namespace atlasim {

class ReportOptions {
 public:
  void add_to(po::options_description& options) {
    auto add = options.add_options();
    add("what-if", po::bool_switch(&asks_what_if_), "Also run with each main resource faster or larger, and rank them");
    add("trace", po::bool_switch(&traces_), "Write trace.json, with every instruction and flag, for Perfetto");
    add("trace-cores", po::value(&traced_cores_)->value_name("N"), "The same, for only the first N cores of each kind");
    add("no-report", po::bool_switch(&skips_report_), "Leave out report.html and msprof/");
  }

  [[nodiscard]] bool writes_report() const { return !skips_report_; }

  /// Before the run, whose files go in `folder`. The what-if runs happen here.
  void prepare(const ExperimentInput& input, const Experiment& experiment, const std::filesystem::path& folder,
               std::vector<std::unique_ptr<Observer>>& observers) {
    if (traces_ || !traced_cores_.empty()) {
      if (experiment.platform().config().family != Family::atlas) {
        throw InputError("--trace: follows the instructions of AI Cores, and this platform has none; try --waves");
      }
      const Count cores = traced_cores_.empty() ? kMaxCount : whole_option("--trace-cores", traced_cores_, {1, 4096});
      observers.push_back(std::make_unique<ChromeTrace>(folder, cores));
    }
    if (asks_what_if_) what_if_.emplace(input, experiment, folder / "what-if");
    if (skips_report_) return;
    observers.push_back(std::make_unique<MsprofWriter>(folder));
    observers.push_back(std::make_unique<RunReport>(
        folder, [this](const Json& result) { return what_if_ ? what_if_->ranking(result) : Json::array(); }));
  }

  /// After the run. Returns text to follow its summary.
  [[nodiscard]] std::string finish(const Experiment& experiment, const Json& result,
                                   const std::filesystem::path& folder) const {
    std::string text;
    for (const Advice& advice : advise(result, experiment.kernel().dies, experiment.kernel().warmup_passes)) {
      text += fmt::format("advice: {}\n", advice.text);
    }
    if (!what_if_) return text;
    write_file(folder / "what-if.csv", what_if_->csv(result));
    return text + what_if_->text(result);
  }

 private:
  bool asks_what_if_ = false;
  bool traces_ = false;
  bool skips_report_ = false;
  std::string traced_cores_;
  std::optional<WhatIf> what_if_;
};

}  // namespace atlasim
