// atlasim sweep: many runs, one table.
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "testbenches/cli/command.h"
#include "testbenches/cli/jobs_option.h"
#include "testbenches/cli/misplaced_keys.h"
#include "testbenches/cli/whole_option.h"
#include "testbenches/common/files.h"
#include "testbenches/report/page.h"
#include "testbenches/run/output_folder.h"
#include "testbenches/sweep/cluster.h"
#include "testbenches/sweep/sweep_table.h"

namespace atlasim {
namespace {

extern "C" void stop_sweep(int number) {
  constexpr std::string_view kMessage = "\nStopped. The same command resumes the sweep.\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

class SweepCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"SWEEP.yaml", "Run or resume a sweep, and tabulate its points", 1, 1,
            "A sweep is as short as {workload: add.yaml, axes: {l2.capacity: [96 MiB, 192 MiB]}}; its `platform` and "
            "`set`\n"
            "apply to every point. It writes results.csv and report.html. Manual: sweeps.md."};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("out", po::value(&out_)->value_name("DIR"), "Where results go (default: out/SWEEP)");
    add_jobs_option(options, runner_.pool);
    add("goal", po::value(&goals_)->value_name("KEY[:max]"), "Rank by this column; twice for a Pareto front");
    add("timeout", po::value(&timeout_)->value_name("SECONDS"), "Fail a point that takes longer");
    add("slurm", po::bool_switch(&uses_slurm_), "Run as a Slurm job array");
    add("hosts", po::value(&hosts_)->value_name("LOGINS"), "Run through GNU parallel, as in 8/ann,16/bob");
    add("shards", po::value(&shards_)->value_name("N"), "Pieces for --slurm or --hosts (default: 64)");
    add("pass", po::value(&passed_)->value_name("OPTION"), "Hand an option to sbatch or parallel: --pass=--time=60");
    add("shard", po::value(&shard_)->value_name("I/N"), "Run only every Nth point, from the Ith, and write no table");
    add("collect", po::bool_switch(&runner_.only_collects), "Run nothing, and tabulate the points that are there");
  }

  int run(const std::vector<std::string>& operands) override {
    const std::filesystem::path file = operands[0];
    Sweep sweep(file);
    check_options(sweep);
    refuse_misplaced_overrides(sweep.input(0).overrides);
    runner_.out = out_.empty() ? "out" / file.stem() : std::filesystem::path(out_);
    if (exists(runner_.out / "result.json")) {
      throw InputError("{}: holds a run, whose report would be lost; give another --out", runner_.out.string());
    }
    refuse_to_lose(runner_.out / "results.csv", "status,reason,");
    refuse_to_lose(runner_.out / "report.html", kReportMark);
    // Only checked, and not held: shards and commands share a sweep's folder, and lock its points.
    if (shard_.empty()) static_cast<void>(OutputFolder(runner_.out));
    for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, stop_sweep));

    if (uses_slurm_ || !hosts_.empty()) run_elsewhere(file, sweep);
    const std::vector<PointOutcome> outcomes = runner_.run(sweep);
    if (shard_.empty()) refuse_if_all_are(outcomes);
    std::cout << tally(outcomes);
    if (!shard_.empty()) return 0;

    const SweepTable table(sweep, outcomes, runner_.out);
    create_directories(runner_.out);
    std::cout << table.summary();
    write_file(runner_.out / "results.csv", table.csv());
    write_file(runner_.out / "report.html", report_page(table.report()));
    std::cout << fmt::format("\nWrote results.csv and report.html in {}\n", runner_.out.string());
    return 0;
  }

 private:
  void check_options(Sweep& sweep) {
    const std::array modes{uses_slurm_, !hosts_.empty(), !shard_.empty(), runner_.only_collects};
    if (std::ranges::count(modes, true) > 1) {
      throw InputError("give only one of --slurm, --hosts, --shard and --collect");
    }
    if ((!passed_.empty() || !shards_.empty()) && !uses_slurm_ && hosts_.empty()) {
      throw InputError("--pass and --shards need --slurm or --hosts");
    }
    runner_.pool.timeout_seconds = static_cast<unsigned>(whole_option("--timeout", timeout_, {0, 10'000'000}));
    if (!shard_.empty()) {
      const std::size_t slash = shard_.find('/');
      if (slash == std::string::npos) throw InputError("--shard: '{}' is not I/N, as in 1/8", shard_);
      runner_.shards = whole_option("--shard", shard_.substr(slash + 1), {1, kMaxSweepPoints});
      runner_.shard = whole_option("--shard", shard_.substr(0, slash), {1, runner_.shards}) - 1;
    }
    if (goals_.size() > 2) throw InputError("--goal: give one, or two for a Pareto front");
    if (!goals_.empty()) sweep.goals.clear();
    for (const std::string& goal : goals_) sweep.goals.push_back(Goal::parse(goal, "--goal"));
  }

  void run_elsewhere(const std::filesystem::path& file, const Sweep& sweep) {
    const Count shards = shards_.empty() ? 64 : whole_option("--shards", shards_, {1, 10'000});
    const ClusterSweep cluster{file, runner_.out, std::min(shards, sweep.size()), runner_.pool.timeout_seconds,
                               passed_};
    if (uses_slurm_) {
      cluster.run_as_slurm_array();
    } else {
      cluster.run_over_hosts(hosts_);
    }
    runner_.only_collects = true;
  }

  /// The fault is then the sweep's, such as a misspelt axis, and an earlier table should stay.
  static void refuse_if_all_are(const std::vector<PointOutcome>& outcomes) {
    if (std::ranges::count(outcomes, "refused", &PointOutcome::status) < std::ssize(outcomes)) return;
    throw InputError("every point was refused; the first: {}", outcomes.front().reason);
  }

  [[nodiscard]] std::string tally(const std::vector<PointOutcome>& outcomes) const {
    const auto count = [&](const char* status) { return std::ranges::count(outcomes, status, &PointOutcome::status); };
    const auto simulated = std::ranges::count(outcomes, true, &PointOutcome::was_run);
    std::string text =
        fmt::format("{} points: {} ok, {} refused, {} failed{}\n", outcomes.size(), count("ok"), count("refused"),
                    count("failed"), runner_.only_collects ? "" : fmt::format(" ({} simulated now)", simulated));
    for (const char* status : {"refused", "failed"}) {
      const auto first = std::ranges::find(outcomes, status, &PointOutcome::status);
      if (first != outcomes.end()) text += fmt::format("  first {}: {}\n", status, first->reason);
    }
    return text;
  }

  SweepRunner runner_;
  std::string out_;
  std::string timeout_ = "0";
  std::string hosts_;
  std::string shards_;
  std::string shard_;
  std::vector<std::string> goals_;
  std::vector<std::string> passed_;
  bool uses_slurm_ = false;
};

const Commands::Registration<SweepCommand> kSweepCommand("sweep");

}  // namespace
}  // namespace atlasim
