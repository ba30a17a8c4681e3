// One run, from an experiment to its result.
#pragma once

#include "testbenches/common/json.h"
#include "testbenches/input/experiment.h"

namespace atlasim {

/// Watches a run, and may leave files. It must not change the result.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The measured passes have been launched, and start at `chip.epoch()`.
  virtual void begin(Chip& /*chip*/, const Experiment& /*experiment*/) {}
  /// Called at the cycles that it asks for, while the run lasts: first at the epoch.
  virtual Cycle sample(Chip& /*chip*/) { return kNever; }
  /// The run is over. `result` is null if the workload failed.
  virtual void end(Chip& /*chip*/, const Json* /*result*/) {}
};

struct SimulationOptions {
  bool check_data = false;
  std::filesystem::path folder;  ///< For the kernel's own files.
  std::vector<Observer*> observers;
  Binder bind = bind_directly;
};

/// SystemC elaborates once, so a process calls this once. Throws `WorkloadFault`.
Json simulate(const Experiment& experiment, const SimulationOptions& options = {});

}  // namespace atlasim
