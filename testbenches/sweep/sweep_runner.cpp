#include "testbenches/sweep/sweep_runner.h"

#include <fcntl.h>
#include <sys/file.h>

#include <boost/algorithm/string/replace.hpp>

#include "testbenches/common/batch_progress.h"
#include "testbenches/common/files.h"
#include "testbenches/run/result_file.h"
#include "testbenches/run/simulation.h"
#include "testbenches/sweep/fingerprint.h"

namespace atlasim {
namespace {

/// point.json, which is written last: a point that has none was cut short.
struct PointRecord {
  Count version = 1;
  std::string fingerprint;  ///< Empty after a crash, which may be the host's fault and is tried again.
  std::string status;
  std::string reason;
  bool was_run = false;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(PointRecord, version, fingerprint, status, reason, was_run)

  [[nodiscard]] std::string text() const { return json_text(nlohmann::json(*this), 1); }
};

std::optional<PointRecord> stored_record(const std::filesystem::path& folder) {
  try {
    auto record = nlohmann::json::parse(std::ifstream(folder / "point.json")).get<PointRecord>();
    record.was_run = false;
    const bool is_whole =
        record.status != "ok" || (Json::accept(std::ifstream(folder / kResultFile)) && exists(folder / kConfigFile));
    if (record.version == PointRecord().version && is_whole) return record;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  return std::nullopt;
}

PointRecord ended_as(std::string status, std::string reason) {
  return {.fingerprint = "", .status = std::move(status), .reason = std::move(reason)};
}

PointRecord simulate_into(const Experiment& experiment, const std::filesystem::path& folder) {
  try {
    SimulationOptions options;
    options.folder = folder;
    write_result(folder, simulate(experiment, options));
    return ended_as("ok", "");
  } catch (const WorkloadFault& fault) {
    return ended_as("failed", fault.what());
  }
}

/// In the point's own process.
PointRecord run_point(const Sweep& sweep, Count point, const SweepRunner& runner, const std::string& program) {
  const std::filesystem::path folder = runner.out / point_folder(sweep, point);
  try {
    const Experiment experiment(sweep.input(point));
    const std::string config = experiment.config_yaml();
    const std::string fingerprint = program + input_fingerprint(experiment, config);
    if (!runner.only_collects) {
      create_directories(folder);
      // Held until the process ends, so that two commands on one folder share the work.
      flock(open(folder.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX);
    }
    const std::optional<PointRecord> stored = stored_record(folder);
    const bool may_reuse = runner.only_collects || !experiment.kernel().has_unnamed_inputs();
    if (may_reuse && stored && stored->fingerprint == fingerprint) return *stored;
    // Whether another build's point is out of date cannot be told without running it.
    if (runner.only_collects) {
      return stored && !stored->fingerprint.starts_with(program) ? *stored : ended_as("failed", "not run yet");
    }

    remove(folder / "point.json");
    remove(folder / kResultFile);
    write_file(folder / kConfigFile, config);
    PointRecord record = simulate_into(experiment, folder);
    record.fingerprint = fingerprint;
    record.was_run = true;
    write_file(folder / "point.json", record.text());
    return record;
  } catch (const InputError& error) {
    return ended_as("refused", error.what());
  }
}

}  // namespace

std::vector<PointOutcome> SweepRunner::run(const Sweep& sweep) const {
  const std::string program = program_fingerprint();
  std::vector<PointOutcome> outcomes(shard < sweep.size() ? ceil_div(sweep.size() - shard, shards) : 0);
  BatchProgress progress(outcomes.size(), "points");
  Count foreign = 0;
  const auto task = [&](Count index) { return run_point(sweep, shard + index * shards, *this, program).text(); };
  pool.run(outcomes.size(), task, [&](Count index, const TaskEnd& end) {
    const std::filesystem::path folder = out / point_folder(sweep, shard + index * shards);
    PointRecord record = ended_as("failed", end.text);
    if (end.has_returned) {
      record = nlohmann::json::parse(end.text).get<PointRecord>();
    } else if (!only_collects) {
      record.was_run = true;
      create_directories(folder);
      write_file(folder / "point.json", record.text());
    }
    boost::replace_all(record.reason, absolute(folder).string() + "/", "");
    boost::replace_all(record.reason, folder.string() + "/", "");
    boost::replace_all(record.reason, "\n", " ");
    outcomes[index] = {record.status, record.reason, record.was_run};
    if (!record.fingerprint.empty() && !record.fingerprint.starts_with(program)) ++foreign;
    progress.advance(record.was_run);
  });
  if (foreign > 0) {
    fmt::print(stderr, "warning: {} point(s) are from another build of atlasim, and may be out of date\n", foreign);
  }
  return outcomes;
}

}  // namespace atlasim
