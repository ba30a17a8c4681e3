// One operand of a matmul on its way from global memory, through its slots in L1, into L0.
#pragma once

#include "testbenches/kernels/free_flags.h"
#include "testbenches/kernels/matmul/schedule.h"

namespace atlasim {

/// A part of A or B: "outer" is its rows or columns of C, all in elements.
struct Chunk {
  Span outer;
  Span k;
  Count rectangle = 0;  ///< Nothing stays in L1 from one rectangle to the next.
  bool operator==(const Chunk&) const = default;
};

/// Follows, in program order, what each slot holds, and issues the copies and flags that keep it so.
class MatmulOperand {
 public:
  /// The operand takes L1 from `l1_offset` on, and three flags each way between MTE2 and MTE1.
  MatmulOperand(Program& program, const MatmulPlan& plan, Axis axis, const MatrixInMemory& matrix, Bytes l1_offset);

  const OperandLayout layout;

  [[nodiscard]] Bytes l1_end() const { return l1_offset_ + slots_.size() * layout.slot_bytes; }

  /// MTE2 brings `chunk` into L1, unless it is there already or no slot is free.
  void fetch(const Chunk& chunk);
  /// MTE1 waits for `chunk`, if it is on its way.
  void await(const Chunk& chunk);
  /// MTE1 copies a slice of `chunk` into L0: A as [outer][k], and B as [k][outer].
  void move(const Chunk& chunk, Span outer, Span k, const Region& to);
  /// Frees the slot of `chunk`, unless that is a held one.
  void release(const Chunk& chunk);
  void release_held();
  void finish() { free_.finish(); }

 private:
  struct Slot {
    std::optional<Chunk> chunk;
    bool is_awaited = false;
  };
  enum class Storage : std::uint8_t { k_contiguous, outer_contiguous, fractal };

  [[nodiscard]] std::optional<Count> slot_of(const Chunk& chunk) const;
  [[nodiscard]] Region region_of(Count slot) const {
    return {Buffer::l1, l1_offset_ + slot * layout.slot_bytes, layout.slot_bytes};
  }
  [[nodiscard]] Count flag_of(Count slot) const {
    return first_flag_ + (slot < layout.held_slots ? 2 : slot - layout.held_slots);
  }
  [[nodiscard]] Transfer transfer_of(const Chunk& chunk) const;

  Program& program_;
  MatrixInMemory matrix_;
  Axis axis_;
  Storage storage_;
  Bytes element_;
  Count step_k_;
  Duration fetch_cost_;
  Bytes l1_offset_;
  Count first_flag_;
  std::vector<Slot> slots_;  ///< The held ones, then the rotating ones.
  Count next_rotating_ = 0;
  FreeFlags free_;
};

}  // namespace atlasim
