#include "models/core/pipeline.h"

#include <cstring>

#include "models/common/prefetch.h"
#include "models/core/ai_core.h"

namespace atlasim {
namespace {

/// The part of L0C that a multiply writes or a store reads, in pieces of the unit flag.
Span unit_flag_pieces(const Instruction& instruction) {
  const Region& region = instruction.pipe == Pipe::cube ? instruction.writes.front() : instruction.reads.front();
  return {region.offset / kUnitFlagBytes, ceil_div(region.end(), kUnitFlagBytes)};
}

void mark_pieces(std::vector<bool>& marks, Span pieces, bool value) {
  std::fill_n(marks.begin() + static_cast<std::ptrdiff_t>(pieces.begin), pieces.size(), value);
}

/// A copy's default effect: its packed rows to or from the runs of its region.
void exchange_rows(Instruction& instruction, const Region& region, std::byte* buffer) {
  for (Count run = 0, done = 0; run < region.count && done < instruction.staging.size(); ++run, done += region.bytes) {
    std::byte* local = buffer + run * region.stride;
    std::byte* packed = instruction.staging.data() + done;
    std::memcpy(instruction.is_write ? packed : local, instruction.is_write ? local : packed,
                std::min(region.bytes, instruction.staging.size() - done));
  }
}

}  // namespace

Pipeline::Pipeline(AiCore& core, Pipe pipe, CopyEngine* engine)
    : core_(core), wheel_(core.context_.wheel), pipe_(pipe), engine_(engine) {
  if (engine_ == nullptr) return;
  engine_->on_sent = [this](Copy& copy) {
    const auto& instruction = static_cast<Instruction&>(copy);
    if (instruction.unit_flag != UnitFlag::off) release_l0c(instruction);
    poke();
  };
  engine_->on_done = [this](Copy& copy) {
    auto& instruction = static_cast<Instruction&>(copy);
    if (!instruction.is_write) move_data(instruction);
    instruction.staging = std::vector<std::byte>();  // Instructions are pooled by the hundred.
    complete(instruction);
  };
}

void Pipeline::push(Instruction& instruction) {
  queue_.push_back(&instruction);
  if (queue_.size() == 1) advance();
  queue_signal_.set(wheel_.now(), queue_.size());
}

void Pipeline::poke() {
  if (!queue_.empty()) wheel_.wake<&Pipeline::advance>(this, advance_, wheel_.now());
}

void Pipeline::set_background(PipeState state) {
  background_ = state;
  show_state();
}

void Pipeline::advance() {
  stall_ = PipeState::idle;
  const Count before = queue_.size();
  while (!queue_.empty() && try_start(*queue_.front())) {
    queue_.pop_front();
    if (queue_.size() > 1) prefetch<4>(queue_[1]);
    head_since_ = kNever;
    retire();
  }
  show_state();
  if (queue_.size() == before) return;
  queue_signal_.set(wheel_.now(), queue_.size());
  core_.poke_issue();
}

bool Pipeline::is_ready(Instruction& instruction) {
  const auto unless = [this](bool is_ready, PipeState reason) {
    if (!is_ready) stall_ = reason;
    return is_ready;
  };
  switch (instruction.op) {
    case Instruction::Op::compute:
      if (free_at_ > wheel_.now()) {
        wheel_.wake<&Pipeline::advance>(this, advance_, free_at_);
        return false;
      }
      return may_use_l0c(instruction);
    case Instruction::Op::copy: return engine_->is_free() && may_use_l0c(instruction);
    case Instruction::Op::wait_flag:
      return unless(core_.take_flag(instruction.peer, pipe_, instruction.id), waiting_for(instruction.peer));
    case Instruction::Op::barrier:
      return unless(pipe_ == Pipe::scalar ? core_.others_are_drained() : running_.empty(), PipeState::wait_pipes);
    case Instruction::Op::await:
      return unless(instruction.rendezvous->try_pass(instruction.id, [this] { poke(); }), PipeState::wait_cores);
    case Instruction::Op::set_flag:
    case Instruction::Op::signal: break;
  }
  return true;
}

bool Pipeline::try_start(Instruction& instruction) {
  head_since_ = std::min(head_since_, wheel_.now());
  if (!is_ready(instruction)) return false;
  if (core_.hazards_) [[unlikely]] {
    core_.check_for_hazard(instruction);
  }
  const bool is_work = instruction.op == Instruction::Op::copy || instruction.op == Instruction::Op::compute;
  instruction.started = is_work ? wheel_.now() : head_since_;
  instruction.is_done = !is_work && instruction.latency == 0;
  running_.push_back(&instruction);
  if (instruction.is_done) return true;
  ++working_;
  if (instruction.op == Instruction::Op::copy) {
    start_copy(instruction);
  } else {
    start_compute(instruction);
  }
  return true;
}

/// Under the unit flag, a store waits for pieces of L0C to be handed over, and a multiply for them to be read.
bool Pipeline::may_use_l0c(Instruction& instruction) {
  if (instruction.unit_flag == UnitFlag::off) [[likely]] {
    return true;
  }
  const Span pieces = unit_flag_pieces(instruction);
  const auto first = core_.l0c_handed_over_.begin() + static_cast<std::ptrdiff_t>(pieces.begin);
  const auto last = first + static_cast<std::ptrdiff_t>(pieces.size());
  const bool is_cube = pipe_ == Pipe::cube;
  const Pipe other = is_cube ? Pipe::fixpipe : Pipe::cube;
  if ((std::find(first, last, true) != last) == is_cube) {
    stall_ = waiting_for(other);
    if (is_cube) trailing_since_ = std::min(trailing_since_, wheel_.now());
    return false;
  }
  if (core_.hazards_) core_.hazards_->take_over(pipe_, other);
  return true;
}

void Pipeline::release_l0c(const Instruction& instruction) {
  mark_pieces(core_.l0c_handed_over_, unit_flag_pieces(instruction), pipe_ == Pipe::cube);
  if (core_.hazards_) core_.hazards_->hand_over(pipe_);
  core_.pipeline(pipe_ == Pipe::cube ? Pipe::fixpipe : Pipe::cube).poke();
}

void Pipeline::start_compute(Instruction& instruction) {
  const Cycle now = wheel_.now();
  if (instruction.effect && core_.context_.carries_data) instruction.effect({});
  // A multiply that trails a store has done its work piece by piece while it seemed to wait.
  free_at_ = std::max(now, std::min(now, std::exchange(trailing_since_, kNever)) + instruction.cycles);
  if (instruction.unit_flag == UnitFlag::hand_over) release_l0c(instruction);
  wheel_.schedule<&Pipeline::complete>(this, instruction, free_at_ + instruction.latency);
}

void Pipeline::start_copy(Instruction& instruction) {
  instruction.data = nullptr;
  if (core_.context_.carries_data) {
    instruction.staging.resize(instruction.transfer.bytes());
    instruction.data = instruction.staging.data();
  }
  if (instruction.is_write) move_data(instruction);
  tensor_signal_.set(wheel_.now(), instruction.transfer.attributes.tensor);
  engine_->submit(instruction);
}

void Pipeline::move_data(Instruction& instruction) {
  if (instruction.data == nullptr) return;
  if (instruction.effect) {
    instruction.effect(instruction.staging);
  } else {
    const Region& region = instruction.is_write ? instruction.reads.front() : instruction.writes.front();
    exchange_rows(instruction, region, core_.bytes(region));
  }
}

void Pipeline::complete(Instruction& instruction) {
  instruction.is_done = true;
  if (--working_ == 0) tensor_signal_.set(wheel_.now(), 0);
  retire();
  advance();
}

void Pipeline::retire() {
  while (!running_.empty() && running_.front()->is_done) {
    Instruction& instruction = *running_.front();
    running_.pop_front();
    if (instruction.op == Instruction::Op::set_flag) core_.set_flag(pipe_, instruction.peer, instruction.id);
    if (instruction.op == Instruction::Op::signal) instruction.rendezvous->signal(instruction.id);
    if (core_.on_retire) [[unlikely]] {
      core_.on_retire(instruction, wheel_.now());
    }
    core_.instructions_.give_back(instruction);
  }
  if (!is_drained()) return;
  if (pipe_ == Pipe::scalar) {
    core_.poke_issue();
  } else {
    core_.pipeline(Pipe::scalar).poke();
  }
}

void Pipeline::show_state() {
  timer.enter(working_ > 0 ? PipeState::busy : queue_.empty() ? background_ : stall_, wheel_.now());
  if (!line_signal_.is_watched()) return;
  const Instruction* oldest = running_.empty() ? head() : running_.front();
  line_signal_.set(wheel_.now(), oldest == nullptr ? 0 : oldest->where.line);
}

void Pipeline::expose(Probes& probes, const std::string& name) {
  using Detail = Probes::Detail;
  probes.signals.push_back({name + ".state", &timer.signal, Probes::Kind::state, Detail::overview, kPipeStateNames});
  if (pipe_ == Pipe::scalar) return;
  probes.signals.push_back({name + ".queue", &queue_signal_, Probes::Kind::level, Detail::instruction});
  probes.signals.push_back({name + ".line", &line_signal_, Probes::Kind::number, Detail::instruction});
  if (engine_ == nullptr) return;
  probes.signals.push_back({name + ".tensor", &tensor_signal_, Probes::Kind::tensor, Detail::instruction});
  engine_->expose(probes, name);
}

}  // namespace atlasim
