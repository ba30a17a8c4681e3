// One bank of a sectored, write-back cache: the home of some lines, and a holder of copies of others.
#pragma once

#include "models/common/bus.h"
#include "models/common/probes.h"
#include "models/l2/cache_commons.h"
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

  CacheBank(const sc_core::sc_module_name& name, CacheCommons& commons, Place place);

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
  /// Worked out as a request arrives, and kept in its `scratch`.
  struct Target {
    std::uint32_t set : 31;
    bool is_far : 1;
  };
  struct Input {
    Queue<Transaction> queue;
    Count size = 0;
    Transaction* held = nullptr;
    Cycle ready = kNever;  ///< Of its first request; never, while that lacks a miss entry or a way.

    void show_first() { ready = size == 0 ? kNever : queue.front().ready; }
  };
  /// A line that waits for a write-back or for fetches, and the requests that wait for the line.
  struct alignas(kHostLine) Miss {
    Queue<Transaction> waiters;
    Slot slot;
    void* lender_cookie = nullptr;  ///< The first waiter's own, while it carries this entry as its cookie.
    Tag tag = 0;
    Attributes attributes;
    SectorMask fetching = 0;
    SectorMask deferred = 0;  ///< To be fetched once the victim has been written back.
    std::uint16_t writebacks = 0;
    bool has_writes = false;
    bool is_copy = false;
    bool is_lent = false;  ///< The first waiter is out, as the fetch.

    void expect_fill() const {
      prefetch<1>(&slot.line());
      prefetch<1>(slot.set);
      prefetch<1>(lender_cookie);
    }
  };

  // Queueing.
  Reception receive_near(Transaction& transaction, Cycle at);
  Reception receive_far(Transaction& transaction, Cycle at);
  Reception receive_invalidation(const Transaction& transaction, Cycle& at);
  Reception receive(Input& input, Transaction& transaction);
  [[gnu::noinline]] void enqueue(Input& input, Transaction& transaction);
  void look_up_next();
  void expect_lookup(const Queue<Transaction>& queue) const;
  [[gnu::noinline]] void await_next();

  // Lookups. They return false, having changed nothing, if the request must stall.
  bool look_up(Transaction& transaction);
  bool look_up_home(Transaction& transaction, Slot slot);
  bool look_up_far(Transaction& transaction, Slot slot);
  [[gnu::noinline]] bool access(Transaction& transaction, Slot slot, bool is_new);
  [[gnu::noinline]] bool pass_on(Transaction& transaction, bool is_far);
  void count_lookup(const Transaction& transaction, SectorMask touched, SectorMask present);
  [[gnu::noinline]] void prefetch_neighbours(const Transaction& transaction);

  // Lines.
  [[gnu::noinline]] Slot allocate(Address address, CacheSet& set, const Attributes& attributes, bool is_copy);
  [[gnu::noinline]] void write_back(Slot slot, Miss* waiting);
  [[gnu::noinline]] void drop(Slot slot);
  [[gnu::cold, gnu::noinline]] void add_miss() { unused_misses_.push_back(&misses_.emplace_back()); }
  Miss& open_miss(Slot slot, Address address);
  void fetch(Miss& miss, SectorMask sectors);
  [[gnu::noinline]] void send_deferred(Miss& miss);
  Transaction& make_fetch(Miss& miss, Address address, Bytes bytes);
  template <bool IsFar>
  void await_answer(Transaction& transaction, Cycle at);
  template <bool IsFar>
  void passed_back(Transaction& transaction);
  void filled(Transaction& transaction);
  void written_back(Transaction& transaction);
  [[gnu::noinline]] void serve_waiters(Miss& miss, Served served);
  [[gnu::noinline]] void free_entry(bool is_far);

  // Answers.
  [[gnu::noinline]] void serve(Transaction& transaction, Slot slot);
  Cycle take_turn(const Transaction& transaction, Cycle at);
  [[gnu::noinline]] Cycle take_atomic_turns(const Transaction& transaction, Cycle at);
  [[gnu::noinline]] Cycle invalidate_copy(Address address);
  [[gnu::noinline]] void answer(Transaction& transaction, Cycle at);
  void debug(Transaction& transaction);

  Transaction& make(tlm::tlm_command command, Address address, Bytes bytes, const Attributes& attributes, Miss* miss);
  [[nodiscard, gnu::noinline]] Slot find(Address address) const;
  [[nodiscard]] std::uint32_t set_of(Address address) const {
    return tags_.set_of(commons_.map.index_in_bank(address));
  }
  [[nodiscard]] Tag tag_of(Address address) const { return static_cast<Tag>(commons_.map.line_of(address)); }
  static Target target_of(const Transaction& transaction) { return std::bit_cast<Target>(transaction.scratch); }
  [[nodiscard]] bool is_far(Address address) const { return commons_.map.home(address) != half_; }
  [[nodiscard]] bool is_from_core(const Transaction& transaction) const {
    return transaction.entrance() == core_entrance_;
  }
  [[nodiscard]] bool goes_first(const Attributes& attributes, bool is_copy) const {
    return (attributes.cache == CacheMode::evict_first) | (is_copy & (config().far_copy == FarCopy::evict_first));
  }
  /// What a hint asks for, as far as that lies in this bank.
  [[nodiscard]] Bytes prefetch_range(const Attributes& attributes) const {
    return std::min({Bytes{attributes.prefetch_bytes}, config().bank_unit, config().home_unit});
  }
  [[nodiscard]] const CacheConfig& config() const { return commons_.config; }
  [[nodiscard]] LineStore& store() const { return commons_.store; }
  Count& free_entries(bool is_far) { return free_entries_[is_far]; }
  /// Whether a cookie is one of this bank's miss entries.
  [[nodiscard]] bool is_own(const void* cookie) const {
    return reinterpret_cast<std::uintptr_t>(cookie) - reinterpret_cast<std::uintptr_t>(misses_.data()) <
           misses_.size() * sizeof(Miss);
  }
  Miss& miss_of(const Line& line) { return misses_[line.miss - 1U]; }

  // What a lookup needs comes first, in the few lines of the host's cache that the wheel loads with its timer.
  alignas(kHostLine) Timer look_up_;
  CacheCommons& commons_;
  Wheel& wheel_;
  Bus bus_;
  std::uint8_t half_;
  bool is_stalled_ = false;  ///< In either input.
  Entrance core_entrance_;
  Input cores_;
  Input far_;
  std::array<Count, 2> free_entries_;  ///< For DRAM, and for the other half.
  std::vector<Miss*> unused_misses_;
  TagArray tags_;

  std::vector<Miss> misses_;  ///< Made as they are needed, in room that is reserved, so that none moves.
  Cycle invalidated_at_ = 0;
  Bus atomic_unit_;
  Turns<61> line_turns_;
  Turns<509> word_turns_;
  Signal address_signal_;
  Signal served_signal_;
  Signal queue_signal_;
};

}  // namespace atlasim
