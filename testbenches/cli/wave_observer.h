// The `--waves` options of `atlasim run`, and the observer that serves them.
#pragma once

#include "testbenches/cli/command.h"
#include "testbenches/run/simulation.h"
#include "waves/wave_recorder.h"

namespace atlasim {

class WaveObserver : public Observer {
 public:
  void add_options(po::options_description& options);
  /// Each of the options asks for waves.
  [[nodiscard]] bool is_wanted() const { return is_wanted_; }
  Observer* writing_into(std::filesystem::path folder) {
    folder_ = std::move(folder);
    return this;
  }

  void begin(Chip& chip, const Experiment& experiment) override;
  Cycle sample(Chip& chip) override;
  void end(Chip& chip, const Json* result) override;

 private:
  bool is_wanted_ = false;
  WaveOptions options_;
  std::filesystem::path folder_;
  std::unique_ptr<WaveRecorder> recorder_;
};

}  // namespace atlasim
