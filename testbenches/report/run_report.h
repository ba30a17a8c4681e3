// report.html for one run.
#pragma once

#include "testbenches/report/timeline.h"
#include "testbenches/run/simulation.h"

namespace atlasim {

/// Writes `folder`/report.html, unless the workload failed.
class RunReport : public Observer {
 public:
  /// `what_if` gives the ranking of changes for a result, as an array.
  explicit RunReport(const std::filesystem::path& folder, std::function<Json(const Json&)> what_if)
      : path_(folder / "report.html"), what_if_(std::move(what_if)) {}

  void begin(Chip& chip, const Experiment& experiment) override;
  Cycle sample(Chip& chip) override;
  void end(Chip& chip, const Json* result) override;

 private:
  void follow_first_instructions(Chip& chip, CoreKind kind);

  std::filesystem::path path_;
  std::function<Json(const Json&)> what_if_;
  const Experiment* experiment_ = nullptr;
  std::optional<Timeline> timeline_;
  Json instructions_ = Json::array();
};

}  // namespace atlasim
