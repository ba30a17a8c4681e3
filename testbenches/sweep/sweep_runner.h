// Running the points of a sweep, each in its own process and folder, unless they have been run already.
#pragma once

#include "testbenches/common/process_pool.h"
#include "testbenches/sweep/sweep.h"

namespace atlasim {

struct PointOutcome {
  std::string status;  ///< ok, refused or failed.
  std::string reason;
  bool was_run = false;  ///< Now, and not by an earlier command.

  [[nodiscard]] bool is_ok() const { return status == "ok"; }
};

struct SweepRunner {
  std::filesystem::path out;
  ProcessPool pool;
  /// Only the points whose number leaves the remainder `shard` when divided by `shards`.
  Count shard = 0;
  Count shards = 1;
  bool only_collects = false;  ///< Simulate nothing: a point with no result has failed.

  /// The outcomes of the shard's points, in order. Shows progress on standard error.
  [[nodiscard]] std::vector<PointOutcome> run(const Sweep& sweep) const;
};

/// Under the sweep's folder.
inline std::filesystem::path point_folder(const Sweep& sweep, Count point) {
  return std::filesystem::path("points") / sweep.folder_name(point);
}

}  // namespace atlasim
