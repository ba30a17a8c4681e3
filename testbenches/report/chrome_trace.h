// trace.json: every instruction and flag, for Perfetto or chrome://tracing.
#pragma once

#include <fstream>

#include "testbenches/report/cores.h"
#include "testbenches/run/simulation.h"

namespace atlasim {

/// Written as the run goes, so memory does not grow with it. A failed run's trace is closed too.
class ChromeTrace : public Observer {
 public:
  /// Follows the first `cores` cores of each kind.
  ChromeTrace(const std::filesystem::path& folder, Count cores) : path_(folder / "trace.json"), most_cores_(cores) {}

  void begin(Chip& chip, const Experiment& experiment) override;
  void end(Chip& chip, const Json* result) override;

 private:
  struct Process {
    std::size_t id = 0;
    /// When each lane of a pipe is free. Slices in one lane must not overlap, but instructions do.
    std::array<std::vector<Cycle>, kPipes> lanes;
    /// How many sets and waits each flag has seen: the nth wait answers the nth set.
    std::map<std::size_t, std::array<Count, 2>> flags;
  };

  void record(Process& process, const Instruction& instruction, Cycle end);
  std::size_t take_lane(Process& process, Pipe pipe, Cycle start, Cycle end);
  void name_track(std::string_view kind, std::size_t process, std::size_t lane, const std::string& name);

  std::filesystem::path path_;
  Count most_cores_;
  std::ofstream file_;
  const Experiment* experiment_ = nullptr;
  Cycle epoch_ = 0;
  std::deque<Process> processes_;
};

}  // namespace atlasim
