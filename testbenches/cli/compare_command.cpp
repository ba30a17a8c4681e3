// atlasim compare: what differs between runs, and what that did.
#include <iostream>

#include "models/common/errors.h"
#include "testbenches/cli/command.h"
#include "testbenches/common/files.h"
#include "testbenches/report/comparison.h"
#include "testbenches/report/page.h"
#include "testbenches/run/output_folder.h"

namespace atlasim {
namespace {

class CompareCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"DIR DIR...", "Set runs, or folders that msprof op wrote, beside the first", 2, 64,
            "It prints the inputs that differ and the change in each result. Manual: reports.md."};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("out", po::value(&out_)->value_name("DIR"), "Where report.html goes (default: out/comparison)");
    add("all", po::bool_switch(&shows_all_), "Print every figure, not only the main ones");
  }

  int run(const std::vector<std::string>& operands) override {
    const Comparison comparison(operands);
    const std::filesystem::path out = out_;
    if (exists(out / "result.json") || exists(out / "results.csv")) {
      throw InputError("{}: holds a run or a sweep, whose report would be lost; give another --out", out_);
    }
    refuse_to_lose(out / "report.html", kReportMark);
    std::cout << comparison.text(shows_all_);
    const OutputFolder must_be_writable(out);
    write_file(out / "report.html", report_page(comparison.report()));
    std::cout << fmt::format("\nWrote {}\n", (out / "report.html").string());
    return 0;
  }

 private:
  std::string out_ = "out/comparison";
  bool shows_all_ = false;
};

const Commands::Registration<CompareCommand> kCompareCommand("compare");

}  // namespace
}  // namespace atlasim
