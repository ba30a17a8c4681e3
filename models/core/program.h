// The instruction API on which all Atlas kernels are written.
#pragma once

#include <initializer_list>

#include "models/core/core_config.h"

namespace atlasim {

class AiCore;

/// The shape of one cube multiply, C[m, n] += A[m, k] x B[k, n].
struct CubeShape {
  Count m = 0;
  Count n = 0;
  Count k = 0;
  DataType type{};  ///< Of A and B.
};

/// The cost of a vector instruction.
struct VectorWork {
  Count elements = 0;
  Bytes element_bytes = 0;  ///< The widest of its operands.
  double slowdown = 1;      ///< Cycles for one full-width repeat; 1 for plain operations.
  Cycle extra_latency = 0;  ///< Beyond that of a plain operation.
};

/// A kernel is ordinary C++ that calls these methods from its core's SC_THREAD. It runs a little ahead
/// of simulated time, so memory does not grow with the length of a run. Each method checks its
/// operands and throws `WorkloadFault`, naming the line last given to `at`.
///
/// Methods that return the instruction let the caller add its `effect` or change its `name`; the
/// reference holds until the next call.
class Program {
 public:
  explicit Program(AiCore& core);

  [[nodiscard]] const CoreConfig& config() const { return config_; }
  [[nodiscard]] CoreKind kind() const;
  [[nodiscard]] bool carries_data() const;
  /// The bytes of a region, for effects and, after `catch_up`, for the kernel itself.
  [[nodiscard]] std::byte* bytes(const Region& region) const;

  /// Names the source line of the instructions that follow.
  void at(SourceLine where) { where_ = where; }
  [[nodiscard]] SourceLine where() const { return where_; }

  /// Scalar time spent before the next instruction.
  void work(Duration duration);

  /// MTE2: global memory to a buffer.
  Instruction& load(const Region& to, const Transfer& from);
  /// MTE3 from UB or L1, or Fixpipe from L0C: a buffer to global memory.
  Instruction& store(const Transfer& to, const Region& from, UnitFlag unit_flag = UnitFlag::off);
  /// Inside the core: MTE1 from L1, Fixpipe from L0C to L1, or the vector pipe from UB to UB.
  /// Its time follows from the size of `to`.
  Instruction& move(const Region& to, const Region& from);
  Instruction& multiply(const Region& c, const Region& a, const Region& b, CubeShape shape,
                        UnitFlag unit_flag = UnitFlag::off);
  /// Sources that meet in UB's bank groups take longer.
  Instruction& vector(const char* name, const Region& to, std::initializer_list<Region> from, VectorWork work);
  /// The scalar unit's own access to a buffer, so that hazards are found.
  Instruction& touch(const Region& region, bool is_write);

  /// Set in `from`'s queue once all before it there is done; awaited in `to`'s. Either may be the scalar unit.
  void set_flag(Pipe from, Pipe to, Count id);
  void wait_flag(Pipe from, Pipe to, Count id);
  /// The pipe starts nothing more until all that it has started is done.
  void barrier(Pipe pipe);
  /// The scalar unit waits until every pipe is empty.
  void barrier_all();
  /// Across cores: `pipe` signals as sender `place` once all before it is done; the scalar unit awaits.
  void signal(Pipe pipe, Rendezvous& rendezvous, Count place);
  void await(Rendezvous& rendezvous, Count place);

  /// Returns once the simulated scalar unit has issued all that came before, waits included.
  void catch_up();

  /// Checks that no flag is left set, and waits for the pipes. The core calls it after the kernel.
  void finish();

 private:
  struct FlagBalance {
    int sets_ahead = 0;
    SourceLine set_at;
  };

  Instruction& emit(Instruction::Op op, Pipe pipe, const char* name);
  Instruction& compute(Pipe pipe, const char* name, double cycles, const UnitTiming& timing);
  Instruction& copy(Pipe pipe, const char* name, const Transfer& transfer, bool is_write);
  FlagBalance& flag(Instruction::Op op, Pipe from, Pipe to, Count id);
  void use(Instruction& instruction, const Region& region, bool is_write);
  [[nodiscard]] double bank_conflicts(std::initializer_list<Region> sources) const;
  [[noreturn]] void fault(const std::string& what) const;

  AiCore& core_;
  const CoreConfig& config_;
  Clock clock_;
  SourceLine where_;
  Cycle issue_cycles_;
  Cycle copy_issue_cycles_;
  Cycle pending_cycles_ = 0;
  std::array<std::array<std::array<FlagBalance, kFlagIds>, kPipes>, kPipes> flags_{};
};

}  // namespace atlasim
