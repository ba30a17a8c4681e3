// The tags and line states of one bank.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "models/common/prefetch.h"
#include "models/common/radix.h"
#include "models/common/transaction.h"
#include "models/l2/replacement.h"

namespace atlasim {

using SectorMask = std::uint16_t;
inline constexpr Count kMaxSectors = 16;
inline constexpr Bytes kMaxSectorBytes = 512;
inline constexpr Count kMaxLines = Count{1} << 24;

/// `std::popcount` is a library call on a plain x86-64 build, which the hot path would feel.
constexpr Count count_sectors(std::uint32_t mask) {
  mask -= mask >> 1 & 0x5555;
  mask = (mask & 0x3333) + (mask >> 2 & 0x3333);
  mask = (mask + (mask >> 4)) & 0x0F0F;
  return (mask + (mask >> 8)) & 0x1F;
}

struct Line {
  SectorMask valid = 0;
  SectorMask dirty = 0;    ///< Dirty but not valid: partly written.
  std::uint16_t miss = 0;  ///< The bank's miss entry that pins the line, counted from 1.
  TensorId tensor = 0;
  bool is_copy = false;
};

/// A line's place in the bank.
struct Slot {
  std::uint32_t set = 0;
  std::uint32_t way = 0;
};

class TagArray {
 public:
  /// A tag is the number of the line in memory.
  using Tag = std::uint32_t;
  static constexpr Tag kNoTag = ~Tag{0};

  /// If `lines` is no multiple of `ways`, the last set has fewer ways.
  TagArray(Count lines, Count ways, const std::string& policy)
      : sets_(ceil_div(lines, ways)),
        ways_(static_cast<std::uint32_t>(ways)),
        tags_(sets_.base() * ways + 3, kNoTag),
        lines_(sets_.base() * ways),
        masks_(sets_.base(), Masks{low_bits(ways), 0, low_bits(ways)}),
        policy_(ReplacementPolicies::make(policy, sets_.base(), ways)) {
    masks_.back().empty = masks_.back().unpinned = low_bits(lines - (sets_.base() - 1) * ways);
  }

  /// The set of the bank's line number `index`.
  [[nodiscard]] std::uint32_t set_of(Count index) const { return static_cast<std::uint32_t>(sets_.remainder(index)); }

  /// Starts to bring a set into the host's cache, which a large L2's tags do not fit.
  void expect(Count set) const {
    prefetch(&tags_[set * ways_], ways_);
    prefetch(&lines_[set * ways_], ways_);
    prefetch(&masks_[set], 1);
    policy_->expect(set);
  }

  [[nodiscard]] std::optional<Slot> find(std::uint32_t set, Tag tag) const {
    const Tag* tags = &tags_[number({set, 0})];
    // Four ways at a time. A tag is in one set at most, so the last four may run on into the next set.
    using Four = Tag __attribute__((vector_size(16)));
    Four matches{};
    Four ways{1, 2, 3, 4};
    for (std::uint32_t way = 0; way < ways_; way += 4, ways += 4) {
      Four four;
      std::memcpy(&four, tags + way, sizeof four);
      matches |= four == tag ? ways : 0;
    }
    const Tag found = matches[0] | matches[1] | matches[2] | matches[3];
    return found == 0 ? std::nullopt : std::optional(Slot{set, found - 1});
  }

  /// An empty way, else one that is marked to go first, else any that is not pinned.
  std::optional<Slot> victim(std::uint32_t set) {
    const Masks& masks = masks_[set];
    if (masks.unpinned == 0) return std::nullopt;
    const std::uint64_t empty = masks.empty & masks.unpinned;
    const std::uint64_t first = masks.first & masks.unpinned;
    const Count way = empty != 0                   ? static_cast<Count>(std::countr_zero(empty))
                      : std::has_single_bit(first) ? static_cast<Count>(std::countr_zero(first))
                                                   : policy_->victim(set, first != 0 ? first : masks.unpinned);
    return Slot{set, static_cast<std::uint32_t>(way)};
  }

  void insert(Slot slot, Tag tag, bool goes_first) {
    tags_[number(slot)] = tag;
    assign(masks_[slot.set].empty, slot, false);
    assign(masks_[slot.set].first, slot, goes_first);
    policy_->inserted(slot.set, slot.way);
  }
  void use(Slot slot, bool goes_first) {
    if (!goes_first) assign(masks_[slot.set].first, slot, false);
    policy_->used(slot.set, slot.way);
  }
  /// No lookup finds the line any more. If it is pinned, its state stays for those who wait on it.
  void erase(Slot slot) {
    tags_[number(slot)] = kNoTag;
    assign(masks_[slot.set].empty, slot, true);
  }
  void pin(Slot slot, bool is_pinned) { assign(masks_[slot.set].unpinned, slot, !is_pinned); }
  [[nodiscard]] bool has_two_unpinned(std::uint32_t set) const {
    return (masks_[set].unpinned & (masks_[set].unpinned - 1)) != 0;
  }

  [[nodiscard]] Count number(Slot slot) const { return Count{slot.set} * ways_ + slot.way; }
  [[nodiscard]] Slot slot(Count number) const {
    return {static_cast<std::uint32_t>(number / ways_), static_cast<std::uint32_t>(number % ways_)};
  }
  [[nodiscard]] Tag tag(Slot slot) const { return tags_[number(slot)]; }
  Line& line(Slot slot) { return lines_[number(slot)]; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  struct Masks {
    std::uint64_t empty;
    std::uint64_t first;
    std::uint64_t unpinned;
  };

  static void assign(std::uint64_t& mask, Slot slot, bool value) {
    mask = (mask & ~(std::uint64_t{1} << slot.way)) | static_cast<std::uint64_t>(value) << slot.way;
  }

  Radix sets_;
  std::uint32_t ways_;
  std::vector<Tag> tags_;
  std::vector<Line> lines_;
  std::vector<Masks> masks_;
  std::unique_ptr<ReplacementPolicy> policy_;
};

}  // namespace atlasim
