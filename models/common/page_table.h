// Where tensors lie in physical memory.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "models/common/radix.h"

namespace atlasim {

class Schema;

struct PagingConfig {
  Bytes page_size = 0;
  Count page_seed = 0;

  void declare(Schema& schema);
};

/// Which die holds a tensor: one of them, a half each, or alternate pages.
enum class Placement : std::uint8_t { die0, die1, split, interleave };
inline constexpr std::array<std::string_view, 4> kPlacementNames{"die0", "die1", "split", "interleave"};

/// Maps the contiguous addresses that kernels use onto physical pages. The pages of a real
/// allocation are scattered, which loads the sets of a large cache unevenly.
class PageTable {
 public:
  PageTable(const PagingConfig& config, Count dies, Bytes die_capacity);

  /// The page-aligned address of `bytes` of new memory, or nothing if a die is full.
  std::optional<Address> allocate(Bytes bytes, Placement placement);
  [[nodiscard]] Count allocations() const { return allocations_; }

  [[nodiscard]] Address translate(Address address) const {
    return frames_[page_.quotient(address)] + page_.remainder(address);
  }

 private:
  Radix page_;
  Count seed_;
  Count allocations_ = 0;
  std::vector<std::vector<Address>> free_frames_;  ///< For each die.
  std::vector<Address> frames_;
};

}  // namespace atlasim
