// atlasim fit
#include "testbenches/cli/experiment_options.h"
#include "testbenches/cli/jobs_option.h"
#include "testbenches/validate/fit.h"

namespace atlasim {
namespace {

class FitCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"FIT.yaml", "Fit platform parameters to silicon cases, and check for overfitting", 1, 1,
            "It prints new values and changes no file. silicon/fit.yaml is among the examples. Manual: accuracy.md."};
  }

  void add_options(po::options_description& options) override {
    experiment_.add_set_to(options);
    options.add_options()("rounds", po::value(&rounds_)->value_name("N"),
                          "Each starts from the last one's values (default: 1)");
    add_jobs_option(options, pool_);
  }

  int run(const std::vector<std::string>& operands) override {
    if (rounds_ < 1) throw InputError("--rounds: must be at least 1");
    Fit fit(operands[0], experiment_.overrides());
    for (int round = 1; round <= rounds_; ++round) {
      fmt::print("Round {}. {}\n", round, fit.round(pool_));
      std::fflush(stdout);
    }
    return 0;
  }

 private:
  ExperimentOptions experiment_;
  int rounds_ = 1;
  ProcessPool pool_;
};

const Commands::Registration<FitCommand> kFitCommand("fit");

}  // namespace
}  // namespace atlasim
