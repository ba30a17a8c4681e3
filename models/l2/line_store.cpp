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

void LineStore::read(Count number, Transaction& transaction) {
  if (carries_data_) std::memcpy(transaction.data(), data(number) + offset_of(transaction), transaction.bytes());
}

void LineStore::write(Count number, Line& line, const Transaction& transaction) {
  const Bytes begin = offset_of(transaction);
  if (carries_data_ && transaction.is_atomic()) {
    combine(transaction.attributes.atomic, transaction.attributes.atomic_type, data(number) + begin, transaction.data(),
            transaction.bytes());
  } else if (carries_data_) {
    std::memcpy(data(number) + begin, transaction.data(), transaction.bytes());
  }
  SectorMask whole = covered(transaction);
  for (std::uint32_t edges = touched(transaction) & ~whole & ~line.valid; edges != 0; edges &= edges - 1) {
    const auto sector = static_cast<Count>(std::countr_zero(edges));
    auto& written = written_[number * kMaxSectors + sector];
    const Bytes start = sector << sector_shift_;
    for (Bytes i = std::max(begin, start); i < std::min(begin + transaction.bytes(), start + sector_size_); ++i) {
      written.set(i - start);
    }
    if (written.count() == sector_size_) whole |= sectors(sector, sector + 1);
  }
  forget_partial(number, whole & ~line.valid & (line.dirty | ~covered(transaction)));
  line.dirty |= touched(transaction);
  line.valid |= whole;
}

void LineStore::write_through(Count number, Line& line, const Transaction& transaction) {
  if (carries_data_) std::memcpy(data(number) + offset_of(transaction), transaction.data(), transaction.bytes());
  line.valid |= covered(transaction);
}

void LineStore::fill(Count number, Line& line, const Transaction& transaction) {
  const Bytes begin = offset_of(transaction);
  const SectorMask filled = touched(transaction);
  if (carries_data_ && (filled & (line.valid | line.dirty)) == 0) {
    std::memcpy(data(number) + begin, transaction.data(), transaction.bytes());
  } else if (carries_data_) {
    for (Bytes i = 0; i < transaction.bytes(); ++i) {
      if (!is_known(number, line, begin + i)) data(number)[begin + i] = transaction.data()[i];
    }
  }
  forget_partial(number, filled & line.dirty & ~line.valid);
  line.valid |= filled;
}

void LineStore::give_up(Count number, const Line& line, Transaction& writeback) {
  read(number, writeback);
  const std::uint32_t partial = touched(writeback) & ~line.valid;
  if (partial != 0 && carries_data_) {
    const Bytes bytes = writeback.bytes();
    writeback.storage.resize(2 * bytes);
    writeback.set_data(writeback.storage.data());
    auto* enables = reinterpret_cast<unsigned char*>(writeback.storage.data() + bytes);
    for (Bytes i = 0; i < bytes; ++i) {
      enables[i] = is_known(number, line, offset_of(writeback) + i) ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
    }
    writeback.set_byte_enable_ptr(enables);
    writeback.set_byte_enable_length(static_cast<unsigned>(bytes));
  }
  forget_partial(number, partial);
}

void LineStore::exchange(Count number, const Line& line, Transaction& transaction) {
  std::byte* stored = data(number) + offset_of(transaction);
  if (transaction.is_write()) {
    std::memcpy(stored, transaction.data(), transaction.bytes());
  } else if ((touched(transaction) & ~line.valid) == 0) {
    read(number, transaction);
  } else {
    for (Bytes i = 0; i < transaction.bytes(); ++i) {
      if (is_known(number, line, offset_of(transaction) + i)) transaction.data()[i] = stored[i];
    }
  }
}

bool LineStore::is_known(Count number, const Line& line, Bytes offset) const {
  const Count sector = offset >> sector_shift_;
  if ((line.valid >> sector & 1) != 0) return true;
  return (line.dirty >> sector & 1) != 0 && written_.at(number * kMaxSectors + sector)[offset & (sector_size_ - 1)];
}

void LineStore::forget_partial(Count number, std::uint32_t mask) {
  for (; mask != 0; mask &= mask - 1) written_.erase(number * kMaxSectors + static_cast<Count>(std::countr_zero(mask)));
}

}  // namespace atlasim
