// Gauges over the whole of a run whose length is not known, in bounded memory.
#pragma once

#include "models/common/clock.h"
#include "models/common/probes.h"
#include "testbenches/common/json.h"

namespace atlasim {

/// When its samples fill up, it drops every second one and doubles its window.
class Timeline {
 public:
  static constexpr std::size_t kMaxSamples = 256;

  explicit Timeline(std::vector<Probes::Gauge> gauges) : gauges_(std::move(gauges)) {}

  /// `now` counts from the start. Returns when it wants to be called next.
  Cycle sample(Cycle now);
  /// `edges_us`, and under `series` each gauge between them: a total's rate per cycle, or a level.
  [[nodiscard]] Json to_json(Clock clock) const;

 private:
  struct Sample {
    Cycle at = 0;
    std::vector<double> values;
  };

  std::vector<Probes::Gauge> gauges_;
  std::vector<Sample> samples_;
  Cycle window_ = 32;
};

}  // namespace atlasim
