#include "models/core/hazard_checker.h"

namespace atlasim {

void HazardChecker::merge(Knowledge& into, const Knowledge& from) {
  for (std::size_t pipe = 0; pipe < kPipes; ++pipe) into[pipe] = std::max(into[pipe], from[pipe]);
}

void HazardChecker::issued(const Instruction& instruction) {
  at_issue_[index(instruction.pipe)].push_back(known_[index(Pipe::scalar)]);
}

void HazardChecker::learn(Pipe pipe, Pipe other) { merge(known_[index(pipe)], known_[index(other)]); }

std::optional<HazardChecker::Hazard> HazardChecker::started(const Instruction& instruction) {
  const std::size_t pipe = index(instruction.pipe);
  Knowledge& known = known_[pipe];
  merge(known, at_issue_[pipe].front());
  at_issue_[pipe].pop_front();
  ++known[pipe];
  if (instruction.op == Instruction::Op::set_flag) {
    in_flags_[{instruction.pipe, instruction.peer, instruction.id}].push_back(known);
  } else if (instruction.op == Instruction::Op::wait_flag) {
    std::deque<Knowledge>& sets = in_flags_[{instruction.peer, instruction.pipe, instruction.id}];
    merge(known, sets.front());
    sets.pop_front();
  }
  for (const Region& region : instruction.reads) {
    if (auto hazard = touch(instruction, region, false)) return hazard;
  }
  for (const Region& region : instruction.writes) {
    if (auto hazard = touch(instruction, region, true)) return hazard;
  }
  return std::nullopt;
}

std::optional<HazardChecker::Hazard> HazardChecker::touch(const Instruction& instruction, const Region& region,
                                                          bool is_write) {
  if (region.stride <= region.bytes) return touch(instruction, region.buffer, {region.offset, region.end()}, is_write);
  for (Count run = 0; run < region.count; ++run) {
    const Bytes offset = region.offset + run * region.stride;
    if (auto hazard = touch(instruction, region.buffer, {offset, offset + region.bytes}, is_write)) return hazard;
  }
  return std::nullopt;
}

std::optional<HazardChecker::Hazard> HazardChecker::touch(const Instruction& instruction, Buffer buffer, Span bytes,
                                                          bool is_write) {
  if (bytes.size() == 0) return std::nullopt;
  const Knowledge& known = known_[index(instruction.pipe)];
  const Access access{known[index(instruction.pipe)], instruction.name, instruction.where};
  Histories& histories = histories_[index(buffer)];
  const auto first = cut(histories, bytes.begin);
  const auto last = cut(histories, bytes.end);
  for (auto range = first; range != last; ++range) {
    auto& [offset, history] = *range;
    if (history.write.serial > known[index(history.writer)]) {
      return Hazard{buffer, offset, is_write, history.writer, history.write, true};
    }
    for (const Pipe reader : kAllPipes) {
      const Access& read = history.reads[index(reader)];
      if (is_write && read.serial > known[index(reader)]) return Hazard{buffer, offset, true, reader, read, false};
    }
    history.reads[index(instruction.pipe)] = access;
  }
  if (is_write) {
    first->second = {instruction.pipe, access, {}};
    histories.erase(std::next(first), last);
  }
  return std::nullopt;
}

/// Makes a range begin at `offset`, and returns it.
HazardChecker::Histories::iterator HazardChecker::cut(Histories& histories, Bytes offset) {
  const auto after = histories.upper_bound(offset);
  return histories.try_emplace(after, offset, after == histories.begin() ? History{} : std::prev(after)->second);
}

}  // namespace atlasim
