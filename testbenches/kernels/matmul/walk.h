// The order in which rectangles are dealt to cores, and blocks are taken within a rectangle.
#pragma once

#include "testbenches/kernels/matmul/schedule.h"

namespace atlasim {

/// Part number `index` when `whole` is cut into pieces of `size`; the last may be short.
constexpr Span piece_of(Span whole, Count size, Count index) {
  return {whole.begin + index * size, std::min(whole.end, whole.begin + (index + 1) * size)};
}

/// A place in a grid that is cut across into bands: numbers run down a band, then along it, then to the next.
struct BandedPlace {
  Count across;
  Count along;

  BandedPlace(Count number, Count lines_across, Count lines_along, Count band, bool snakes = false) {
    const Count band_index = number / (band * lines_along);
    const Count in_band = number % (band * lines_along);
    const Count height = std::min(band, lines_across - band_index * band);
    across = band_index * band + in_band % height;
    along = snakes && band_index % 2 == 1 ? lines_along - 1 - in_band / height : in_band / height;
  }
};

struct Deal {
  Axis along = Axis::m;
  Count band = 0;  ///< 0 for one band.
  bool snakes = false;

  /// The rectangle with this number, if there are that many.
  [[nodiscard]] std::optional<Rectangle> rectangle(const MatmulPlan& plan, Count number) const {
    Count across = ceil_div(plan.m, plan.tiling.single_m);
    Count other = ceil_div(plan.n, plan.tiling.single_n);
    if (number >= across * other) return std::nullopt;
    if (along == Axis::n) std::swap(across, other);
    BandedPlace place(number, across, other, band == 0 ? across : std::min(band, across), snakes);
    if (along == Axis::n) std::swap(place.across, place.along);
    return Rectangle{piece_of({0, plan.m}, plan.tiling.single_m, place.across),
                     piece_of({0, plan.n}, plan.tiling.single_n, place.along)};
  }
};

/// What L0C sums at one time, and the rectangle in which it lies.
struct Block {
  Rectangle place;
  Rectangle whole;
  Count rectangle = 0;
};

/// Yields the blocks of a core's rectangles, one at a time.
class BlockWalk {
 public:
  BlockWalk(const MatmulPlan& plan, const std::function<std::optional<Rectangle>()>& next_rectangle)
      : plan_(plan), next_rectangle_(next_rectangle), width_(plan.tiling.base_n * plan.blocks_at_once()) {}

  std::optional<Block> next() {
    while (number_ == rows_ * columns_) {
      const auto rectangle = next_rectangle_();
      if (!rectangle) return std::nullopt;
      whole_ = *rectangle;
      rows_ = ceil_div(whole_.rows.size(), plan_.tiling.base_m);
      columns_ = ceil_div(whole_.columns.size(), width_);
      number_ = 0;
      ++rectangles_;
    }
    // The blocks that one chunk spans, across the walk, are finished first.
    const bool down_columns = plan_.order == Axis::m;
    BandedPlace place = down_columns
                            ? BandedPlace(number_, columns_, rows_, plan_.tiling.step_n / plan_.blocks_at_once())
                            : BandedPlace(number_, rows_, columns_, plan_.tiling.step_m);
    if (down_columns) std::swap(place.across, place.along);
    ++number_;
    return Block{
        {piece_of(whole_.rows, plan_.tiling.base_m, place.across), piece_of(whole_.columns, width_, place.along)},
        whole_,
        rectangles_};
  }

 private:
  const MatmulPlan& plan_;
  const std::function<std::optional<Rectangle>()>& next_rectangle_;
  Count width_;
  Rectangle whole_;
  Count rows_ = 0;
  Count columns_ = 0;
  Count number_ = 0;
  Count rectangles_ = 0;
};

}  // namespace atlasim
