// Records a platform's probes as waveforms.
#pragma once

#include "models/common/clock.h"
#include "waves/change_sorter.h"
#include "waves/vcd_writer.h"
#include "waves/wave.h"

namespace atlasim {

/// The pattern that stands for the default choice of signals.
inline constexpr std::string_view kOverviewPattern = "overview";

struct WaveOptions {
  std::vector<std::string> patterns{std::string(kOverviewPattern)};
  Duration from;  ///< From the start of the recording, as is `to`.
  std::optional<Duration> to;
  Duration window{250, false};  ///< Over which gauges are averaged.
  bool as_fst = false;
  Bytes most_bytes = 2 * kGiB;  ///< The dump ends early once it is this large.
};

/// Leaves `waves.vcd` or `waves.fst` in a folder, with a layout for GTKWave. The probes must outlive it.
class WaveRecorder {
 public:
  /// Time 0 is cycle `epoch`. `tensors` names the values of tensor signals, from 1.
  /// Throws `InputError` for a pattern that selects nothing, or an empty span.
  WaveRecorder(const Probes& probes, const std::vector<std::string>& tensors, Clock clock, Cycle epoch,
               const WaveOptions& options, std::filesystem::path folder);
  WaveRecorder(const WaveRecorder&) = delete;
  WaveRecorder& operator=(const WaveRecorder&) = delete;
  ~WaveRecorder() { stop_watching(); }

  /// Reads the gauges and writes what is final. The models must have settled. Returns the cycle of the next call.
  Cycle sample(Cycle now);
  /// Ends the dump at `now`, and writes the other files.
  void finish(Cycle now);

  /// Whether `WaveOptions::most_bytes` ended the dump.
  [[nodiscard]] bool was_cut_short() const { return was_cut_short_; }
  /// The cycles that the dump covers; none if the run ended before them.
  [[nodiscard]] Span span() const { return span_; }

 private:
  struct Reading {
    Probes::Gauge gauge;
    double last = 0;
  };
  /// The waves of `signals`, in order, and then those of `readings`.
  struct Selection {
    std::vector<Wave> waves;
    std::vector<Signal*> signals;
    std::vector<Reading> readings;
  };

  static Selection select(const Probes& probes, const std::vector<std::string>& tensors, Clock clock,
                          const std::vector<std::string>& patterns);
  void read_gauges(Cycle now);
  void write_until(Cycle end);
  void stop_watching();
  [[nodiscard]] Count picoseconds(Cycle cycle) const;

  Clock clock_;
  Cycle epoch_;
  Span span_;
  Cycle window_;
  Cycle look_back_;
  bool as_fst_;
  Bytes most_bytes_;
  std::filesystem::path folder_;
  Selection selection_;
  std::vector<Signal::Listener> listeners_;
  ChangeSorter sorter_;
  VcdWriter vcd_;
  Cycle last_reading_;
  bool was_cut_short_ = false;
};

}  // namespace atlasim
