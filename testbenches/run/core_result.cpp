#include "testbenches/run/core_result.h"

#include <fmt/core.h>

namespace atlasim {
namespace {

using CoreList = std::vector<const AiCore*>;

template <class Of>
double mean_over(const CoreList& cores, Of of) {
  double sum = 0;
  for (const AiCore* core : cores) sum += static_cast<double>(of(*core));
  return ratio(sum, cores.size());
}

/// What limits a copy engine while it is busy: its port, its requests in flight, or plain latency.
void add_engine_figures(Json& figures, const CoreList& cores, Pipe pipe, const Clock& clock) {
  double busy = 0;
  double port = 0;
  double request_slots = 0;
  Bytes bytes = 0;
  Count requests = 0;
  Cycle request_cycles = 0;
  for (const AiCore* core : cores) {
    const CopyEngine* engine = core->engine(pipe);
    if (engine == nullptr) continue;
    const auto cycles = static_cast<double>(core->cycles_in(pipe, PipeState::busy));
    busy += cycles;
    port += engine->bus().busy_cycles();
    request_slots += cycles * static_cast<double>(engine->max_requests());
    requests += engine->counters.requests;
    request_cycles += engine->counters.request_cycles;
    bytes += engine->counters.read_bytes + engine->counters.write_bytes;
  }
  if (requests == 0) return;
  figures["bytes"] = bytes;
  figures["requests"] = requests;
  figures["latency_ns"] = 1e3 * clock.microseconds(ratio(request_cycles, requests));
  figures["port_use"] = std::min(1.0, ratio(port, busy));
  figures["request_slot_use"] = ratio(request_cycles, request_slots);
}

Json pipe_figures(const CoreList& cores, Pipe pipe, const Clock& clock) {
  const auto time_in = [&](PipeState state) {
    return clock.microseconds(mean_over(cores, [&](const AiCore& core) { return core.cycles_in(pipe, state); }));
  };
  Json figures{
      {"busy_us", time_in(PipeState::busy)}, {"idle_us", time_in(PipeState::idle)}, {"stalls_us", Json::object()}};
  for (auto state = static_cast<std::size_t>(PipeState::wait_pipes); state < kPipeStateNames.size(); ++state) {
    const double stalled = time_in(static_cast<PipeState>(state));
    if (stalled > 0) figures["stalls_us"][std::string(kPipeStateNames[state])] = stalled;
  }
  add_engine_figures(figures, cores, pipe, clock);
  return figures;
}

}  // namespace

Activity core_activity(const Chip& chip) {
  CoreList cores;
  CoreTimes times;
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
    for (const AiCore& core : chip.cores(kind)) {
      if (!core.was_launched()) continue;
      cores.push_back(&core);
      times.add(core.start(), core.end());
    }
  }
  Activity activity = times.activity(chip);

  for (const Pipe pipe : kAllPipes) {
    activity.figures["pipes"][std::string(name_of(pipe))] = pipe_figures(cores, pipe, chip.config.clock);
    // The busiest core, since it is the one that ends the run.
    Cycle busiest = 0;
    for (const AiCore* core : cores) {
      busiest = std::max(busiest, core->cycles_in(pipe, PipeState::busy));
      if (core->engine(pipe) == nullptr) continue;
      activity.read_bytes += core->engine(pipe)->counters.read_bytes;
      activity.write_bytes += core->engine(pipe)->counters.write_bytes;
    }
    if (busiest > 0) activity.utilisation[fmt::format("core.{}", name_of(pipe))] = ratio(busiest, activity.elapsed);
  }
  activity.utilisation["launch"] = times.launch_share(activity.elapsed);

  WorkCounters work;
  for (const AiCore* core : cores) {
    work.cube_operations += core->work.cube_operations;
    work.vector_operations += core->work.vector_operations;
  }
  activity.figures["work"] = {{"cube_operations", work.cube_operations}, {"vector_operations", work.vector_operations}};
  return activity;
}

}  // namespace atlasim
