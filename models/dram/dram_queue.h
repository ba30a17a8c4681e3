// The requests that wait for one pseudo-channel, and the choice of the next.
#pragma once

#include <boost/intrusive/list.hpp>
#include <memory>

#include "models/common/prefetch.h"
#include "models/common/queue.h"
#include "models/dram/dram_device.h"

namespace atlasim {

struct Transaction;

/// The part of a transaction that lies in one row.
struct DramRequest : Queued, DramRun {
  std::uint32_t blockers = 0;  ///< Older requests for the same bytes that must go first.
  DramClock arrival = 0;
  Count serial = 0;
  Transaction* transaction = nullptr;  ///< Not to be used once a posted write is queued.
  Address end = 0;                     ///< Where the next part starts.
  boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> by_age;
};

/// The next request, the clock at which its row can be ready, and its first column command.
struct DramPlan {
  DramRequest* request = nullptr;
  DramClock row_ready = 0;
  DramClock start = 0;
};

class DramQueue {
 public:
  DramQueue(const DramCommons& commons, const DramDevice& device);

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Count size() const { return sides_[0].size + sides_[1].size; }
  [[nodiscard]] bool has_room(bool is_write) const {
    return side(is_write).size < commons_.directions[is_write].queue_depth;
  }
  /// Whether a queued request is for the row that holds `at`.
  [[nodiscard, gnu::noinline]] bool wants_row(const DramLocation& at) const;

  void add(DramRequest& request);
  void remove(DramRequest& request);
  /// Starts to bring the neighbours of `request` into the host's cache.
  void expect_removal(const DramRequest& request) const;
  /// The device has changed these banks, other than by the request that was last removed.
  void forget(BankMask banks) {
    for (Side& one : sides_) one.stale_offers |= banks;
  }

  /// What to issue next. The queue must not be empty.
  DramPlan plan(DramClock now);
  /// Whether `request`, just added, may change `plan`.
  [[nodiscard]] bool upsets(DramRequest& request, const DramPlan& plan, DramClock now) const;

 private:
  using AgeHook = boost::intrusive::member_hook<DramRequest, decltype(DramRequest::by_age), &DramRequest::by_age>;
  /// The request that a bank would serve next. It is kept until the bank changes, so a deep queue costs no more.
  struct alignas(32) Offer {
    RowWork work;
    Count age = 0;  ///< The request's serial, and below it the bank.
    DramRequest* request = nullptr;
  };
  /// A bit for each row, modulo its width, that a bank has queued since it was last empty.
  using RowFilter = std::uint32_t;
  /// The reads, or the writes.
  struct Side {
    std::unique_ptr<Queue<DramRequest>[]> banks;
    std::unique_ptr<Offer[]> offers;
    std::unique_ptr<RowFilter[]> rows;
    Count size = 0;
    BankMask busy = 0;
    BankMask offering = 0;  ///< Busy, and not blocked.
    BankMask stale_offers = 0;
  };

  [[nodiscard]] const Side& side(bool is_write) const { return sides_[is_write]; }
  Side& side(bool is_write) { return sides_[is_write]; }
  [[nodiscard]] bool in_order() const { return commons_.config.scheduler == DramScheduler::fcfs; }
  [[nodiscard]] bool batches_writes() const { return commons_.config.write_drain == WriteDrain::watermark; }
  [[nodiscard]] DramClock preparation_start(DramClock now) const {
    return std::max(turned_at_, now - commons_.look_back);
  }
  [[nodiscard, gnu::noinline]] DramPlan plan_for(DramRequest& request, DramClock now) const;
  [[nodiscard]] Count entries(const DramRequest& request) const {
    return commons_.config.queue_entry == QueueEntry::burst ? request.bursts : 1;
  }
  DramRequest& choose(Queue<DramRequest>& bank) const;
  void renew_offers(Side& own);
  [[gnu::noinline]] DramPlan best_of(bool is_write, DramClock now);
  static DramRequest& oldest_offer(const Side& own);
  [[nodiscard]] bool should_turn() const;
  void turn(DramClock now);
  template <class Visit>
  void for_each_clash(const DramRequest& request, Visit visit);

  const DramDevice& device_;
  const DramCommons& commons_;
  std::array<Side, 2> sides_;
  boost::intrusive::list<DramRequest, AgeHook, boost::intrusive::constant_time_size<false>> by_age_;
  Count serial_ = 0;
  Count blocked_ = 0;
  bool writing_ = false;
  Count batch_left_ = 0;  ///< Entries to serve before the bus may turn round again.
  DramClock turned_at_ = 0;
};

}  // namespace atlasim
