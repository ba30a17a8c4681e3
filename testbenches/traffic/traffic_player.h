// Plays a list of accesses into a chip's memory system.
#pragma once

#include "platforms/chip.h"
#include "testbenches/traffic/access.h"

namespace atlasim {

/// Deals accesses to lanes by address, so those to one address keep their order. Each lane offers its
/// next as soon as the last is taken. A bare controller has a lane for each channel, and an L2 one for each bank.
class TrafficPlayer : public sc_core::sc_module {
 public:
  /// How far a lane may run ahead of the slowest, in pieces. It keeps memory constant.
  static constexpr Count kLookAhead = 1 << 18;

  /// `outstanding` limits each lane's unanswered pieces; 0 leaves that to back-pressure.
  TrafficPlayer(const sc_core::sc_module_name& name, Chip& chip, Count dies, Count outstanding);

  void play(AccessSource source);

  /// The last response so far, and the bytes of the latest pass.
  [[nodiscard]] Cycle end() const { return end_; }
  [[nodiscard]] Bytes bytes(bool is_write) const { return bytes_[is_write ? 1 : 0]; }

 private:
  /// The part of an access that lies in one line, or in one row of one channel.
  struct Piece {
    Address address : 48;
    Bytes bytes : 15;
    bool is_write : 1;
    Cycle not_before;
  };
  struct Lane : Timer {
    Lane(const std::string& name, TrafficPlayer& player);
    Requester port;
    std::deque<Piece> pieces;
    Count unanswered = 0;
  };

  void offer(Lane& lane);
  bool deal_piece(const Lane* asking);
  Lane& lane_of(Address address);
  void respond(Transaction& transaction, Cycle at);
  void retire(Transaction& transaction);
  void rest() {}

  Chip& chip_;
  Wheel& wheel_;
  DramTimebase timebase_;
  Radix die_;
  Radix lanes_of_die_;
  Bytes piece_size_;
  Count outstanding_;
  std::deque<Lane> lanes_;
  AccessSource source_;
  Access access_;                ///< What is left of the one being dealt.
  Address last_block_ = kNever;  ///< Saves a stream from looking up the same lane again.
  Lane* last_lane_ = nullptr;
  Count waiting_ = 0;
  Count unanswered_ = 0;
  Cycle start_ = 0;
  Cycle end_ = 0;
  std::array<Bytes, 2> bytes_{};
  bool has_starved_lane_ = false;
  Timer rest_;
};

}  // namespace atlasim
