// Copies with no waits between them.
#include "testbenches/kernels/common_keys.h"
#include "testbenches/kernels/free_flags.h"
#include "testbenches/kernels/gpu/gpu_kernel.h"
#include "testbenches/kernels/test_data.h"

namespace atlasim {
namespace {

enum class StreamOp : std::uint8_t { read, write, copy };
constexpr std::array<std::string_view, 3> kStreamOpNames{"read", "write", "copy"};
enum class StreamShare : std::uint8_t { rows, all, rotated };
constexpr std::array<std::string_view, 3> kStreamShareNames{"rows", "all", "rotated"};

class StreamKernel : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.choice("op", op_, kStreamOpNames, "Read x, write z, or copy x to z");
    schema.choice("engine", engine_, kCoreKindNames,
                  "vector: through UB. cube: reads go to L1, writes leave through Fixpipe, copies through MTE3");
    schema.flag("nd2nz", nd2nz_, "Turn ND into NZ on the way into L1");
    declare_shape(schema, shape_, type_);
    declare_cores(schema, cores_);
    schema.counts("tile", tile_, {1, 2}, {1, 1 << 24},
                  "[rows, columns] of one copy; tiles go left to right, then down");
    schema.choice("share", share_, kStreamShareNames,
                  "rows: a band each. all: every core takes every band. rotated: the same, core c from band c");
    schema.count("column_slices", slices_, {1, kMaxExtent}, "All passes over one slice of the columns, then the next");
    schema.count("passes", passes_, {1, 1 << 20}, "Times that each slice is gone through");
    schema.flag("atomic", is_atomic_, "The stores add to z, atomically, in place of replacing it");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    extent_ = resolve_extent(schema, "shape", shape_);
    refuse_on_gpu(schema, platform, {{"engine", engine_ != CoreKind::vector}, {"nd2nz", nd2nz_}});
    resolve_cores(schema, platform, dies, engine_, cores_);
    if (is_atomic_ && op_ == StreamOp::read) schema.refuse("atomic", "needs stores: `op: write` or `op: copy`");
    if (is_atomic_) z_.atomic = Atomic::add;
    if (nd2nz_ && (engine_ != CoreKind::cube || op_ != StreamOp::read)) {
      schema.refuse("nd2nz", "needs `engine: cube` and `op: read`");
    }
    if (slices_ > extent_.columns) schema.refuse("column_slices", "exceeds the {} columns", extent_.columns);

    const Count buffers = op_ == StreamOp::copy ? 2 : 1;
    const bool on_gpu = platform.family == Family::gpu;
    if (tile_.empty()) {
      const Bytes room = on_gpu ? 64 * kKiB : std::bit_floor(platform.core.size_of(buffer()) / buffers);
      const Count elements = std::min(64 * kKiB, room) / size_of(type_);
      const Count columns = std::min(elements, extent_.columns);
      tile_ = {elements / round_up(columns, kBufferAlignment / size_of(type_)), columns};
    }
    if (tile_.size() == 1) tile_.insert(tile_.begin(), 1);
    tile_bytes_ = tile_[0] * round_up(tile_[1] * size_of(type_), kBufferAlignment);
    if (!on_gpu) {
      require_fit(schema, "tile", platform.core, buffer(), buffers * tile_bytes_,
                  fmt::format("{} tile(s) of {} B", buffers, tile_bytes_));
    }

    const Bytes bytes = extent_.elements() * size_of(type_);
    x_.type = z_.type = type_;
    x_.bytes = op_ == StreamOp::write ? 0 : bytes;
    z_.bytes = op_ == StreamOp::read ? 0 : bytes;
    const Count times = passes_ * bands();
    planned_reads = x_.bytes * times;
    planned_writes = z_.bytes * times;
  }

  [[nodiscard]] std::vector<std::string> choosable_keys() const override { return {"tile"}; }

  void load_inputs(Chip& chip) override { fill_tensor(chip, x_, test_values(x_)); }

  void attach(Chip& chip) override {
    for (Count part = 0; chip.gpu && part < cores_ * slices_; ++part) {
      std::vector<Piece>& pieces = pieces_.emplace_back();
      for_each_tile(part / slices_, part % slices_, [&](Bytes offset, Count rows, Bytes row_bytes) {
        cut_into_pieces(offset, rows, row_bytes, pitch(), pieces);
      });
    }
  }

  void launch(Chip& chip, bool is_warmup) override {
    bytes_checked_ = 0;
    const Count passes = is_warmup ? 1 : passes_;
    if (chip.gpu) {
      const auto kernel = [this, passes, with_data = chip.context.carries_data](Count sm, Count warp) {
        return run(sm, warp, passes, with_data);
      };
      return chip.gpu->launch({cores_, kMaxBlockWarps, kernel});
    }
    chip.launch(engine_, cores_, [this, passes](Program& program, Count core) { run(program, core, passes); });
  }

  Bytes check_outputs(Chip& chip) override {
    return op_ == StreamOp::read
               ? bytes_checked_
               : compare_tensor(chip, z_, after_stores(z_, test_values(x_), (warmup_passes + passes_) * bands()));
  }

 private:
  [[nodiscard]] Buffer buffer() const {
    return engine_ == CoreKind::vector ? Buffer::ub : op_ == StreamOp::write ? Buffer::l0c : Buffer::l1;
  }

  [[nodiscard]] Bytes pitch() const { return extent_.columns * size_of(type_); }
  /// The bands that a core visits in one pass, and the one of its visit number `visit`.
  [[nodiscard]] Count bands() const { return share_ == StreamShare::rows ? 1 : cores_; }
  [[nodiscard]] Count band_of(Count core, Count visit) const {
    return ((share_ == StreamShare::all ? 0 : core) + visit % bands()) % cores_;
  }

  /// Calls `visit(offset, rows, row_bytes)` for each tile of one slice of one band.
  template <class Visit>
  void for_each_tile(Count band, Count slice, Visit visit) const {
    const Span share = contiguous_share(extent_, type_, cores_, band);
    const Span sliced = even_share(extent_.columns, slices_, slice);
    const Count width = extent_.columns;
    // A share of less than whole rows goes a row at a time.
    const Count height = extent_.rows >= cores_ ? tile_[0] : 1;
    for (Count row = share.begin / width; row * width < share.end; row += height) {
      const Count start = row * width;
      const Count end = std::min(sliced.end, share.end - start);
      const Count rows = std::min(height, ceil_div(share.end, width) - row);
      for (Count column = std::max(start + sliced.begin, share.begin) - start; column < end; column += tile_[1]) {
        visit((start + column) * size_of(type_), rows, std::min(tile_[1], end - column) * size_of(type_));
      }
    }
  }

  WarpProgram run(Count sm, Count warp, Count passes, bool with_data) {
    Registers registers(with_data, Piece::kMostBytes);
    for (Count slice = 0; slice < slices_; ++slice) {
      for (Count visit = 0; visit < passes * bands(); ++visit) {
        const std::vector<Piece>& pieces = pieces_[band_of(sm, visit) * slices_ + slice];
        for (Count i = warp; i < pieces.size(); i += kMaxBlockWarps) {
          const auto [offset, rows, row_bytes] = pieces[i];
          if (op_ != StreamOp::write) {
            co_yield WarpOp::load(x_.rows(offset, rows, row_bytes, pitch()), LoadPath::cg, registers.data());
            co_yield WarpOp::wait();
          }
          if (with_data && op_ != StreamOp::copy) {
            check_or_make(offset, row_bytes, {registers.data(), rows * row_bytes});
          }
          if (op_ != StreamOp::read) {
            co_yield WarpOp::store(z_.rows(offset, rows, row_bytes, pitch()), registers.data());
          }
        }
      }
    }
  }

  void run(Program& program, Count core, Count passes) {
    blame_workload(program, *this);
    FreeFlags stored(program, Pipe::mte3, Pipe::mte2);
    Count tiles = 0;
    for (Count slice = 0; slice < slices_; ++slice) {
      for (Count visit = 0; visit < passes * bands(); ++visit) {
        for_each_tile(band_of(core, visit), slice, [&](Bytes offset, Count rows, Bytes row_bytes) {
          move_tile(program, stored, offset, rows, row_bytes, op_ == StreamOp::copy ? tiles++ % 2 : 0);
        });
      }
    }
    stored.finish();
  }

  void move_tile(Program& program, FreeFlags& stored, Bytes offset, Count rows, Bytes row_bytes, Count set) {
    const Region local{buffer(), set * tile_bytes_, rows * row_bytes};
    Transfer from = x_.rows(offset, rows, row_bytes, pitch());
    from.to_fractal = nd2nz_;
    const Transfer to = z_.rows(offset, rows, row_bytes, pitch());
    if (op_ == StreamOp::copy) {
      stored.claim(set);
      program.load(local, from);
      hand_over(program, Pipe::mte2, Pipe::mte3, set);
      program.store(to, local);
      stored.release(set);
      return;
    }
    Instruction& copy = op_ == StreamOp::read ? program.load(local, from) : program.store(to, local);
    if (!program.carries_data()) return;
    copy.effect = [=, this](std::span<std::byte> packed) { check_or_make(offset, row_bytes, packed); };
  }

  /// With nothing on the other side, a read is checked as it lands and a write makes its own data.
  void check_or_make(Bytes offset, Bytes row_bytes, std::span<std::byte> packed) {
    for (Count row = 0; row < packed.size() / row_bytes; ++row) {
      const std::span<std::byte> bytes = packed.subspan(row * row_bytes, row_bytes);
      if (op_ == StreamOp::read) {
        compare_bytes(x_, offset + row * pitch(), bytes, test_values(x_));
      } else {
        make_bytes(x_, offset + row * pitch(), bytes, test_values(x_));
      }
    }
    bytes_checked_ += packed.size();
  }

  Tensor& x_ = add_tensor("x");
  Tensor& z_ = add_tensor("z");
  StreamOp op_{};
  CoreKind engine_{};
  bool nd2nz_ = false;
  DataType type_{};
  std::vector<Count> shape_;
  Count cores_ = 0;
  std::vector<Count> tile_;
  StreamShare share_{};
  Count slices_ = 1;
  Count passes_ = 1;
  bool is_atomic_ = false;

  Extent extent_;
  Bytes tile_bytes_ = 0;
  Bytes bytes_checked_ = 0;
  std::vector<std::vector<Piece>> pieces_;  ///< On a GPU: for each band, and in it for each slice.
};

const Kernels::Registration<StreamKernel> kStreamKernel("stream");

}  // namespace
}  // namespace atlasim
