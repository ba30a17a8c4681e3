// Observers that write down what reaches the DRAM, and what its controller makes of that.
#pragma once

#include <fstream>

#include "testbenches/run/simulation.h"
#include "testbenches/traffic/trace_format.h"

namespace atlasim {

/// The requests of the measured passes, as a trace that the `trace` kernel or the format's own tool replays.
class DramTraceRecorder final : public Observer {
 public:
  /// Throws `InputError` unless `format` is one of `kTraceFormatNames`.
  DramTraceRecorder(const std::filesystem::path& folder, const std::string& format);

  void begin(Chip& chip, const Experiment& experiment) override;
  void end(Chip& /*chip*/, const Json* /*result*/) override { file_.close(); }

 private:
  void write(const Transaction& transaction, DramClock clock, Bytes burst_size);

  TraceFormat format_;
  std::ofstream file_;
};

/// Every command of the measured passes, in order of time.
class DramCommandRecorder final : public Observer {
 public:
  explicit DramCommandRecorder(const std::filesystem::path& folder);

  void begin(Chip& chip, const Experiment& experiment) override;
  Cycle sample(Chip& chip) override;
  void end(Chip& chip, const Json* result) override;

 private:
  void write_before(DramClock clock);

  std::ofstream file_;
  std::vector<DramCommand> pending_;
};

}  // namespace atlasim
