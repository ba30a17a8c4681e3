#include "models/core/ai_core.h"

#include "models/common/errors.h"
#include "models/common/prefetch.h"

namespace atlasim {
namespace {

/// The kernel's thread makes this many instructions at a time, so that switching to it costs little.
constexpr std::size_t kFetchAhead = 128;
constexpr std::size_t kKernelStackBytes = kMiB;

const CopyEngineConfig* engine_config(const CoreConfig& config, CoreKind kind, Pipe pipe) {
  if (!has_pipe(kind, pipe)) return nullptr;
  switch (pipe) {
    case Pipe::mte2: return kind == CoreKind::cube ? &config.to_l1 : &config.to_ub;
    case Pipe::mte3: return &config.mte3;
    case Pipe::fixpipe: return &config.fixpipe;
    default: return nullptr;
  }
}

}  // namespace

AiCore::AiCore(const sc_core::sc_module_name& name, Context& context, const CoreConfig& config, CoreKind kind)
    : sc_module(name),
      context_(context),
      config_(config),
      kind_(kind),
      l0c_handed_over_(ceil_div(config.size_of(Buffer::l0c), kUnitFlagBytes)) {
  for (const Pipe pipe : kAllPipes) {
    if (const CopyEngineConfig* engine = engine_config(config, kind, pipe)) {
      engines_[index(pipe)] =
          std::make_unique<CopyEngine>(std::string(name_of(pipe)).c_str(), context, *engine, config.request_sizes);
    }
    pipelines_.emplace_back(*this, pipe, engine(pipe));
  }
  sc_core::sc_spawn_options options;
  options.set_stack_size(kKernelStackBytes);
  options.set_sensitivity(&wants_instructions_);
  options.dont_initialize();
  sc_core::sc_spawn([this] { run_kernels(); }, "kernel", &options);
}

void AiCore::launch(std::function<void(Program&)> kernel, Cycle at) {
  kernel_ = std::move(kernel);
  start_ = at;
  end_ = kNever;
  work = {};
  for (const Pipe pipe : kAllPipes) {
    pipeline(pipe).timer.reset(at);
    if (engine(pipe) != nullptr) engine(pipe)->reset_counters();
  }
  context_.wheel.schedule<&AiCore::issue>(this, at);
}

void AiCore::check_hazards() { hazards_ = std::make_unique<HazardChecker>(); }

void AiCore::run_kernels() {
  for (;; wait()) {
    try {
      Program program(*this);
      kernel_(program);
      program.finish();
    } catch (const sc_core::sc_unwind_exception&) {
      throw;
    } catch (...) {
      context_.wheel.fail(std::current_exception());
    }
    kernel_ = nullptr;
  }
}

Instruction& AiCore::fetch() {
  if (fetched_.size() == kFetchAhead) flush();
  return *fetched_.emplace_back(&instructions_.take());
}

void AiCore::flush() { wait(); }

std::byte* AiCore::bytes(const Region& region) {
  std::vector<std::byte>& buffer = buffers_[index(region.buffer)];
  buffer.resize(config_.size_of(region.buffer));
  return buffer.data() + region.offset;
}

void AiCore::issue() {
  Wheel& wheel = context_.wheel;
  Pipeline& scalar = pipeline(Pipe::scalar);
  issue_is_stalled_ = false;
  while (scalar.is_drained()) {
    if (fetched_.empty() && !kernel_) {
      scalar.set_background(PipeState::idle);
      end_ = wheel.now();
      return;
    }
    if (fetched_.empty()) {
      wants_instructions_.notify();
      wheel.schedule<&AiCore::issue>(this, wheel.now());
      wheel.yield();
      return;
    }
    Instruction& instruction = *fetched_.front();
    if (instruction.issue_cycles > 0) {
      scalar.set_background(PipeState::busy);
      wheel.schedule<&AiCore::issue>(this, wheel.now() + std::exchange(instruction.issue_cycles, 0));
      return;
    }
    if (pipeline(instruction.pipe).queued() == config_.queue_depth) {
      scalar.set_background(queue_full(instruction.pipe));
      break;
    }
    fetched_.pop_front();
    if (fetched_.size() > 2) prefetch<4>(fetched_[2]);
    if (hazards_) [[unlikely]] {
      hazards_->issued(instruction);
    }
    pipeline(instruction.pipe).push(instruction);
  }
  issue_is_stalled_ = true;
}

void AiCore::poke_issue() {
  if (std::exchange(issue_is_stalled_, false)) context_.wheel.schedule<&AiCore::issue>(this, context_.wheel.now());
}

void AiCore::set_flag(Pipe from, Pipe to, Count id) {
  ++flags_[index(from)][index(to)].counts[id];
  show_flags(from, to, 0);
  show_flags(from, to, 1);  // In place of what a take in this cycle has shown.
  if (pipeline(to).is_stalled_on(waiting_for(from))) pipeline(to).poke();
}

bool AiCore::take_flag(Pipe from, Pipe to, Count id) {
  std::uint32_t& count = flags_[index(from)][index(to)].counts[id];
  if (count == 0) return false;
  --count;
  show_flags(from, to, 1);  // A flag that is taken as it is set still shows for a cycle.
  return true;
}

void AiCore::show_flags(Pipe from, Pipe to, Cycle delay) const {
  const Flags& flags = flags_[index(from)][index(to)];
  if (!flags.signal.is_watched()) return;
  std::uint64_t bits = 0;
  for (Count id = 0; id < kFlagIds; ++id) bits |= std::min<std::uint64_t>(flags.counts[id], 1) << id;
  flags.signal.set(context_.wheel.now() + delay, bits);
}

bool AiCore::others_are_drained() const {
  return std::all_of(std::next(pipelines_.begin()), pipelines_.end(), std::mem_fn(&Pipeline::is_drained));
}

void AiCore::check_for_hazard(const Instruction& instruction) {
  if (instruction.op == Instruction::Op::barrier && instruction.pipe == Pipe::scalar) {
    for (const Pipe pipe : kAllPipes) hazards_->learn(Pipe::scalar, pipe);
  }
  const auto hazard = hazards_->started(instruction);
  if (!hazard) return;
  const auto verb = [](bool is_write) { return is_write ? "writes" : "reads"; };
  throw WorkloadFault("{}: hazard: {} on {} {} byte {} of {}, which {} on {} {} at {}:{}, with no flag between them",
                      locate(instruction.where), instruction.name, name_of(instruction.pipe), verb(hazard->is_write),
                      hazard->offset, name_of(hazard->buffer), hazard->earlier.name, name_of(hazard->earlier_pipe),
                      verb(hazard->earlier_is_write), hazard->earlier.where.file, hazard->earlier.where.line);
}

Cycle AiCore::cycles_in(Pipe pipe, PipeState state) const {
  return pipelines_[index(pipe)].timer.cycles_in(state, std::min(end_, context_.wheel.now()));
}

std::string AiCore::locate(SourceLine where) const {
  return where.line == 0 ? basename() : fmt::format("{}:{}: {}", where.file, where.line, basename());
}

std::string AiCore::describe_waits() const {
  std::string lines;
  for (const Pipe pipe : kAllPipes) {
    const Instruction* stuck = pipelines_[index(pipe)].head();
    if (stuck == nullptr || stuck->op == Instruction::Op::barrier) continue;
    const std::string what = stuck->op == Instruction::Op::wait_flag
                                 ? fmt::format("flag {} from {}", stuck->id, name_of(stuck->peer))
                             : stuck->op == Instruction::Op::await ? "a signal from other cores"
                                                                   : "L0C, under the unit flag";
    lines += fmt::format("\n  {}: {} waits for {}", locate(stuck->where), name_of(pipe), what);
  }
  return lines;
}

void AiCore::expose(Probes& probes, const std::string& name) {
  for (const Pipe from : kAllPipes) {
    if (!has_pipe(kind_, from)) continue;
    pipeline(from).expose(probes, fmt::format("{}.{}", name, name_of(from)));
    for (const Pipe to : kAllPipes) {
      if (to == from || !has_pipe(kind_, to)) continue;
      probes.signals.push_back({fmt::format("{}.flags.{}_{}", name, name_of(from), name_of(to)),
                                &flags_[index(from)][index(to)].signal, Probes::Kind::flags,
                                Probes::Detail::instruction});
    }
  }
}

}  // namespace atlasim
