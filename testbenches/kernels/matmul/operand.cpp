#include "testbenches/kernels/matmul/operand.h"

#include <cstring>

namespace atlasim {

MatmulOperand::MatmulOperand(Program& program, const MatmulPlan& plan, Axis axis, const MatrixInMemory& matrix,
                             Bytes l1_offset)
    : layout(plan.layout(axis)),
      program_(program),
      matrix_(matrix),
      axis_(axis),
      storage_(axis == Axis::n && plan.b_layout == Layout::zn                           ? Storage::fractal
               : (axis == Axis::m ? plan.a_is_transposed : plan.b_layout == Layout::kn) ? Storage::outer_contiguous
                                                                                        : Storage::k_contiguous),
      element_(size_of(plan.a_type)),
      step_k_(plan.tiling.base_k),
      fetch_cost_(plan.scalar_cost(program.config()).fetch),
      l1_offset_(l1_offset),
      first_flag_(axis == Axis::m ? 0 : 3),
      slots_(layout.held_slots + layout.rotating_slots),
      free_(program, Pipe::mte1, Pipe::mte2) {}

std::optional<Count> MatmulOperand::slot_of(const Chunk& chunk) const {
  const Count step = chunk.k.begin / step_k_;
  if (step < layout.held_slots) return slots_[step].chunk == chunk ? std::optional(step) : std::nullopt;
  for (Count slot = layout.held_slots; slot < slots_.size(); ++slot) {
    if (slots_[slot].chunk == chunk) return slot;
  }
  return std::nullopt;
}

Transfer MatmulOperand::transfer_of(const Chunk& chunk) const {
  Span rows = storage_ == Storage::outer_contiguous ? chunk.k : chunk.outer;
  const Span columns = storage_ == Storage::outer_contiguous ? chunk.outer : chunk.k;
  const bool is_fractal = storage_ == Storage::fractal;
  if (is_fractal) rows = {rows.begin * element_ / kStripBytes, ceil_div(rows.end * element_, kStripBytes)};
  const Bytes column_bytes = is_fractal ? kStripBytes : element_;
  return {.address = matrix_.address + rows.begin * matrix_.pitch + columns.begin * column_bytes,
          .row_bytes = columns.size() * column_bytes,
          .rows = rows.size(),
          .pitch = matrix_.pitch,
          .attributes = matrix_.attributes,
          .to_fractal = !is_fractal};
}

void MatmulOperand::fetch(const Chunk& chunk) {
  if (slot_of(chunk)) return;
  const Count step = chunk.k.begin / step_k_;
  const Count slot = step < layout.held_slots ? step : layout.held_slots + next_rotating_;
  if (slots_[slot].chunk) return;
  if (slot >= layout.held_slots) next_rotating_ = (next_rotating_ + 1) % layout.rotating_slots;
  slots_[slot] = {chunk, false};
  program_.work(fetch_cost_);
  free_.claim(flag_of(slot));
  const Transfer transfer = transfer_of(chunk);
  program_.load({Buffer::l1, region_of(slot).offset, transfer.bytes()}, transfer);
  program_.set_flag(Pipe::mte2, Pipe::mte1, flag_of(slot));
}

void MatmulOperand::await(const Chunk& chunk) {
  const auto slot = slot_of(chunk);
  if (slot && !std::exchange(slots_[*slot].is_awaited, true)) {
    program_.wait_flag(Pipe::mte2, Pipe::mte1, flag_of(*slot));
  }
}

void MatmulOperand::move(const Chunk& chunk, Span outer, Span k, const Region& to) {
  const Region slot = region_of(slot_of(chunk).value());
  Instruction& instruction = program_.move(to, {Buffer::l1, slot.offset, to.bytes});
  if (!program_.carries_data()) return;
  // L1 holds a chunk just as it was copied. Only its timing is that of the fractal layout.
  instruction.effect = [=, from = program_.bytes(slot), into = program_.bytes(to),
                        row_bytes = transfer_of(chunk).row_bytes, storage = storage_, element = element_,
                        is_a = axis_ == Axis::m](auto) {
    for (Count i = outer.begin; i < outer.end; ++i) {
      const Count strip = i * element / kStripBytes - chunk.outer.begin * element / kStripBytes;
      const Bytes line = storage == Storage::fractal        ? strip * row_bytes + i * element % kStripBytes
                         : storage == Storage::k_contiguous ? (i - chunk.outer.begin) * row_bytes
                                                            : (i - chunk.outer.begin) * element;
      const Bytes k_stride = storage == Storage::fractal        ? kStripBytes
                             : storage == Storage::k_contiguous ? element
                                                                : row_bytes;
      for (Count j = 0; j < k.size(); ++j) {
        const Count place = is_a ? (i - outer.begin) * k.size() + j : j * outer.size() + i - outer.begin;
        std::memcpy(into + place * element, from + line + (k.begin + j - chunk.k.begin) * k_stride, element);
      }
    }
  };
}

void MatmulOperand::release(const Chunk& chunk) {
  const Count slot = slot_of(chunk).value();
  if (slot < layout.held_slots) return;
  slots_[slot] = {};
  free_.release(flag_of(slot));
}

void MatmulOperand::release_held() {
  if (layout.held_slots == 0) return;
  std::fill_n(slots_.begin(), layout.held_slots, Slot{});
  free_.release(flag_of(0));
}

}  // namespace atlasim
