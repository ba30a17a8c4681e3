// How far a run has come.
#pragma once

#include "testbenches/common/status_line.h"
#include "testbenches/run/simulation.h"

namespace atlasim {

class Progress : public Observer {
 public:
  void begin(Chip& chip, const Experiment& experiment) override;
  Cycle sample(Chip& chip) override;
  void end(Chip& /*chip*/, const Json* /*result*/) override { line_.clear(); }

 private:
  const Kernel* kernel_ = nullptr;
  StatusLine line_;
};

}  // namespace atlasim
