// The tags of one bank: finding a line, and a place for a new one.
#pragma once

#include "models/common/radix.h"
#include "models/l2/cache_set.h"
#include "models/l2/replacement.h"

namespace atlasim {

class TagArray {
 public:
  TagArray(SetMemory& memory, Count half, Count lines, const std::string& policy)
      : first_(reinterpret_cast<std::byte*>(&memory.add_bank(lines))),
        policy_(ReplacementPolicies::make(policy, ceil_div(lines, memory.ways()), memory.ways())),
        row_bytes_(static_cast<std::uint32_t>(memory.row_bytes())),
        to_twin_(static_cast<std::int32_t>(row_bytes_ / 2) * (half == 0 ? 1 : -1)),
        set_bytes_(static_cast<std::uint16_t>(memory.set_bytes())),
        ways_(static_cast<std::uint16_t>(memory.ways())),
        sets_(ceil_div(lines, ways_)) {}

  /// The number of the set that holds the bank's line number `index`.
  [[nodiscard]] std::uint32_t set_of(Count index) const { return static_cast<std::uint32_t>(sets_.remainder(index)); }
  [[nodiscard]] CacheSet& set(Count number) const { return *reinterpret_cast<CacheSet*>(first_ + number * row_bytes_); }

  /// Starts to bring a set into the host's cache, which a large L2's tags do not fit.
  void expect(std::uint32_t number) const {
    const auto* start = reinterpret_cast<const std::byte*>(&set(number)) - SetMemory::line_bytes(ways_);
    for (Bytes offset = 0; offset < set_bytes_; offset += kHostLine) prefetch<1>(start + offset);
    policy_->expect(number);
  }

  /// The same for the tags of the twin bank, half a row away, if they will be searched.
  void expect_twin(std::uint32_t number, bool will_be_searched) const {
    prefetch<2>(reinterpret_cast<const std::byte*>(&set(number)) + pick(will_be_searched, to_twin_, 0));
  }

  [[nodiscard]] Slot find(CacheSet& set, Tag tag) const {
    using Four = Tag __attribute__((vector_size(16), may_alias));
    const auto* tags = reinterpret_cast<const Four*>(set.tags());
    Four matches{};
#pragma GCC unroll 16
    for (Tag way = 0; way < kMaxWays; way += CacheSet::kWaysAtOnce) {
      if (way >= ways_) break;
      // Ways are counted from 1 here, so that no match at all gives `kNoWay`.
      matches |= tags[way / CacheSet::kWaysAtOnce] == tag ? Four{way + 1, way + 2, way + 3, way + 4} : 0;
    }
    matches |= Four{matches[2], matches[3], matches[0], matches[1]};
    return {&set, (matches[0] | matches[1]) - 1};
  }

  /// An empty way, else one that is marked to go first, else any that is not pinned.
  Slot victim(CacheSet& set) {
    if (set.unpinned == 0) return {&set};
    const std::uint64_t empty = set.empty & set.unpinned;
    const std::uint64_t first = set.first & set.unpinned;
    const bool is_only_first = first != 0 && (first & (first - 1)) == 0;
    const Count way = empty != 0      ? static_cast<Count>(std::countr_zero(empty))
                      : is_only_first ? static_cast<Count>(std::countr_zero(first))
                                      : policy_->victim(set.number, first != 0 ? first : set.unpinned);
    return {&set, static_cast<std::uint32_t>(way)};
  }

  void insert(Slot slot, Tag tag, bool goes_first) {
    slot.tag() = tag;
    slot.set->empty &= ~slot.bit();
    slot.set->first = (slot.set->first & ~slot.bit()) | std::uint64_t{goes_first} << slot.way;
    policy_->inserted(slot.set->number, slot.way);
  }
  void use(Slot slot, bool goes_first) {
    slot.set->first &= ~(std::uint64_t{!goes_first} << slot.way);
    policy_->used(slot.set->number, slot.way);
  }
  /// No lookup finds the line any more. If it is pinned, its state stays for those who wait on it.
  static void erase(Slot slot) {
    slot.tag() = kNoTag;
    slot.set->empty |= slot.bit();
  }
  static void pin(Slot slot) { slot.set->unpinned &= ~slot.bit(); }
  static void unpin(Slot slot) { slot.set->unpinned |= slot.bit(); }

  /// Calls `visit(slot)` for each line that a lookup would find.
  template <class Visit>
  void for_each_line(Visit visit) const {
    for (Count number = 0; number < sets_.base(); ++number) {
      for (std::uint64_t ways = ~set(number).empty & low_bits(ways_); ways != 0; ways &= ways - 1) {
        const Slot slot{&set(number), static_cast<std::uint32_t>(std::countr_zero(ways))};
        if (slot.tag() != kNoTag) visit(slot);
      }
    }
  }

 private:
  std::byte* first_;
  std::unique_ptr<ReplacementPolicy> policy_;
  std::uint32_t row_bytes_;
  std::int32_t to_twin_;
  std::uint16_t set_bytes_;
  std::uint16_t ways_;
  Radix sets_;
};

}  // namespace atlasim
