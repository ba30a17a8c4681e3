#include "testbenches/report/timeline.h"

namespace atlasim {

Cycle Timeline::sample(Cycle now) {
  if (samples_.size() == kMaxSamples) {
    for (std::size_t i = 1; i < kMaxSamples / 2; ++i) samples_[i] = std::move(samples_[2 * i]);
    samples_.resize(kMaxSamples / 2);
    window_ *= 2;
  }
  // A sliver of a window at the end would show only noise.
  if (samples_.size() > 1 && now < samples_.back().at + window_ / 2) samples_.pop_back();
  Sample& sample = samples_.emplace_back();
  sample.at = now;
  for (const Probes::Gauge& gauge : gauges_) sample.values.push_back(gauge.read());
  return now + window_;
}

Json Timeline::to_json(Clock clock) const {
  Json timeline{{"edges_us", Json::array()}, {"series", Json::object()}};
  for (const Sample& sample : samples_) timeline["edges_us"].push_back(clock.microseconds(sample.at));
  for (std::size_t gauge = 0; gauge < gauges_.size(); ++gauge) {
    std::vector<double> values;
    for (std::size_t i = 1; i < samples_.size(); ++i) {
      const double value = samples_[i].values[gauge];
      const double rate = ratio(value - samples_[i - 1].values[gauge], samples_[i].at - samples_[i - 1].at);
      values.push_back(gauges_[gauge].is_total ? std::round(rate * 1e3) / 1e3 : value);
    }
    timeline["series"][gauges_[gauge].name] = values;
  }
  return timeline;
}

}  // namespace atlasim
