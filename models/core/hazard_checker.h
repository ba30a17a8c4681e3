// Finds missing flags: two pipes that touch the same bytes with nothing to order them.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "models/core/instruction.h"

namespace atlasim {

/// Keeps a vector clock for each pipe, which flags and barriers pass on. A hazard is thus found even
/// where this run's timing happens to hide it.
class HazardChecker {
 public:
  /// How many instructions of each pipe are known to be done.
  using Knowledge = std::array<Count, kPipes>;

  struct Access {
    Count serial = 0;  ///< Within its pipe, from 1; 0 is no access.
    const char* name = "";
    SourceLine where;
  };
  struct Hazard {
    Buffer buffer;
    Bytes offset;
    bool is_write;
    Pipe earlier_pipe;
    Access earlier;
    bool earlier_is_write;
  };

  /// The scalar unit has put `instruction` in its queue.
  void issued(const Instruction& instruction);
  /// Call for every instruction as it starts.
  std::optional<Hazard> started(const Instruction& instruction);
  /// `pipe` has waited for all that `other` has started.
  void learn(Pipe pipe, Pipe other);
  /// The unit flag orders `pipe` after `other`, as of `other`'s last `hand_over`.
  void hand_over(Pipe pipe) { handed_over_[index(pipe)] = known_[index(pipe)]; }
  void take_over(Pipe pipe, Pipe other) { merge(known_[index(pipe)], handed_over_[index(other)]); }

 private:
  /// A range of a buffer whose bytes all have the same history.
  struct History {
    Pipe writer{};
    Access write;
    std::array<Access, kPipes> reads;
  };
  using Histories = std::map<Bytes, History>;  ///< By the first byte of each range.

  std::optional<Hazard> touch(const Instruction& instruction, const Region& region, bool is_write);
  std::optional<Hazard> touch(const Instruction& instruction, Buffer buffer, Span bytes, bool is_write);
  static Histories::iterator cut(Histories& histories, Bytes offset);
  static void merge(Knowledge& into, const Knowledge& from);

  std::array<Knowledge, kPipes> known_{};
  std::array<Knowledge, kPipes> handed_over_{};
  std::array<std::deque<Knowledge>, kPipes> at_issue_;
  std::map<std::tuple<Pipe, Pipe, Count>, std::deque<Knowledge>> in_flags_;
  std::array<Histories, kBuffers> histories_;
};

}  // namespace atlasim
