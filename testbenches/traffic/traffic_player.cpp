#include "testbenches/traffic/traffic_player.h"

#include <fmt/core.h>

namespace atlasim {

TrafficPlayer::Lane::Lane(const std::string& name, TrafficPlayer& player)
    : port(name.c_str(), player.wheel_,
           [&player](Transaction& transaction, Cycle at) { player.respond(transaction, at); }) {
  port.on_ready = [this, &player] { player.offer(*this); };
}

TrafficPlayer::TrafficPlayer(const sc_core::sc_module_name& name, Chip& chip, Count dies, Count outstanding)
    : sc_module(name),
      chip_(chip),
      wheel_(chip.context.wheel),
      timebase_(chip.config.clock.hertz, chip.config.dram.hertz),
      die_(chip.config.dram.capacity()),
      lanes_of_die_(chip.config.has_l2() ? chip.config.l2.banks : chip.config.dram.buses()),
      piece_size_(chip.config.has_l2() ? chip.config.l2.line_size
                                       : std::min(chip.dies[0].dram.map().run_size(), kMaxTransactionBytes)),
      outstanding_(outstanding) {
  for (Count index = 0; index < dies * lanes_of_die_.base(); ++index) {
    Lane& lane = lanes_.emplace_back(fmt::format("lane{}", index), *this);
    chip.dies[lanes_of_die_.quotient(index)].attach(lane.port,
                                                    chip.config.has_l2() ? index % chip.config.l2.halves : 0);
  }
}

void TrafficPlayer::play(AccessSource source) {
  source_ = std::move(source);
  start_ = end_ = wheel_.now();
  bytes_ = {};
  has_starved_lane_ = false;
  for (Lane& lane : lanes_) wheel_.wake<&TrafficPlayer::offer>(this, lane, start_);
}

void TrafficPlayer::offer(Lane& lane) {
  while (lane.port.ready() && (outstanding_ == 0 || lane.unanswered < outstanding_)) {
    while (lane.pieces.empty()) {
      if (!deal_piece(&lane)) return;
    }
    const Piece piece = lane.pieces.front();
    if (piece.not_before > wheel_.now()) return wheel_.wake<&TrafficPlayer::offer>(this, lane, piece.not_before);
    lane.pieces.pop_front();
    --waiting_;
    ++unanswered_;
    ++lane.unanswered;
    Transaction& transaction = chip_.context.transactions.make(
        piece.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, piece.address, piece.bytes, {});
    transaction.cookie = &lane;
    lane.port.send(transaction, wheel_.now());
    // A lane that has run dry at the limit of look-ahead waits for the room that this has made.
    if (has_starved_lane_) [[unlikely]] {
      deal_piece(nullptr);
    }
  }
}

/// Moves one piece from the source to its lane, unless the source has ended or is too far ahead.
bool TrafficPlayer::deal_piece(const Lane* asking) {
  if (!source_) return false;
  if (waiting_ == kLookAhead) {
    has_starved_lane_ = true;
    return false;
  }
  if (access_.bytes == 0) {
    const std::optional<Access> next = source_();
    if (!next) {
      source_ = nullptr;
      return false;
    }
    access_ = *next;
    bytes_[access_.is_write ? 1 : 0] += access_.bytes;
  }
  const Bytes bytes = std::min(access_.bytes, piece_size_ - (access_.address & (piece_size_ - 1)));
  if (const Address block = access_.address & ~(piece_size_ - 1); block != last_block_) {
    last_block_ = block;
    last_lane_ = &lane_of(block);
  }
  Lane& lane = *last_lane_;
  if (lane.pieces.empty() && &lane != asking) wheel_.wake<&TrafficPlayer::offer>(this, lane, wheel_.now());
  lane.pieces.push_back({access_.address, bytes, access_.is_write, start_ + timebase_.cycle_at(access_.not_before)});
  ++waiting_;
  access_.address += bytes;
  access_.bytes -= bytes;
  return true;
}

TrafficPlayer::Lane& TrafficPlayer::lane_of(Address address) {
  const Count die = die_.quotient(address);
  const Count lane = chip_.config.has_l2() ? lanes_of_die_.remainder(random_at(0, address))
                                           : chip_.dies[die].dram.map().locate(die_.remainder(address)).bus;
  return lanes_[die * lanes_of_die_.base() + lane];
}

void TrafficPlayer::respond(Transaction& transaction, Cycle at) {
  end_ = std::max(end_, at);
  if (outstanding_ != 0) return wheel_.schedule<&TrafficPlayer::retire>(this, transaction, at);
  // Nothing waits for this response, so it needs no step of its own. The pass must still last until it comes.
  chip_.context.transactions.release(transaction);
  if (--unanswered_ == 0 && waiting_ == 0) wheel_.reschedule<&TrafficPlayer::rest>(this, rest_, end_);
}

void TrafficPlayer::retire(Transaction& transaction) {
  Lane& lane = *static_cast<Lane*>(transaction.cookie);
  chip_.context.transactions.release(transaction);
  --unanswered_;
  --lane.unanswered;
  offer(lane);
}

}  // namespace atlasim
