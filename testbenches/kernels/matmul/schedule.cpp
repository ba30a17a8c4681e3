#include "testbenches/kernels/matmul/schedule.h"

#include "testbenches/kernels/matmul/operand.h"
#include "testbenches/kernels/matmul/walk.h"

namespace atlasim {
namespace {

constexpr Count kBiasFlag = 6;

std::vector<double> decoded(DataType type, const std::byte* elements, Count count) {
  std::vector<double> values(count);
  decode(type, elements, values);
  return values;
}

/// K goes in rounds, each within one chunk of A and one of B. The templates differ only in how
/// `MatmulPlan::layout` arranges L1, and in their scalar cost.
class Schedule {
 public:
  Schedule(Program& program, const MatmulPlan& plan, const MatmulOperands& operands, Count core)
      : program_(program),
        plan_(plan),
        tiling_(plan.tiling),
        cost_(plan.scalar_cost(program.config())),
        operands_(operands),
        a_(program, plan, Axis::m, operands.a, 0),
        b_(program, plan, Axis::n, operands.b, a_.l1_end()),
        round_steps_(std::min(a_.layout.chunk_steps, b_.layout.chunk_steps)),
        rounds_(ceil_div(plan.steps(), round_steps_)),
        first_round_(plan.k_stagger ? staggered_round(core) : 0),
        sum_type_(is_integer(plan.a_type) ? DataType::int32 : DataType::fp32),
        l0_halves_(2 * slice_bytes(tiling_.base_m, tiling_.base_k) <= program.config().size_of(Buffer::l0a) &&
                           2 * slice_bytes(tiling_.base_n, tiling_.base_k) <= program.config().size_of(Buffer::l0b)
                       ? 2
                       : 1),
        l0_free_(program, Pipe::cube, Pipe::mte1),
        l0c_free_(program, Pipe::fixpipe, Pipe::cube),
        bias_free_(program, Pipe::mte1, Pipe::mte2) {}

  void run(const Block& block, const std::optional<Block>& following) {
    program_.work(cost_.block);
    if (!plan_.unit_flag) l0c_free_.claim(l0c_slot_);
    for (Count round = 0; round < rounds_; ++round) run_round(block, round, following);
    l0c_slot_ = (l0c_slot_ + 1) % tiling_.db_l0c;

    // Under norm, the operand that runs along the walk is dropped after every block.
    const bool stays_in_rectangle = following && following->rectangle == block.rectangle;
    if (!stays_in_rectangle || plan_.order == Axis::m || following->place.rows != block.place.rows) a_.release_held();
    if (!stays_in_rectangle || plan_.order == Axis::n || following->place.columns != block.place.columns) {
      b_.release_held();
    }
  }

  void finish() {
    a_.finish();
    b_.finish();
    for (FreeFlags* flags : {&l0_free_, &l0c_free_, &bias_free_}) flags->finish();
  }

 private:
  struct Chunks {
    Chunk a;
    Chunk b;
  };

  /// Cores start at different chunks, so that they do not all ask for the same lines at once.
  [[nodiscard]] Count staggered_round(Count core) const {
    const Count longer = std::max(a_.layout.chunk_steps, b_.layout.chunk_steps);
    const Count steps = longer < plan_.steps() ? longer : round_steps_;
    return core % ceil_div(plan_.steps(), steps) * (steps / round_steps_);
  }

  [[nodiscard]] Span k_of(Count round) const {
    return piece_of({0, plan_.k}, round_steps_ * tiling_.base_k, (first_round_ + round) % rounds_);
  }

  [[nodiscard]] Chunks chunks_of(const Block& block, Count round) const {
    const auto chunk = [&](const OperandLayout& layout, Span outer, Span whole) {
      const Count k_size = layout.chunk_steps * tiling_.base_k;
      return Chunk{piece_of(whole, layout.chunk_outer, (outer.begin - whole.begin) / layout.chunk_outer),
                   piece_of({0, plan_.k}, k_size, k_of(round).begin / k_size), block.rectangle};
    };
    return {chunk(a_.layout, block.place.rows, block.whole.rows),
            chunk(b_.layout, block.place.columns, block.whole.columns)};
  }

  [[nodiscard]] Bytes slice_bytes(Count outer, Count k) const {
    return round_up(outer, kFractalRows) * round_up(k * size_of(plan_.a_type), kStripBytes);
  }

  void run_round(const Block& block, Count round, const std::optional<Block>& following) {
    const bool is_last = round + 1 == rounds_;
    const Chunks now = chunks_of(block, round);
    const std::optional<Chunks> next = !is_last    ? chunks_of(block, round + 1)
                                       : following ? std::optional(chunks_of(*following, 0))
                                                   : std::nullopt;
    a_.fetch(now.a);
    a_.await(now.a);
    b_.fetch(now.b);
    b_.await(now.b);

    if (next && (plan_.preload == Preload::k_across || (plan_.preload == Preload::k && !is_last))) {
      a_.fetch(next->a);
      b_.fetch(next->b);
    }
    const bool preloads_block = (plan_.preload == Preload::m || plan_.preload == Preload::n) && following &&
                                following->rectangle == block.rectangle;
    MatmulOperand& preloaded = plan_.preload == Preload::m ? a_ : b_;
    const auto preloaded_chunk = [&] {
      return plan_.preload == Preload::m ? chunks_of(*following, 0).a : chunks_of(*following, 0).b;
    };
    if (preloads_block && round == 0) preloaded.fetch(preloaded_chunk());

    for_each_part(block, [&](const Rectangle& part, const Region& sums) {
      const Span k = k_of(round);
      for (Count i = 0; k.begin + i * tiling_.base_k < k.end; ++i) {
        const Span slice = piece_of(k, tiling_.base_k, i);
        step(now, part, slice, sums, round == 0 && i == 0, is_last && slice.end == k.end);
      }
    });

    if (preloads_block && is_last) preloaded.await(preloaded_chunk());
    if (is_last) store(block);
    if (!next || next->a != now.a) a_.release(now.a);
    if (!next || next->b != now.b) b_.release(now.b);
  }

  /// Calls `visit(part, sums)` for each baseN-wide part of a block, with its place in L0C.
  template <class Visit>
  void for_each_part(const Block& block, Visit visit) const {
    const Bytes part_bytes = tiling_.base_m * tiling_.base_n * kSumBytes;
    for (Count i = 0; i * tiling_.base_n < block.place.columns.size(); ++i) {
      const Rectangle part{block.place.rows, piece_of(block.place.columns, tiling_.base_n, i)};
      visit(part,
            Region{Buffer::l0c, (l0c_slot_ * plan_.blocks_at_once() + i) * part_bytes,
                   round_up(part.rows.size(), kFractalRows) * round_up(part.columns.size(), kFractalRows) * kSumBytes});
    }
  }

  void step(const Chunks& chunks, const Rectangle& part, Span k, const Region& sums, bool is_first, bool is_last) {
    const CubeShape shape{part.rows.size(), part.columns.size(), k.size(), plan_.a_type};
    const Count half = steps_++ % l0_halves_;
    const Region a{Buffer::l0a, half * slice_bytes(tiling_.base_m, tiling_.base_k), slice_bytes(shape.m, shape.k)};
    const Region b{Buffer::l0b, half * slice_bytes(tiling_.base_n, tiling_.base_k), slice_bytes(shape.n, shape.k)};
    const std::optional<Region> bias =
        is_first && plan_.has_bias ? std::optional(load_bias(part.columns)) : std::nullopt;

    program_.work(cost_.step);
    l0_free_.claim(half);
    a_.move(chunks.a, part.rows, k, a);
    b_.move(chunks.b, part.columns, k, b);
    hand_over(program_, Pipe::mte1, Pipe::cube, half);
    const UnitFlag unit_flag = !plan_.unit_flag ? UnitFlag::off : is_last ? UnitFlag::hand_over : UnitFlag::keep;
    Instruction& multiply = program_.multiply(sums, a, b, shape, unit_flag);
    if (bias) multiply.reads.push_back(*bias);
    if (program_.carries_data()) multiply.effect = multiplication(sums, a, b, shape, is_first, bias);
    l0_free_.release(half);
    if (bias) l0_free_.release(kBiasFlag);
  }

  [[nodiscard]] std::function<void(std::span<std::byte>)> multiplication(const Region& sums, const Region& a,
                                                                         const Region& b, CubeShape shape,
                                                                         bool is_first,
                                                                         const std::optional<Region>& bias) const {
    return [=, c = program_.bytes(sums), a = program_.bytes(a), b = program_.bytes(b), type = sum_type_,
            bias = bias ? program_.bytes(*bias) : nullptr, bias_type = plan_.bias_type](auto) {
      std::vector<double> values =
          is_first ? std::vector<double>(shape.m * shape.n) : decoded(type, c, shape.m * shape.n);
      for (Count row = 0; bias != nullptr && row < shape.m; ++row) {
        decode(bias_type, bias, {&values[row * shape.n], shape.n});
      }
      multiply_add(values, decoded(shape.type, a, shape.m * shape.k), decoded(shape.type, b, shape.k * shape.n),
                   shape.k);
      encode(type, values, c);
    };
  }

  /// Brings the block's bias through L1 into the bias table.
  Region load_bias(Span columns) {
    const Bytes bytes = columns.size() * size_of(plan_.bias_type);
    const Region in_l1{Buffer::l1, b_.l1_end(), bytes};
    const Region in_table{Buffer::bias, 0, bytes};
    program_.work(cost_.fetch);
    bias_free_.claim(kBiasFlag);
    program_.load(in_l1, {.address = operands_.bias.address + columns.begin * size_of(plan_.bias_type),
                          .row_bytes = bytes,
                          .attributes = operands_.bias.attributes});
    hand_over(program_, Pipe::mte2, Pipe::mte1, kBiasFlag);
    l0_free_.claim(kBiasFlag);
    Instruction& move = program_.move(in_table, in_l1);
    if (program_.carries_data()) {
      move.effect = [bytes, from = program_.bytes(in_l1), to = program_.bytes(in_table)](auto) {
        std::copy_n(from, bytes, to);
      };
    }
    bias_free_.release(kBiasFlag);
    return in_table;
  }

  void store(const Block& block) {
    if (!plan_.unit_flag) hand_over(program_, Pipe::cube, Pipe::fixpipe, l0c_slot_);
    for_each_part(block, [&](const Rectangle& part, const Region& sums) {
      const MatrixInMemory& c = operands_.c;
      const Bytes element = size_of(plan_.c_type);
      const Transfer to{.address = c.address + part.rows.begin * c.pitch + part.columns.begin * element,
                        .row_bytes = part.columns.size() * element,
                        .rows = part.rows.size(),
                        .pitch = c.pitch,
                        .attributes = c.attributes};
      Instruction& instruction = program_.store(to, sums, plan_.unit_flag ? UnitFlag::hand_over : UnitFlag::off);
      if (!program_.carries_data()) return;
      instruction.effect = [from = program_.bytes(sums), type = sum_type_,
                            c_type = plan_.c_type](std::span<std::byte> packed) {
        encode(c_type, decoded(type, from, packed.size() / size_of(c_type)), packed.data());
      };
    });
    if (!plan_.unit_flag) l0c_free_.release(l0c_slot_);
  }

  Program& program_;
  const MatmulPlan& plan_;
  const Tiling& tiling_;
  const MatmulScalarCost& cost_;
  const MatmulOperands& operands_;
  MatmulOperand a_;
  MatmulOperand b_;
  Count round_steps_;
  Count rounds_;
  Count first_round_;
  DataType sum_type_;
  Count l0_halves_;
  FreeFlags l0_free_;
  FreeFlags l0c_free_;
  FreeFlags bias_free_;
  Count steps_ = 0;
  Count l0c_slot_ = 0;
};

}  // namespace

void start_matmul(Program& program, const MatmulPlan& plan) { program.work(plan.scalar_cost(program.config()).start); }

void issue_matmul(Program& program, const MatmulPlan& plan, const MatmulOperands& operands, Count core,
                  const std::function<std::optional<Rectangle>()>& next) {
  Schedule schedule(program, plan, operands, core);
  BlockWalk walk(plan, next);
  for (std::optional<Block> block = walk.next(); block;) {
    const std::optional<Block> following = walk.next();
    schedule.run(*block, following);
    block = following;
  }
  schedule.finish();
}

}  // namespace atlasim
