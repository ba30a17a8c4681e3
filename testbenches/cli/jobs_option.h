// `--jobs`, for every command that runs many simulations.
#pragma once

#include "models/common/errors.h"
#include "testbenches/cli/command.h"
#include "testbenches/common/process_pool.h"

namespace atlasim {

inline void add_jobs_option(po::options_description& options, ProcessPool& pool) {
  static constexpr int kMaxJobs = 1000;
  const auto set = [&pool](int jobs) {
    if (jobs < 1 || jobs > kMaxJobs) throw InputError("--jobs: allowed: 1 to {}", kMaxJobs);
    pool.jobs = static_cast<Count>(jobs);
  };
  options.add_options()("jobs,j", po::value<int>()->notifier(set)->value_name("N"),
                        "Runs at a time (default: all cores)");
}

}  // namespace atlasim
