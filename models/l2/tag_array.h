// The tags and line states of one bank.
#pragma once

#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <cstring>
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
inline Count count_sectors(SectorMask mask) {
  static constexpr auto kBits = [] {
    std::array<std::uint8_t, 256> bits{};
    for (unsigned byte = 0; byte < bits.size(); ++byte) bits[byte] = static_cast<std::uint8_t>(std::popcount(byte));
    return bits;
  }();
  return Count{kBits[mask & 0xFF]} + kBits[mask >> 8];
}

struct Line {
  SectorMask valid = 0;
  SectorMask dirty = 0;    ///< Dirty but not valid: partly written.
  std::uint16_t miss = 0;  ///< The bank's miss entry that pins the line, counted from 1.
  TensorId tensor = 0;
  bool is_copy = false;
};

/// A line's place in the bank. It is false where there is no such line.
struct Slot {
  static constexpr std::uint32_t kNoWay = ~std::uint32_t{0};

  std::uint32_t set = 0;
  std::uint32_t way = kNoWay;

  explicit operator bool() const { return way != kNoWay; }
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
        stride_(
            static_cast<std::uint32_t>(round_up(sizeof(Masks) + round_up(ways, kWaysAtOnce) * sizeof(Tag), kHostLine))),
        heads_(sets_.base() * stride_, std::byte{0xFF}),
        lines_(sets_.base() * ways),
        policy_(ReplacementPolicies::make(policy, sets_.base(), ways)) {
    for (std::uint32_t set = 0; set < sets_.base(); ++set) {
      const std::uint64_t all = low_bits(std::min(ways, lines - set * ways));
      masks(set) = {all, 0, all};
    }
  }

  /// The set of the bank's line number `index`.
  [[nodiscard]] std::uint32_t set_of(Count index) const { return static_cast<std::uint32_t>(sets_.remainder(index)); }

  /// Starts to bring a set into the host's cache, which a large L2's tags do not fit.
  void expect(std::uint32_t set) const {
    prefetch<2>(tags(set));
    prefetch<4>(&lines_[set * ways_]);
    policy_->expect(set);
  }

  [[nodiscard]] Slot find(std::uint32_t set, Tag tag) const {
    const Tag* next = tags(set);
    using Four = Tag __attribute__((vector_size(16)));
    Four matches{};
    Four ways{1, 2, 3, 4};  // Counted from 1, so that no match at all gives `kNoWay`.
    for (const Tag* end = next + ways_; next < end; next += kWaysAtOnce, ways += kWaysAtOnce) {
      Four low;
      Four high;
      std::memcpy(&low, next, sizeof low);
      std::memcpy(&high, next + 4, sizeof high);
      matches |= (low == tag ? ways : 0) | (high == tag ? ways + 4 : 0);
    }
    return {set, (matches[0] | matches[1] | matches[2] | matches[3]) - 1};
  }

  /// An empty way, else one that is marked to go first, else any that is not pinned.
  Slot victim(std::uint32_t set) {
    const Masks& all = masks(set);
    if (all.unpinned == 0) return {set};
    const std::uint64_t empty = all.empty & all.unpinned;
    const std::uint64_t first = all.first & all.unpinned;
    const bool is_only_first = first != 0 && (first & (first - 1)) == 0;
    const Count way = empty != 0      ? static_cast<Count>(std::countr_zero(empty))
                      : is_only_first ? static_cast<Count>(std::countr_zero(first))
                                      : policy_->victim(set, first != 0 ? first : all.unpinned);
    return Slot{set, static_cast<std::uint32_t>(way)};
  }

  void insert(Slot slot, Tag tag, bool goes_first) {
    tags(slot.set)[slot.way] = tag;
    assign(masks(slot.set).empty, slot, false);
    assign(masks(slot.set).first, slot, goes_first);
    policy_->inserted(slot.set, slot.way);
  }
  void use(Slot slot, bool goes_first) {
    masks(slot.set).first &= ~(std::uint64_t{!goes_first} << slot.way);
    policy_->used(slot.set, slot.way);
  }
  /// No lookup finds the line any more. If it is pinned, its state stays for those who wait on it.
  void erase(Slot slot) {
    tags(slot.set)[slot.way] = kNoTag;
    assign(masks(slot.set).empty, slot, true);
  }
  void pin(Slot slot, bool is_pinned) { assign(masks(slot.set).unpinned, slot, !is_pinned); }
  [[nodiscard]] bool has_two_unpinned(std::uint32_t set) const {
    return (masks(set).unpinned & (masks(set).unpinned - 1)) != 0;
  }

  [[nodiscard]] Count number(Slot slot) const { return Count{slot.set} * ways_ + slot.way; }
  [[nodiscard]] Slot slot(Count number) const {
    return {static_cast<std::uint32_t>(number / ways_), static_cast<std::uint32_t>(number % ways_)};
  }
  [[nodiscard]] Tag tag(Slot slot) const { return tags(slot.set)[slot.way]; }
  Line& line(Slot slot) { return lines_[number(slot)]; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  struct Masks {
    std::uint64_t empty;
    std::uint64_t first;
    std::uint64_t unpinned;
  };

  static constexpr Count kWaysAtOnce = 8;

  // A set's head is its tags and then its masks, in as few lines of the host's cache as can be.
  [[nodiscard]] Tag* tags(Count set) const { return reinterpret_cast<Tag*>(heads_.data() + set * stride_); }
  [[nodiscard]] Masks& masks(Count set) const { return reinterpret_cast<Masks*>(tags(set + 1))[-1]; }
  static void assign(std::uint64_t& mask, Slot slot, bool value) {
    mask = (mask & ~(std::uint64_t{1} << slot.way)) | static_cast<std::uint64_t>(value) << slot.way;
  }

  Radix sets_;
  std::uint32_t ways_;
  std::uint32_t stride_;
  mutable std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, kHostLine>> heads_;
  std::vector<Line> lines_;
  std::unique_ptr<ReplacementPolicy> policy_;
};

}  // namespace atlasim
