// One pipe of an AI Core: a finite in-order queue, and the instructions under way.
#pragma once

#include <deque>

#include "models/core/pipe_state.h"

namespace atlasim {

class AiCore;

/// Instructions start in order and may overlap; they retire in order. A flag is set as it retires.
class Pipeline {
 public:
  /// `engine` is null for a pipe that does not reach global memory.
  Pipeline(AiCore& core, Pipe pipe, CopyEngine* engine);

  PipeTimer timer;

  [[nodiscard]] Count queued() const { return queue_.size(); }
  [[nodiscard]] bool is_drained() const { return queue_.empty() && running_.empty(); }
  [[nodiscard]] bool is_stalled_on(PipeState reason) const { return stall_ == reason; }
  /// The instruction that cannot start, if any.
  [[nodiscard]] const Instruction* head() const { return queue_.empty() ? nullptr : queue_.front(); }

  void push(Instruction& instruction);
  /// Something that the pipe may be waiting for has happened.
  void poke();
  /// The state to show while the pipe has nothing of its own: the scalar pipe shows the issue stage's.
  void set_background(PipeState state);
  void expose(Probes& probes, const std::string& name);

 private:
  void advance();
  bool try_start(Instruction& instruction);
  /// Takes what the instruction waits for, or returns false and leaves the reason in `stall_`.
  bool is_ready(Instruction& instruction);
  bool may_use_l0c(Instruction& instruction);
  void release_l0c(const Instruction& instruction);
  void start_compute(Instruction& instruction);
  void start_copy(Instruction& instruction);
  void move_data(Instruction& instruction);
  void complete(Instruction& instruction);
  void retire();
  void show_state();

  AiCore& core_;
  Wheel& wheel_;
  Pipe pipe_;
  CopyEngine* engine_;
  std::deque<Instruction*> queue_;
  std::deque<Instruction*> running_;
  Count working_ = 0;  ///< Copies and computations that are not done.
  Cycle free_at_ = 0;
  Cycle head_since_ = kNever;
  Cycle trailing_since_ = kNever;
  PipeState stall_ = PipeState::idle;
  PipeState background_ = PipeState::idle;
  Timer advance_;
  Signal queue_signal_;
  Signal tensor_signal_;
  Signal line_signal_;  ///< The source line of the oldest instruction that is running or stalled.
};

}  // namespace atlasim
