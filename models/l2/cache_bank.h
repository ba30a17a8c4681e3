// One bank of a sectored, write-back cache: the home of some lines, and a holder of copies of others.
#pragma once

#include "models/common/bus.h"
#include "models/common/context.h"
#include "models/common/probes.h"
#include "models/l2/cache_counters.h"
#include "models/l2/cache_map.h"
#include "models/l2/line_store.h"
#include "models/l2/turns.h"

namespace atlasim {

/// A core always asks the bank in its own half. If the line's home is the other half, the bank serves
/// it from a copy or asks its twin there. Writes go through to the home, which drops the twin's copy.
///
/// The halves cannot deadlock: work at the home waits only for DRAM, since it has its own queue and
/// its own miss entries, and a copy never pins the last way of a set.
class CacheBank : public sc_core::sc_module {
 public:
  /// A bank that is home to nothing is a write-through cache in front of `to_far`, such as a GPU's L1.
  static constexpr Count kNoHome = 2;
  struct Place {
    Count half = 0;
    Count lines = 0;
  };

  /// The banks of one cache share `counters` and `occupancy`.
  CacheBank(const sc_core::sc_module_name& name, Context& context, const CacheConfig& config, Place place,
            CacheCounters& counters, Occupancy& occupancy);

  Responder from_cores;
  Responder from_far;
  Requester to_far;
  Requester to_dram;
  Requester invalidate;  ///< To the twin's `invalidated`. It acts at once, as a perfect directory would.
  Responder invalidated;

  [[nodiscard]] const Bus& bus() const { return bus_; }
  [[nodiscard]] const Bus& atomic_unit() const { return atomic_unit_; }
  [[nodiscard]] Bytes dirty_bytes() const;
  /// Empties an idle bank of its copies, as a kernel's launch does to an L1.
  void drop_copies();
  void reset_counters();
  void expose(Probes& probes, const std::string& name);

 private:
  struct Input {
    Queue<Transaction> queue;
    Count size = 0;
    Transaction* held = nullptr;
    bool is_stalled = false;  ///< Its first request lacks a miss entry or a way.
  };
  /// A line that waits for a write-back or for fetches, and the requests that wait for the line.
  struct Miss {
    Queue<Transaction> waiters;
    Slot slot;
    Address address = 0;
    Attributes attributes;
    SectorMask fetching = 0;
    SectorMask deferred = 0;  ///< To be fetched once the victim has been written back.
    std::uint16_t writebacks = 0;
    std::uint16_t number = 0;
    bool has_writes = false;
    bool is_copy = false;
  };

  // Queueing.
  Reception receive(Input& input, Transaction& transaction, Cycle at);
  void enqueue(Input& input, Transaction& transaction);
  void look_up_next();
  void await_next();

  // Lookups. They return false, having changed nothing, if the request must stall.
  bool look_up(Transaction& transaction);
  bool look_up_home(Transaction& transaction, std::optional<Slot> slot);
  bool look_up_far(Transaction& transaction, std::optional<Slot> slot);
  bool access(Transaction& transaction, Slot slot, bool is_new);
  bool pass_on(Transaction& transaction, bool is_far);
  void count_lookup(const Transaction& transaction, SectorMask present);
  void prefetch_neighbours(const Transaction& transaction);

  // Lines.
  std::optional<Slot> allocate(Address address, std::uint32_t set, Attributes attributes, bool is_copy);
  void write_back(Slot slot, Miss* waiting);
  void drop(Slot slot);
  Miss& open_miss(Slot slot, Address address);
  void fetch(Miss& miss, SectorMask sectors);
  void send_deferred(Miss& miss);
  void returned(Transaction& transaction);
  void serve_waiters(Miss& miss, Served served);
  void free_entry(bool is_far);

  // Answers.
  void serve(Transaction& transaction, Slot slot);
  Cycle take_turn(const Transaction& transaction, Cycle at);
  Cycle invalidate_copy(Address address);
  void answer(Transaction& transaction, Cycle at);
  void debug(Transaction& transaction);

  Transaction& make(tlm::tlm_command command, Address address, Bytes bytes, Attributes attributes, Miss* miss);
  [[nodiscard]] std::optional<Slot> find(Address address) const;
  [[nodiscard]] std::uint32_t set_of(Address address) const { return tags_.set_of(map_.index_in_bank(address)); }
  [[nodiscard]] TagArray::Tag tag_of(Address address) const {
    return static_cast<TagArray::Tag>(address >> line_shift_);
  }
  [[nodiscard]] bool is_far(Address address) const { return map_.home(address) != half_; }
  [[nodiscard]] bool is_from_core(const Transaction& transaction) const {
    return &transaction.entrance() == &from_cores;
  }
  [[nodiscard]] bool goes_first(Attributes attributes, bool is_copy) const {
    return attributes.cache == CacheMode::evict_first || (is_copy && config_.far_copy == FarCopy::evict_first);
  }
  Count& free_entries(bool is_far) { return free_entries_[is_far ? 1 : 0]; }
  Miss& miss_of(const Line& line) { return misses_[line.miss - 1U]; }

  Context& context_;
  Wheel& wheel_;
  const CacheConfig& config_;
  CacheCounters& counters_;
  Occupancy& occupancy_;
  CacheMap map_;
  Count half_;
  int line_shift_;
  bool twin_has_copies_;
  Cycle latency_;
  Cycle line_hold_;
  Cycle bypass_hold_;
  Cycle word_hold_;
  Cycle link_round_trip_;
  Cycle invalidated_at_ = 0;
  TagArray tags_;
  LineStore store_;
  Bus bus_;
  Bus atomic_unit_;
  Input cores_;
  Input far_;
  Step look_up_;
  std::array<Count, 2> free_entries_;  ///< For DRAM, and for the other half.
  std::vector<Miss> misses_;
  std::vector<Miss*> unused_misses_;
  Turns<61> line_turns_;
  Turns<509> word_turns_;
  Signal address_signal_;
  Signal served_signal_;
  Signal queue_signal_;
};

}  // namespace atlasim
