// What the kernels that run on GPUs share.
#pragma once

#include "models/common/histogram.h"
#include "testbenches/kernels/kernel.h"

namespace atlasim {

inline constexpr Bytes kWordBytes = 4;

/// Refuses any platform but a GPU.
void require_gpu(const Schema& schema, const PlatformConfig& platform);

/// What a warp holds between a load and a store.
class Registers {
 public:
  Registers(bool with_data, Bytes bytes) : bytes_(with_data ? bytes : 0) {}
  /// Null when no real bytes move.
  std::byte* data() { return bytes_.empty() ? nullptr : bytes_.data(); }

 private:
  std::vector<std::byte> bytes_;
};

/// Rows of a tensor that one warp moves at a time: at most four 16 B accesses a lane.
/// A tiled kernel runs one block on each SM, whose warps take the pieces of its tiles in turn.
struct Piece {
  static constexpr Bytes kMostBytes = 2 * kKiB;

  Bytes offset = 0;
  Count rows = 0;
  Bytes row_bytes = 0;
};
void cut_into_pieces(Bytes offset, Count rows, Bytes row_bytes, Bytes pitch, std::vector<Piece>& pieces);

/// Refuses the first of these Atlas keys that is in use, if the platform is a GPU.
void refuse_on_gpu(const Schema& schema, const PlatformConfig& platform,
                   std::initializer_list<std::pair<const char*, bool>> keys_in_use);

/// The keys that say how a kernel's loads are compiled, and how its threads form blocks.
struct ThreadOptions {
  Count threads = 0;
  LoadPath path{};
  Bytes prefetch = 0;

  void declare(Schema& schema);
  void check(const Schema& schema) const;

  [[nodiscard]] Count warps() const { return threads / kWarpLanes; }
  [[nodiscard]] Attributes load_attributes(const Tensor& tensor) const;
};

/// The cycles of single accesses, by whether their line is homed in the SM's own half.
class LatencyByHome {
 public:
  void add(const Chip& chip, Count sm, Address address, Cycle cycles);
  /// `cycles`, `near_cycles` and `far_cycles`: medians, where there are samples.
  void report(nlohmann::ordered_json& result) const;

 private:
  Histogram near_;
  Histogram far_;
};

}  // namespace atlasim
