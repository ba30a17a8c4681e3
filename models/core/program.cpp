#include "models/core/program.h"

#include "models/common/errors.h"
#include "models/core/ai_core.h"

namespace atlasim {
namespace {

using Op = Instruction::Op;

constexpr Bytes kUbBankBytes = 32;

}  // namespace

Program::Program(AiCore& core)
    : core_(core),
      config_(core.config_),
      clock_(core.context_.wheel.clock()),
      issue_cycles_(clock_.cycles(config_.issue_time)),
      copy_issue_cycles_(clock_.cycles(config_.copy_issue_time)) {}

CoreKind Program::kind() const { return core_.core_kind(); }
bool Program::carries_data() const { return core_.context_.carries_data; }
std::byte* Program::bytes(const Region& region) const { return core_.bytes(region); }
void Program::work(Duration duration) { pending_cycles_ += clock_.cycles(duration); }
void Program::catch_up() { core_.flush(); }

void Program::fault(const std::string& what) const { throw WorkloadFault("{}: {}", core_.locate(where_), what); }

Instruction& Program::emit(Op op, Pipe pipe, const char* name) {
  if (!has_pipe(kind(), pipe)) {
    fault(fmt::format("{} needs the {} pipe, which a {} core lacks", name, name_of(pipe), name_of(kind())));
  }
  Instruction& instruction = core_.fetch();
  instruction.op = op;
  instruction.pipe = pipe;
  instruction.name = name;
  instruction.where = where_;
  instruction.issue_cycles = std::exchange(pending_cycles_, 0) + (op == Op::copy ? copy_issue_cycles_ : issue_cycles_);
  instruction.cycles = instruction.latency = 0;
  instruction.unit_flag = UnitFlag::off;
  instruction.reads.clear();
  instruction.writes.clear();
  instruction.effect = nullptr;
  if (op == Op::copy || op == Op::compute) ++core_.work.instructions[index(pipe)];
  return instruction;
}

void Program::use(Instruction& instruction, const Region& region, bool is_write) {
  if (region.end() > config_.size_of(region.buffer) || region.end() < region.offset) {
    fault(fmt::format("{} reaches byte {} of {}, which holds {} B", instruction.name, region.end(),
                      name_of(region.buffer), config_.size_of(region.buffer)));
  }
  if ((region.buffer == Buffer::ub) != (kind() == CoreKind::vector)) {
    fault(fmt::format("{} uses {}, which a {} core lacks", instruction.name, name_of(region.buffer), name_of(kind())));
  }
  if (is_write) {
    instruction.writes.push_back(region);
  } else {
    instruction.reads.push_back(region);
  }
  (is_write ? core_.work.buffer_write_bytes : core_.work.buffer_read_bytes)[index(region.buffer)] +=
      region.bytes * region.count;
}

Instruction& Program::copy(Pipe pipe, const char* name, const Transfer& transfer, bool is_write) {
  Instruction& instruction = emit(transfer.bytes() == 0 ? Op::compute : Op::copy, pipe, name);
  instruction.transfer = transfer;
  instruction.is_write = is_write;
  return instruction;
}

Instruction& Program::load(const Region& to, const Transfer& from) {
  Instruction& instruction = copy(Pipe::mte2, "load", from, false);
  use(instruction, to, true);
  return instruction;
}

Instruction& Program::store(const Transfer& to, const Region& from, UnitFlag unit_flag) {
  Instruction& instruction = copy(from.buffer == Buffer::l0c ? Pipe::fixpipe : Pipe::mte3, "store", to, true);
  instruction.unit_flag = unit_flag;
  use(instruction, from, false);
  return instruction;
}

Instruction& Program::compute(Pipe pipe, const char* name, double cycles, const UnitTiming& timing) {
  Instruction& instruction = emit(Op::compute, pipe, name);
  instruction.cycles = static_cast<Cycle>(std::ceil(cycles)) + clock_.cycles(timing.gap);
  instruction.latency = clock_.cycles(timing.latency);
  return instruction;
}

Instruction& Program::move(const Region& to, const Region& from) {
  const Bytes bytes = to.bytes * to.count;
  if (from.buffer == Buffer::ub) return vector("move", to, {from}, {bytes, 1});
  const bool is_fixpipe = from.buffer == Buffer::l0c;
  const double width = is_fixpipe                 ? config_.fixpipe.width
                       : to.buffer == Buffer::l0a ? config_.l0a_width
                       : to.buffer == Buffer::l0b ? config_.l0b_width
                                                  : config_.bias_width;
  Instruction& instruction =
      compute(is_fixpipe ? Pipe::fixpipe : Pipe::mte1, "move", ratio(bytes, width), config_.mte1);
  use(instruction, from, false);
  use(instruction, to, true);
  return instruction;
}

Instruction& Program::multiply(const Region& c, const Region& a, const Region& b, CubeShape shape, UnitFlag unit_flag) {
  // The cube takes whole fractals.
  const Bytes element = size_of(shape.type);
  const Count macs =
      round_up(shape.m, kFractalRows) * round_up(shape.n, kFractalRows) * round_up(shape.k, kStripBytes / element);

  Instruction& instruction =
      compute(Pipe::cube, "multiply", ratio(macs, config_.cube_macs_of(shape.type)), config_.cube);
  instruction.unit_flag = unit_flag;
  use(instruction, a, false);
  use(instruction, b, false);
  use(instruction, c, true);
  core_.work.cube_operations += 2 * shape.m * shape.n * shape.k;
  return instruction;
}

Instruction& Program::vector(const char* name, const Region& to, std::initializer_list<Region> from, VectorWork work) {
  const double repeats = std::ceil(ratio(work.elements * work.element_bytes, config_.vector_width));
  Instruction& instruction =
      compute(Pipe::vector, name, repeats * std::max(work.slowdown, bank_conflicts(from)), config_.vector);
  instruction.latency += work.extra_latency;
  for (const Region& source : from) use(instruction, source, false);
  use(instruction, to, true);
  core_.work.vector_operations += work.elements;
  return instruction;
}

/// The cycles that one repeat takes to read its sources: the most reads that fall on one bank group.
double Program::bank_conflicts(std::initializer_list<Region> sources) const {
  std::array<int, 64> reads{};
  const auto banks = static_cast<Count>(std::ceil(config_.vector_width / kUbBankBytes));
  for (const Region& source : sources) {
    for (Count bank = 0; bank < std::min(banks, ceil_div(source.bytes, kUbBankBytes)); ++bank) {
      ++reads[(source.offset / kUbBankBytes + bank) % config_.ub_bank_groups];
    }
  }
  return std::ranges::max(reads);
}

Instruction& Program::touch(const Region& region, bool is_write) {
  Instruction& instruction = emit(Op::compute, Pipe::scalar, is_write ? "SetValue" : "GetValue");
  use(instruction, region, is_write);
  return instruction;
}

Program::FlagBalance& Program::flag(Op op, Pipe from, Pipe to, Count id) {
  if (id >= kFlagIds) fault(fmt::format("flag {} does not exist; ids run from 0 to {}", id, kFlagIds - 1));
  const bool is_set = op == Op::set_flag;
  Instruction& instruction = emit(op, is_set ? from : to, is_set ? "set_flag" : "wait_flag");
  instruction.peer = is_set ? to : from;
  instruction.id = id;
  return flags_[index(from)][index(to)][id];
}

void Program::set_flag(Pipe from, Pipe to, Count id) {
  FlagBalance& balance = flag(Op::set_flag, from, to, id);
  if (++balance.sets_ahead > 1) {
    fault(fmt::format("unbalanced flag: {} sets flag {} for {} again, and nothing has waited for the set at {}:{}",
                      name_of(from), id, name_of(to), balance.set_at.file, balance.set_at.line));
  }
  balance.set_at = where_;
}

void Program::wait_flag(Pipe from, Pipe to, Count id) { --flag(Op::wait_flag, from, to, id).sets_ahead; }

void Program::barrier(Pipe pipe) { emit(Op::barrier, pipe, "barrier"); }
void Program::barrier_all() { barrier(Pipe::scalar); }

void Program::signal(Pipe pipe, Rendezvous& rendezvous, Count place) {
  Instruction& instruction = emit(Op::signal, pipe, "signal");
  instruction.rendezvous = &rendezvous;
  instruction.id = place;
}

void Program::await(Rendezvous& rendezvous, Count place) {
  Instruction& instruction = emit(Op::await, Pipe::scalar, "await");
  instruction.rendezvous = &rendezvous;
  instruction.id = place;
  instruction.latency = clock_.cycles(config_.sync_latency);
}

void Program::finish() {
  barrier_all();
  catch_up();
  for (const Pipe from : kAllPipes) {
    for (const Pipe to : kAllPipes) {
      for (Count id = 0; id < kFlagIds; ++id) {
        const FlagBalance& balance = flags_[index(from)][index(to)][id];
        if (balance.sets_ahead <= 0) continue;
        where_ = balance.set_at;
        fault(fmt::format("unbalanced flag: {} sets flag {} for {}, which never waits for it", name_of(from), id,
                          name_of(to)));
      }
    }
  }
}

}  // namespace atlasim
