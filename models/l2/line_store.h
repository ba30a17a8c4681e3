// The contents of a cache's lines, sector by sector.
#pragma once

#include <bitset>
#include <unordered_map>

#include "models/common/sparse_memory.h"
#include "models/l2/cache_config.h"
#include "models/l2/cache_set.h"

namespace atlasim {

/// Keeps which bytes of partly written sectors are known, always, since that decides what is fetched;
/// and the bytes themselves only if the run carries data. Lines are numbered over all banks.
class LineStore {
 public:
  LineStore(const CacheConfig& config, bool carries_data);

  /// The sectors that the transaction touches, and those that it covers whole.
  [[nodiscard]] SectorMask touched(const Transaction& transaction) const {
    const Bytes offset = offset_of(transaction);
    return static_cast<SectorMask>((2U << ((offset + transaction.bytes() - 1) >> sector_shift_)) -
                                   (1U << (offset >> sector_shift_)));
  }
  [[nodiscard]] SectorMask covered(const Transaction& transaction) const {
    const Bytes offset = offset_of(transaction);
    return sectors((offset + sector_size_ - 1) >> sector_shift_, (offset + transaction.bytes()) >> sector_shift_);
  }
  /// `mask`, grown to aligned ranges of `bytes`.
  [[nodiscard]] SectorMask widen(SectorMask mask, Bytes bytes) const;

  /// Calls `visit(offset, bytes)` for each run of neighbouring sectors.
  template <class Visit>
  void for_each_run(std::uint32_t mask, Visit visit) const {
    while (mask != 0) {
      const int first = std::countr_zero(mask);
      const int count = std::countr_one(mask >> first);
      visit(static_cast<Bytes>(first) << sector_shift_, static_cast<Bytes>(count) << sector_shift_);
      mask &= mask + (1U << first);
    }
  }
  [[nodiscard]] Bytes bytes_in(SectorMask mask) const { return count_sectors(mask) << sector_shift_; }

  void read(Slot slot, Transaction& transaction) {
    if (carries_data_) copy_out(slot, transaction);
  }
  /// A write or an atomic at the line's home.
  void write(Slot slot, const Transaction& transaction);
  /// A write that passes through a copy, which keeps only what it then knows whole.
  void write_through(Slot slot, const Transaction& transaction);
  /// Takes fetched sectors, under whatever has been written meanwhile, and returns them.
  SectorMask fill(Slot slot, const Transaction& transaction);
  /// Gives a write-back its data, with byte enables if a sector is partly written.
  void give_up(Slot slot, Transaction& writeback);
  /// For debug access: copies the bytes that the line knows to a read, or from a write.
  void exchange(Slot slot, Transaction& transaction);

 private:
  static SectorMask sectors(Count first, Count end) {
    return static_cast<SectorMask>(((1U << end) - 1) >> first << first);
  }
  [[nodiscard]] Bytes offset_of(const Transaction& transaction) const {
    return transaction.address() & (line_size_ - 1);
  }
  std::byte* data(Slot slot) { return data_.at(slot.number() * line_size_); }
  [[nodiscard]] bool is_known(Slot slot, Bytes offset) const;
  // Runs seldom carry data or write part of a sector, so these stay out of the hot path's code.
  [[gnu::noinline]] void copy_out(Slot slot, Transaction& transaction);
  [[gnu::noinline]] void copy_in(Slot slot, const Transaction& transaction);
  [[gnu::noinline]] void copy_under(Slot slot, const Transaction& transaction);
  [[gnu::noinline]] void enable_known_bytes(Slot slot, Transaction& writeback);
  [[gnu::noinline]] SectorMask note_partial(Slot slot, const Transaction& transaction, std::uint32_t mask);
  [[gnu::noinline]] void forget_partial(Slot slot, std::uint32_t mask);

  Bytes line_size_;
  Bytes sector_size_;
  int sector_shift_;
  bool carries_data_;
  SparseMemory data_;
  std::unordered_map<Count, std::bitset<kMaxSectorBytes>> written_;  ///< By line number and sector.
};

}  // namespace atlasim
