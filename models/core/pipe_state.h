// What a pipe is doing in any one cycle.
#pragma once

#include "models/common/state_timer.h"
#include "models/core/instruction.h"

namespace atlasim {

/// After `wait_cores` come `waiting_for(pipe)` and then `queue_full(pipe)`, for each pipe.
enum class PipeState : std::uint8_t { idle, busy, wait_pipes, wait_cores };

constexpr PipeState waiting_for(Pipe pipe) { return static_cast<PipeState>(4 + index(pipe)); }
constexpr PipeState queue_full(Pipe pipe) { return static_cast<PipeState>(4 + kPipes + index(pipe)); }

inline constexpr std::array<std::string_view, 4 + 2 * kPipes> kPipeStateNames{
    "idle",      "busy",      "wait_pipes",  "wait_cores",  "wait_scalar",  "wait_mte1",
    "wait_mte2", "wait_mte3", "wait_vector", "wait_cube",   "wait_fixpipe", "full_scalar",
    "full_mte1", "full_mte2", "full_mte3",   "full_vector", "full_cube",    "full_fixpipe"};

using PipeTimer = StateTimer<PipeState, kPipeStateNames.size()>;

}  // namespace atlasim
