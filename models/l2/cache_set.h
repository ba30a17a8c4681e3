// How the sets of a cache lie in the host's memory.
#pragma once

#include <array>
#include <bit>

#include "models/common/prefetch.h"
#include "models/common/transaction.h"

namespace atlasim {

using SectorMask = std::uint16_t;
inline constexpr Count kMaxSectors = 16;
inline constexpr Bytes kMaxSectorBytes = 512;
inline constexpr Count kMaxWays = 64;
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

/// The number of a line in memory.
using Tag = std::uint32_t;
inline constexpr Tag kNoTag = ~Tag{0};

struct Line {
  SectorMask valid = 0;
  SectorMask dirty = 0;    ///< Dirty but not valid: partly written.
  std::uint16_t miss = 0;  ///< The bank's miss entry that pins the line, counted from 1.
  TensorId tensor = 0;
  bool is_copy = false;
};

/// The middle of a set. Its tags follow it, and its lines lie before it, so both are found without a count of ways.
struct CacheSet {
  static constexpr Count kWaysAtOnce = 4;  ///< Tags are padded to this.

  // One bit for each way.
  std::uint64_t empty;
  std::uint64_t first;
  std::uint64_t unpinned;
  std::uint32_t number;      ///< In its bank.
  std::uint32_t first_line;  ///< In the whole cache.

  Tag* tags() { return reinterpret_cast<Tag*>(this + 1); }
  Line& line(Count way) { return *(reinterpret_cast<Line*>(this) - 1 - way); }
  [[nodiscard]] bool has_two_unpinned() const { return (unpinned & (unpinned - 1)) != 0; }
};

/// A line's place in the cache. It is false where there is no such line.
struct Slot {
  static constexpr std::uint32_t kNoWay = ~std::uint32_t{0};

  CacheSet* set = nullptr;
  std::uint32_t way = kNoWay;

  explicit operator bool() const { return way != kNoWay; }
  [[nodiscard]] Line& line() const { return set->line(way); }
  [[nodiscard]] Tag& tag() const { return set->tags()[way]; }
  [[nodiscard]] Count number() const { return Count{set->first_line} + way; }
  [[nodiscard]] std::uint64_t bit() const { return std::uint64_t{1} << way; }
};

/// Neighbouring addresses fall in the same set of different banks, so those sets lie side by side, in a row.
class SetMemory {
 public:
  SetMemory(Count banks, Count sets_per_bank, Count ways)
      : banks_(banks),
        ways_(ways),
        set_bytes_(round_up(line_bytes(ways) + sizeof(CacheSet) + round_up(ways, CacheSet::kWaysAtOnce) * sizeof(Tag),
                            kHostLine)),
        bytes_(sets_per_bank * row_bytes()) {}

  /// What lies before the middle of a set, which is aligned for the host's vectors.
  static Bytes line_bytes(Count ways) { return round_up(ways, 2) * sizeof(Line); }
  [[nodiscard]] Count ways() const { return ways_; }
  [[nodiscard]] Bytes set_bytes() const { return set_bytes_; }
  [[nodiscard]] Bytes row_bytes() const { return banks_ * set_bytes_; }

  /// Makes a bank's sets, all empty, and returns the first. If `lines` is no multiple of the ways, the last has fewer.
  CacheSet& add_bank(Count lines) {
    std::byte* first = &bytes_.at(added_banks_ * set_bytes_ + line_bytes(ways_));
    for (Count row = 0; row * ways_ < lines; ++row) {
      const std::uint64_t all = low_bits(std::min(ways_, lines - row * ways_));
      auto* set =
          new (first + row * row_bytes()) CacheSet{all, 0, all, static_cast<std::uint32_t>(row),
                                                   static_cast<std::uint32_t>((row * banks_ + added_banks_) * ways_)};
      std::fill_n(set->tags(), round_up(ways_, CacheSet::kWaysAtOnce), kNoTag);
    }
    ++added_banks_;
    return *reinterpret_cast<CacheSet*>(first);
  }

 private:
  Count banks_;
  Count ways_;
  Bytes set_bytes_;
  Count added_banks_ = 0;
  AlignedVector<std::byte> bytes_;
};

}  // namespace atlasim
