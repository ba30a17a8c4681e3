#include "testbenches/sweep/cluster.h"

#include <fmt/core.h>

#include <algorithm>

#include "testbenches/common/child_program.h"
#include "testbenches/common/files.h"

namespace atlasim {
namespace {

void run_launcher(const std::vector<std::string>& words, const std::string& where_to_look) {
  if (run_program(words) != 0) {
    throw std::runtime_error(fmt::format(
        "{} did not finish every shard; see {}. The same command resumes, and --collect tabulates what there is",
        words[0], where_to_look));
  }
}

// Paths travel as arguments, never inside a command line, so no shell reads them.
std::vector<std::string> shard_arguments(const ClusterSweep& sweep) {
  return {std::filesystem::canonical("/proc/self/exe"), "sweep", absolute(sweep.sweep_file),
          "--out=" + absolute(sweep.out).string(), fmt::format("--timeout={}", sweep.timeout_seconds)};
}

}  // namespace

void ClusterSweep::run_as_slurm_array() const {
  const std::filesystem::path logs = absolute(out) / "slurm";
  create_directories(logs);
  write_file(logs / "job.sh", fmt::format(R"(#!/bin/sh
exec "$@" --jobs "${{SLURM_CPUS_PER_TASK:-1}}" --shard "$SLURM_ARRAY_TASK_ID/{}"
)",
                                          shards));
  std::vector<std::string> words{"sbatch",
                                 "--wait",
                                 "--job-name=atlasim",
                                 fmt::format("--array=1-{}", shards),
                                 "--chdir=" + logs.string(),
                                 "--output=%A_%a.log"};
  words.insert(words.end(), options.begin(), options.end());
  words.push_back(logs / "job.sh");
  std::ranges::copy(shard_arguments(*this), std::back_inserter(words));
  run_launcher(words, "the logs in " + logs.string());
}

void ClusterSweep::run_over_hosts(const std::string& hosts) const {
  std::vector<std::string> words{"parallel", "--sshlogin", hosts};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"exec", "{}", "--jobs=1"});
  for (const std::string& argument : shard_arguments(*this)) words.insert(words.end(), {":::", argument});
  words.emplace_back(":::");
  for (Count shard = 1; shard <= shards; ++shard) words.push_back(fmt::format("--shard={}/{}", shard, shards));
  run_launcher(words, "its messages above");
}

}  // namespace atlasim
