// z = x + y on vector cores or SMs.
#include <cstring>

#include "testbenches/kernels/common_keys.h"
#include "testbenches/kernels/free_flags.h"
#include "testbenches/kernels/gpu/gpu_kernel.h"
#include "testbenches/kernels/test_data.h"

namespace atlasim {
namespace {

enum class ReloadAfter : std::uint8_t { compute, store };
constexpr std::array<std::string_view, 2> kReloadAfterNames{"compute", "store"};

class AddKernel : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    declare_shape(schema, shape_, type_);
    schema.count("x_columns", x_columns_, {1, kMaxExtent}, "Width of x, which is added to each block of y in turn");
    declare_cores(schema, cores_);
    schema.counts("grid", grid_, {2, 2}, {1, 1 << 20},
                  "[row bands, column bands] of x; by default a contiguous range a core");
    schema.counts("tile", tile_, {1, 2}, {1, 1 << 24}, "With a grid, [rows, columns]; without, a number of elements");
    schema.count("buffers", buffers_, {1, kFlagIds}, "Buffer sets; tile i uses set i mod buffers");
    schema.choice("reload_after", reload_after_, kReloadAfterNames, "What the loads of a set wait for");
    schema.count("adds_per_tile", adds_per_tile_, {1, 1 << 20}, "Repeats of the add, with a pipe barrier between");
    schema.flag("stagger_buffers", stagger_, "Places the operands in different UB bank groups");
    schema.flag("atomic", is_atomic_, "The stores add to z, atomically, in place of replacing it");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    extent_ = resolve_extent(schema, "shape", shape_);
    if (x_columns_ == 0) x_columns_ = extent_.columns;
    if (extent_.columns % x_columns_ != 0) {
      schema.refuse("x_columns", "must divide the {} columns of y", extent_.columns);
    }
    const Count banded = grid_.empty() ? 0 : grid_[0] * grid_[1];
    if (cores_ == 0) cores_ = banded;
    resolve_cores(schema, platform, dies, CoreKind::vector, cores_);
    if (banded != 0 && banded != cores_) schema.refuse("grid", "has {} bands, and there are {} cores", banded, cores_);
    refuse_on_gpu(schema, platform,
                  {{"buffers", buffers_ != 2},
                   {"reload_after", reload_after_ != ReloadAfter::compute},
                   {"adds_per_tile", adds_per_tile_ != 1},
                   {"stagger_buffers", stagger_}});
    resolve_tile(schema, platform);
    if (is_atomic_) z_.atomic = Atomic::add;
    for (Tensor& tensor : tensors) {
      tensor.type = type_;
      tensor.bytes = extent_.rows * (&tensor == &x_ ? x_columns_ : extent_.columns) * size_of(type_);
    }
    planned_writes = z_.bytes;
  }

  [[nodiscard]] std::vector<std::string> choosable_keys() const override { return {"tile"}; }

  void load_inputs(Chip& chip) override {
    fill_tensor(chip, x_, test_values(x_));
    fill_tensor(chip, y_, test_values(y_));
  }

  void attach(Chip& chip) override {
    if (!chip.gpu) return;
    const Bytes element = size_of(type_);
    pieces_.resize(cores_);
    for (Count sm = 0; sm < cores_; ++sm) {
      for_each_tile(sm, [&](Tile tile) {
        cut_into_pieces(tile.first * element, tile.rows, tile.columns * element, x_columns_ * element, pieces_[sm]);
      });
    }
  }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    if (chip.gpu) {
      const auto kernel = [this, with_data = chip.context.carries_data](Count sm, Count warp) {
        return run(sm, warp, with_data);
      };
      return chip.gpu->launch({cores_, kMaxBlockWarps, kernel});
    }
    chip.launch(CoreKind::vector, cores_, [this](Program& program, Count core) { run(program, core); });
  }

  Bytes check_outputs(Chip& chip) override {
    const Values sums = [this, x = test_values(x_), y = test_values(y_)](Count first, std::span<double> z) {
      y(first, z);
      std::vector<double> from_x;
      for (Count done = 0; done < z.size(); done += from_x.size()) {
        const Count column = (first + done) % x_columns_;
        from_x.resize(std::min(z.size() - done, x_columns_ - column));
        x((first + done) / extent_.columns * x_columns_ + column, from_x);
        for (std::size_t i = 0; i < from_x.size(); ++i) z[done + i] += from_x[i];
      }
    };
    return compare_tensor(chip, z_, after_stores(z_, sums, warmup_passes + 1));
  }

 private:
  /// Elements of x, from the one numbered `first` on.
  struct Tile {
    Count first;
    Count rows;
    Count columns;
  };

  struct Flags {
    FreeFlags added;
    FreeFlags stored;
  };

  void resolve_tile(const Schema& schema, const PlatformConfig& platform) {
    const CoreConfig& core = platform.core;
    const bool on_gpu = platform.family == Family::gpu;
    const Bytes element = size_of(type_);
    const Bytes stagger = stagger_ ? core.ub_bank_groups * kBufferAlignment : 0;
    if (tile_.empty()) {
      // The largest that fits, while each core still gets a tile for every buffer.
      const Bytes room = on_gpu ? 3 * kMaxBlockWarps * Piece::kMostBytes
                                : std::max(core.size_of(Buffer::ub) / buffers_, stagger) - stagger;
      const Bytes share = round_up(extent_.rows * x_columns_ * element / (cores_ * buffers_) + 1, 512);
      const Count elements = std::max(kBufferAlignment, std::min(std::bit_floor(room / 3), share)) / element;
      const Count columns = grid_.empty() ? 0 : std::min(elements, ceil_div(x_columns_, grid_[1]));
      tile_ = grid_.empty() ? std::vector{elements}
                            : std::vector{elements / round_up(columns, kBufferAlignment / element), columns};
    }
    if (tile_.size() != (grid_.empty() ? 1 : 2)) {
      schema.refuse(
          "tile", "{}",
          grid_.empty() ? "without a grid, it is one number of elements" : "with a grid, it is [rows, columns]");
    }
    if (on_gpu) return;
    tile_bytes_ = (grid_.empty() ? 1 : tile_[0]) * round_up(tile_.back() * element, kBufferAlignment);
    // Half a turn of the bank groups apart, x and y are never read from the same group.
    y_offset_ = stagger_ ? round_up(tile_bytes_ + stagger / 2, stagger) - round_down(stagger / 2, kBufferAlignment)
                         : tile_bytes_;
    require_fit(schema, schema.culprit({"tile", "buffers"}), core, Buffer::ub, buffers_ * set_bytes(),
                fmt::format("{} set(s) of x, y and z tiles of {} B", buffers_, tile_bytes_));
  }

  [[nodiscard]] Bytes set_bytes() const { return y_offset_ + 2 * tile_bytes_; }

  template <class Visit>
  void for_each_tile(Count core, Visit visit) const {
    if (!grid_.empty()) {
      const Span rows = even_share(extent_.rows, grid_[0], core / grid_[1]);
      const Span columns = even_share(x_columns_, grid_[1], core % grid_[1]);
      for (Count column = columns.begin; column < columns.end; column += tile_[1]) {
        for (Count row = rows.begin; row < rows.end; row += tile_[0]) {
          visit(Tile{row * x_columns_ + column, std::min(tile_[0], rows.end - row),
                     std::min(tile_[1], columns.end - column)});
        }
      }
      return;
    }
    const Span share = contiguous_share({extent_.rows, x_columns_}, type_, cores_, core);
    for (Count first = share.begin; first < share.end;) {
      Tile tile{first, 1, std::min(tile_[0], share.end - first)};
      // Where y is wider than x, a tile is contiguous in y only within a row.
      const Count left_in_row = x_columns_ - first % x_columns_;
      if (x_columns_ != extent_.columns && tile.columns > left_in_row) {
        tile = {first, left_in_row == x_columns_ ? tile.columns / x_columns_ : 1, left_in_row};
      }
      visit(tile);
      first += tile.rows * tile.columns;
    }
  }

  /// Where the element of x numbered `first` meets y and z, in the block that starts at column `block`.
  [[nodiscard]] Bytes offset_in_y(Count first, Count block) const {
    return (first / x_columns_ * extent_.columns + block + first % x_columns_) * size_of(type_);
  }

  [[nodiscard]] WarpProgram run(Count sm, Count warp, bool with_data) const {
    const Bytes element = size_of(type_);
    Registers x(with_data, Piece::kMostBytes);
    Registers y(with_data, Piece::kMostBytes);
    for (Count block = 0; block < extent_.columns; block += x_columns_) {
      for (Count i = warp; i < pieces_[sm].size(); i += kMaxBlockWarps) {
        const auto [in_x, rows, row_bytes] = pieces_[sm][i];
        const Bytes in_y = offset_in_y(in_x / element, block);
        co_yield WarpOp::load(x_.rows(in_x, rows, row_bytes, x_columns_ * element), LoadPath::cg, x.data());
        co_yield WarpOp::load(y_.rows(in_y, rows, row_bytes, extent_.columns * element), LoadPath::cg, y.data());
        co_yield WarpOp::wait();
        if (with_data) combine(Atomic::add, type_, x.data(), y.data(), rows * row_bytes);
        co_yield WarpOp::store(z_.rows(in_y, rows, row_bytes, extent_.columns * element), x.data());
      }
    }
  }

  void run(Program& program, Count core) const {
    blame_workload(program, *this);
    const bool reloads_early = reload_after_ == ReloadAfter::compute;
    Flags flags{{program, Pipe::vector, Pipe::mte2}, {program, Pipe::mte3, reloads_early ? Pipe::vector : Pipe::mte2}};
    Count tiles = 0;
    for (Count block = 0; block < extent_.columns; block += x_columns_) {
      for_each_tile(core, [&](Tile tile) { add_tile(program, flags, tile, block, tiles++ % buffers_); });
    }
    flags.added.finish();
    flags.stored.finish();
  }

  void add_tile(Program& program, Flags& flags, Tile tile, Count block, Count set) const {
    const Bytes element = size_of(type_);
    const Bytes row_bytes = tile.columns * element;
    const Bytes bytes = tile.rows * row_bytes;
    const Region x{Buffer::ub, set * set_bytes(), bytes};
    const Region y{Buffer::ub, x.offset + y_offset_, bytes};
    const Region z{Buffer::ub, y.offset + tile_bytes_, bytes};
    const Bytes in_y = offset_in_y(tile.first, block);
    const bool reloads_early = reload_after_ == ReloadAfter::compute;

    (reloads_early ? flags.added : flags.stored).claim(set);
    program.load(x, x_.rows(tile.first * element, tile.rows, row_bytes, x_columns_ * element));
    program.load(y, y_.rows(in_y, tile.rows, row_bytes, extent_.columns * element));
    hand_over(program, Pipe::mte2, Pipe::vector, set);

    if (reloads_early) flags.stored.claim(set);
    for (Count repeat = 0; repeat < adds_per_tile_; ++repeat) {
      if (repeat > 0) program.barrier(Pipe::vector);
      Instruction& add = program.vector("add", z, {x, y}, {tile.rows * tile.columns, element});
      if (!program.carries_data()) continue;
      add.effect = [type = type_, bytes, x = program.bytes(x), y = program.bytes(y), z = program.bytes(z)](auto) {
        std::memcpy(z, x, bytes);
        combine(Atomic::add, type, z, y, bytes);
      };
    }
    if (reloads_early) flags.added.release(set);
    hand_over(program, Pipe::vector, Pipe::mte3, set);

    program.store(z_.rows(in_y, tile.rows, row_bytes, extent_.columns * element), z);
    flags.stored.release(set);
  }

  Tensor& x_ = add_tensor("x");
  Tensor& y_ = add_tensor("y");
  Tensor& z_ = add_tensor("z");
  DataType type_{};
  std::vector<Count> shape_;
  Count x_columns_ = 0;
  Count cores_ = 0;
  std::vector<Count> grid_;
  std::vector<Count> tile_;
  Count buffers_ = 2;
  ReloadAfter reload_after_{};
  Count adds_per_tile_ = 1;
  bool stagger_ = false;
  bool is_atomic_ = false;

  Extent extent_;
  Bytes tile_bytes_ = 0;
  Bytes y_offset_ = 0;
  std::vector<std::vector<Piece>> pieces_;  ///< Of x, for each SM.
};

const Kernels::Registration<AddKernel> kAddKernel("add");

}  // namespace
}  // namespace atlasim
