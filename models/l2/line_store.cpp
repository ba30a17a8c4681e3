#include "models/l2/line_store.h"

#include <cstring>

namespace atlasim {

LineStore::LineStore(const CacheConfig& config, bool carries_data)
    : line_size_(config.line_size),
      sector_size_(config.sector_size),
      sector_shift_(std::countr_zero(config.sector_size)),
      carries_data_(carries_data) {}

SectorMask LineStore::widen(SectorMask mask, Bytes bytes) const {
  if (mask == 0) return 0;
  const Count group = std::min(bytes, line_size_) >> sector_shift_;
  return sectors(static_cast<Count>(std::countr_zero(mask)) & ~(group - 1),
                 ((std::bit_width(mask) - 1U) | (group - 1)) + 1);
}

void LineStore::write(Slot slot, const Transaction& transaction) {
  if (carries_data_) copy_in(slot, transaction);
  Line& line = slot.line();
  const SectorMask whole = covered(transaction);
  const SectorMask all = touched(transaction);
  if (const std::uint32_t replaced = whole & line.dirty & ~line.valid) forget_partial(slot, replaced);
  if (const std::uint32_t edges = all & ~whole & ~line.valid) line.valid |= note_partial(slot, transaction, edges);
  line.dirty |= all;
  line.valid |= whole;
}

void LineStore::write_through(Slot slot, const Transaction& transaction) {
  if (carries_data_) copy_in(slot, transaction);
  slot.line().valid |= covered(transaction);
}

SectorMask LineStore::fill(Slot slot, const Transaction& transaction) {
  if (carries_data_) copy_under(slot, transaction);
  Line& line = slot.line();
  const SectorMask filled = touched(transaction);
  if (const std::uint32_t partial = filled & line.dirty & ~line.valid) forget_partial(slot, partial);
  line.valid |= filled;
  return filled;
}

void LineStore::give_up(Slot slot, Transaction& writeback) {
  read(slot, writeback);
  const std::uint32_t partial = touched(writeback) & ~slot.line().valid;
  if (partial == 0) return;
  if (carries_data_) enable_known_bytes(slot, writeback);
  forget_partial(slot, partial);
}

void LineStore::copy_out(Slot slot, Transaction& transaction) {
  std::memcpy(transaction.data(), data(slot) + offset_of(transaction), transaction.bytes());
}

void LineStore::copy_in(Slot slot, const Transaction& transaction) {
  std::byte* stored = data(slot) + offset_of(transaction);
  const Attributes& attributes = transaction.attributes;
  if (transaction.is_atomic()) {
    combine(attributes.atomic, attributes.atomic_type, stored, transaction.data(), transaction.bytes());
  } else {
    std::memcpy(stored, transaction.data(), transaction.bytes());
  }
}

void LineStore::copy_under(Slot slot, const Transaction& transaction) {
  if ((touched(transaction) & (slot.line().valid | slot.line().dirty)) == 0) {
    std::memcpy(data(slot) + offset_of(transaction), transaction.data(), transaction.bytes());
    return;
  }
  const Bytes begin = offset_of(transaction);
  for (Bytes i = 0; i < transaction.bytes(); ++i) {
    if (!is_known(slot, begin + i)) data(slot)[begin + i] = transaction.data()[i];
  }
}

void LineStore::enable_known_bytes(Slot slot, Transaction& writeback) {
  const Bytes bytes = writeback.bytes();
  writeback.storage().resize(2 * bytes);
  writeback.set_data(writeback.storage().data());
  auto* enables = reinterpret_cast<unsigned char*>(writeback.data() + bytes);
  for (Bytes i = 0; i < bytes; ++i) {
    enables[i] = is_known(slot, offset_of(writeback) + i) ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
  }
  writeback.set_byte_enable_ptr(enables);
  writeback.set_byte_enable_length(static_cast<unsigned>(bytes));
}

/// Notes the bytes that a write gives to the sectors of `mask`, and returns those that are now whole.
SectorMask LineStore::note_partial(Slot slot, const Transaction& transaction, std::uint32_t mask) {
  const Bytes begin = offset_of(transaction);
  SectorMask whole = 0;
  for (; mask != 0; mask &= mask - 1) {
    const auto sector = static_cast<Count>(std::countr_zero(mask));
    auto& written = written_[slot.number() * kMaxSectors + sector];
    const Bytes start = sector << sector_shift_;
    for (Bytes i = std::max(begin, start); i < std::min(begin + transaction.bytes(), start + sector_size_); ++i) {
      written.set(i - start);
    }
    if (written.count() == sector_size_) whole |= sectors(sector, sector + 1);
  }
  forget_partial(slot, whole);
  return whole;
}

void LineStore::exchange(Slot slot, Transaction& transaction) {
  const Line& line = slot.line();
  std::byte* stored = data(slot) + offset_of(transaction);
  if (transaction.is_write()) {
    std::memcpy(stored, transaction.data(), transaction.bytes());
  } else if ((touched(transaction) & ~line.valid) == 0) {
    read(slot, transaction);
  } else {
    for (Bytes i = 0; i < transaction.bytes(); ++i) {
      if (is_known(slot, offset_of(transaction) + i)) transaction.data()[i] = stored[i];
    }
  }
}

bool LineStore::is_known(Slot slot, Bytes offset) const {
  const Line& line = slot.line();
  const Count sector = offset >> sector_shift_;
  if ((line.valid >> sector & 1) != 0) return true;
  return (line.dirty >> sector & 1) != 0 &&
         written_.at(slot.number() * kMaxSectors + sector)[offset & (sector_size_ - 1)];
}

void LineStore::forget_partial(Slot slot, std::uint32_t mask) {
  for (; mask != 0; mask &= mask - 1) {
    written_.erase(slot.number() * kMaxSectors + static_cast<Count>(std::countr_zero(mask)));
  }
}

}  // namespace atlasim
