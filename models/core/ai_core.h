// A cube core or a vector core.
#pragma once

#include <memory>

#include "models/core/hazard_checker.h"
#include "models/core/pipeline.h"
#include "models/core/program.h"

namespace atlasim {

/// The scalar unit issues a kernel's instructions, in program order, into the queues of the pipes.
class AiCore : public sc_core::sc_module {
 public:
  AiCore(const sc_core::sc_module_name& name, Context& context, const CoreConfig& config, CoreKind kind);

  /// Observer of each instruction as it retires, flags included. It began at `Instruction::started`.
  std::function<void(const Instruction&, Cycle end)> on_retire;
  WorkCounters work;

  /// Starts `kernel` at cycle `at`, and its counters with it. The core must be idle.
  void launch(std::function<void(Program&)> kernel, Cycle at);
  /// From now on, two instructions that touch the same bytes with no flag between them are a fault.
  void check_hazards();

  [[nodiscard]] CoreKind core_kind() const { return kind_; }
  [[nodiscard]] bool was_launched() const { return start_ != kNever; }
  [[nodiscard]] bool is_running() const { return was_launched() && end_ == kNever; }
  [[nodiscard]] Cycle start() const { return start_; }
  [[nodiscard]] Cycle end() const { return end_; }
  /// Over all states, these add up to the time from start to end (or to the present).
  [[nodiscard]] Cycle cycles_in(Pipe pipe, PipeState state) const;
  /// The engine behind MTE2, MTE3 or Fixpipe; else null.
  [[nodiscard]] CopyEngine* engine(Pipe pipe) const { return engines_[index(pipe)].get(); }
  /// Who waits for what, a line for each stuck pipe.
  [[nodiscard]] std::string describe_waits() const;
  /// "file:line: core", to start a fault's message.
  [[nodiscard]] std::string locate(SourceLine where) const;

  void expose(Probes& probes, const std::string& name);

 private:
  friend class Program;
  friend class Pipeline;

  struct Flags {
    std::array<std::uint32_t, kFlagIds> counts{};
    Signal signal;
  };

  // For the kernel's thread.
  void run_kernels();
  Instruction& fetch();
  void flush();
  std::byte* bytes(const Region& region);

  // For the wheel.
  void issue();
  void poke_issue();
  void check_for_hazard(const Instruction& instruction);
  void set_flag(Pipe from, Pipe to, Count id);
  bool take_flag(Pipe from, Pipe to, Count id);
  void show_flags(Pipe from, Pipe to, Cycle delay) const;
  [[nodiscard]] bool others_are_drained() const;
  Pipeline& pipeline(Pipe pipe) { return pipelines_[index(pipe)]; }

  Context& context_;
  const CoreConfig& config_;
  CoreKind kind_;
  std::array<std::unique_ptr<CopyEngine>, kPipes> engines_;
  std::deque<Pipeline> pipelines_;
  std::array<std::array<Flags, kPipes>, kPipes> flags_;
  std::vector<bool> l0c_handed_over_;  ///< For each 512 B: written under the unit flag, and not yet stored.
  std::array<std::vector<std::byte>, kBuffers> buffers_;
  std::unique_ptr<HazardChecker> hazards_;

  std::function<void(Program&)> kernel_;
  Pool<Instruction> instructions_;
  std::deque<Instruction*> fetched_;  ///< Made by the kernel's thread, and not yet issued.
  sc_core::sc_event wants_instructions_;
  bool issue_is_stalled_ = false;
  Cycle start_ = kNever;
  Cycle end_ = kNever;
};

}  // namespace atlasim
