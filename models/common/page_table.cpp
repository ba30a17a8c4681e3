#include "models/common/page_table.h"

#include "models/common/schema.h"

namespace atlasim {

void PagingConfig::declare(Schema& schema) {
  schema.size("memory.page_size", page_size, {256 * kKiB, kGiB}, "Physically contiguous unit of an allocation")
      .power_of_two();
  schema.count("memory.page_seed", page_seed, {0, kMaxCount}, "Seed that scatters pages; 0 takes them in order");
}

PageTable::PageTable(const PagingConfig& config, Count dies, Bytes die_capacity)
    : page_(config.page_size), seed_(config.page_seed), free_frames_(dies) {
  for (Count die = 0; die < dies; ++die) {
    const Count first = ceil_div(die * die_capacity, config.page_size);
    for (Count frame = (die + 1) * die_capacity / config.page_size; frame > first; --frame) {
      free_frames_[die].push_back((frame - 1) * config.page_size);
    }
  }
}

std::optional<Address> PageTable::allocate(Bytes bytes, Placement placement) {
  const Address start = frames_.size() * page_.base();
  const Count pages = ceil_div(bytes, page_.base());
  for (Count page = 0; page < pages; ++page) {
    const bool on_second_die = placement == Placement::die1 || (placement == Placement::split && 2 * page >= pages) ||
                               (placement == Placement::interleave && page % 2 == 1);
    std::vector<Address>& free = free_frames_.at(on_second_die ? 1 : 0);
    if (free.empty()) return std::nullopt;
    if (seed_ != 0) std::swap(free.back(), free[random_at(seed_, frames_.size()) % free.size()]);
    frames_.push_back(free.back());
    free.pop_back();
  }
  ++allocations_;
  return start;
}

}  // namespace atlasim
