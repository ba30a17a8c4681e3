// The AI Cores that a run used, as its observers see them.
#pragma once

#include "platforms/chip.h"

namespace atlasim {

struct UsedCore {
  AiCore* core;
  Count number;  ///< Among the chip's cores of its kind.

  [[nodiscard]] std::string name() const {
    return std::string(kCoreKindNames[static_cast<std::size_t>(core->core_kind())]) + std::to_string(number);
  }
};

inline std::vector<UsedCore> used_cores(Chip& chip, CoreKind kind) {
  std::vector<UsedCore> used;
  for (Count number = 0; AiCore & core : chip.cores(kind)) {
    if (core.was_launched()) used.push_back({&core, number});
    ++number;
  }
  return used;
}

/// What the pipe's copy engine has moved; nothing, if it has none.
inline CopyEngineCounters moved_by(const AiCore& core, Pipe pipe) {
  return core.engine(pipe) != nullptr ? core.engine(pipe)->counters : CopyEngineCounters{};
}

/// Adds a listener to those that the core has already.
inline void listen_to_retirement(AiCore& core, std::function<void(const Instruction&, Cycle)> listener) {
  core.on_retire = [earlier = std::move(core.on_retire), later = std::move(listener)](const Instruction& instruction,
                                                                                      Cycle end) {
    if (earlier) earlier(instruction, end);
    later(instruction, end);
  };
}

/// The name of an instruction's tensor, or "".
template <class Tensors>
std::string tensor_of(const Instruction& instruction, const Tensors& tensors) {
  if (instruction.op != Instruction::Op::copy) return "";
  for (const auto& tensor : tensors) {
    if (tensor.id == instruction.transfer.attributes.tensor) return tensor.name;
  }
  return "";
}

}  // namespace atlasim
