// Tasks in processes of their own, as SystemC elaborates only once in each.
#pragma once

#include <functional>
#include <string>

#include "models/common/numbers.h"

namespace atlasim {

struct TaskEnd {
  bool has_returned = false;
  std::string text;  ///< What the task returned, or else why it did not.
};

struct ProcessPool {
  Count jobs = all_cores();
  unsigned timeout_seconds = 0;  ///< For each task; 0 for none.

  static Count all_cores();

  /// Forks for `task(0)` to `task(count - 1)`, `jobs` at a time, and calls `on_end` here as each ends.
  /// The caller must not have elaborated. Tasks die with it, however it is killed.
  void run(Count count, const std::function<std::string(Count)>& task,
           const std::function<void(Count, const TaskEnd&)>& on_end) const;
};

}  // namespace atlasim
