// atlasim validate
#include <unistd.h>

#include "testbenches/cli/experiment_options.h"
#include "testbenches/cli/jobs_option.h"
#include "testbenches/common/files.h"
#include "testbenches/validate/case_report.h"

namespace atlasim {
namespace {

class ValidateCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {
        "CASES.yaml...", "Set the model beside silicon, case by case", 1, 1000,
        "A file lists cases, as in [{name: mine, platform: atlas-a2, workload: add.yaml, measured: {time_us: 58}}].\n"
        "Manual: accuracy.md."};
  }

  void add_options(po::options_description& options) override {
    experiment_.add_set_to(options);
    options.add_options()("only", po::value(&patterns_)->value_name("PATTERN"),
                          "Run only the cases whose names match, as 'add-*'");
    options.add_options()("plot", po::value(&plot_)->value_name("FILE.svg"), "Also write a scatter plot");
    add_jobs_option(options, pool_);
  }

  int run(const std::vector<std::string>& operands) override {
    std::vector<Case> cases = read_cases(operands, experiment_.overrides());
    if (!patterns_.empty()) std::erase_if(cases, [&](const Case& each) { return !matches_any(each.name, patterns_); });
    if (cases.empty()) throw InputError("--only: no case's name matches");
    const std::filesystem::path plot = plot_;
    if (!plot_.empty() && (is_directory(plot) || access(absolute(plot).parent_path().c_str(), W_OK) != 0)) {
      throw InputError("--plot: {} must be a file in a folder that exists and can be written", plot_);
    }
    run_cases(cases, pool_);
    fmt::print("{}", case_table(cases));
    if (!plot_.empty()) write_file(plot_, case_plot(cases));
    return 0;
  }

 private:
  ExperimentOptions experiment_;
  std::vector<std::string> patterns_;
  std::string plot_;
  ProcessPool pool_;
};

const Commands::Registration<ValidateCommand> kValidateCommand("validate");

}  // namespace
}  // namespace atlasim
