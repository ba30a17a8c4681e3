// atlasim run
#include "testbenches/cli/experiment_options.h"
#include "testbenches/cli/report_options.h"
#include "testbenches/cli/wave_observer.h"
#include "testbenches/cli/workload_operand.h"
#include "testbenches/common/files.h"
#include "testbenches/report/dram_recorders.h"
#include "testbenches/run/output_folder.h"
#include "testbenches/run/progress.h"
#include "testbenches/run/result_file.h"
#include "testbenches/run/summary.h"

namespace atlasim {
namespace {

void check_trace_format(const std::string& format) {
  try {
    Schema::index_in(kTraceFormatNames, format);
  } catch (const InputError& error) {
    throw InputError("--dram-trace: {}", error.what());
  }
}

class RunCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"WORKLOAD.yaml", "Run one workload", 1, 1,
            "A workload is as short as {kernel: add, dtype: fp16, shape: [4096, 4096]}. The run writes result.json,\n"
            "report.html, msprof/ and config.yaml, which repeats it. Manual: tutorial.md, reference/workloads.md."};
  }

  void add_options(po::options_description& options) override {
    experiment_.add_to(options);
    options.add_options()("out", po::value(&out_)->value_name("DIR"), "Where the results go (default: out/WORKLOAD)");
    options.add_options()("check-data", po::bool_switch(&check_data_),
                          "Move real bytes, compare the output with a reference, and look for missing flags");
    options.add_options()("dram-trace", po::value(&dram_trace_)->notifier(check_trace_format)->value_name("FORMAT"),
                          "Export the DRAM's requests as a trace: dramsim3, ramulator or dramsys");
    options.add_options()("dram-commands", po::bool_switch(&dram_commands_), "Write every DRAM command to a log");
    waves_.add_options(options);
    reports_.add_to(options);
  }

  int run(const std::vector<std::string>& operands) override {
    const std::filesystem::path workload = operands[0];
    const ExperimentInput input = experiment_.applied_to(read_workload(workload));
    refuse_misplaced_parameters(input.workload);
    const Experiment experiment(input);
    OutputFolder folder(out_.empty() ? "out" / workload.stem() : std::filesystem::path(out_));
    // Publishing checks every file. These show before the run that the folder is someone else's.
    folder.refuse_to_lose({kResultFile, kConfigFile});
    if (reports_.writes_report()) folder.refuse_to_lose({"report.html", "msprof/OpBasicInfo.csv"});

    std::vector<std::unique_ptr<Observer>> observers;
    observers.push_back(std::make_unique<Progress>());
    if (!dram_trace_.empty()) observers.push_back(std::make_unique<DramTraceRecorder>(folder.staging(), dram_trace_));
    if (dram_commands_) observers.push_back(std::make_unique<DramCommandRecorder>(folder.staging()));
    reports_.prepare(input, experiment, folder.staging(), observers);

    SimulationOptions options{.check_data = check_data_, .folder = folder.staging(), .observers = {}};
    for (const auto& observer : observers) options.observers.push_back(observer.get());
    if (waves_.is_wanted()) options.observers.push_back(waves_.writing_into(folder.staging()));
    Json result;
    try {
      result = simulate(experiment, options);
    } catch (const WorkloadFault&) {
      if (folder.publish_failure()) {
        fmt::print(stderr, "What was recorded up to the fault is in {}\n", (folder.path() / "failed").string());
      }
      throw;
    }
    write_file(folder.staging() / kConfigFile, experiment.config_yaml());
    write_result(folder.staging(), result);
    const std::string findings = reports_.finish(experiment, result, folder.staging());
    folder.publish();
    fmt::print("{}{}results: {}\n", summary(result, experiment), findings, folder.path().string());
    if (waves_.is_wanted()) fmt::print("waves:   atlasim view {}\n", folder.path().string());
    return 0;
  }

 private:
  ExperimentOptions experiment_;
  WaveObserver waves_;
  ReportOptions reports_;
  std::string out_;
  bool check_data_ = false;
  std::string dram_trace_;
  bool dram_commands_ = false;
};

const Commands::Registration<RunCommand> kRunCommand("run");

}  // namespace
}  // namespace atlasim
