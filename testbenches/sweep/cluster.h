// Handing the shards of a sweep to Slurm or to GNU parallel. All hosts see the same files at the same paths.
#pragma once

#include <filesystem>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// Each call returns when all shards have ended, and throws if any did not end well.
struct ClusterSweep {
  std::filesystem::path sweep_file;
  std::filesystem::path out;
  Count shards = 1;
  unsigned timeout_seconds = 0;
  std::vector<std::string> options;  ///< For sbatch or parallel.

  void run_as_slurm_array() const;
  /// `hosts` is as for parallel's `--sshlogin`.
  void run_over_hosts(const std::string& hosts) const;
};

}  // namespace atlasim
