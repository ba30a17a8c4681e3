// A line on standard error, for runs that take long enough to wonder about.
#pragma once

#include <chrono>

#include "testbenches/run/simulation.h"

namespace atlasim {

class Progress : public Observer {
 public:
  void begin(Chip& chip, const Experiment& experiment) override;
  Cycle sample(Chip& chip) override;
  void end(Chip& chip, const Json* result) override;

 private:
  const Kernel* kernel_ = nullptr;
  std::chrono::steady_clock::time_point next_line_ = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  bool has_printed_ = false;
};

}  // namespace atlasim
