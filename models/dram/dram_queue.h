// The requests that wait for one pseudo-channel, and the choice of the next.
#pragma once

#include <boost/intrusive/list.hpp>

#include "models/dram/dram_device.h"

namespace atlasim {

struct Transaction;

/// The part of a transaction that lies in one row.
struct DramRequest : DramRun,
                     boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  DramClock arrival = 0;
  Count serial = 0;
  Count blockers = 0;                  ///< Older requests for the same bytes that must go first.
  Transaction* transaction = nullptr;  ///< Null once a write has been answered.
  boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> by_age;
};

/// The next request, the clock from which its row may be prepared, and its first column command.
struct DramPlan {
  DramRequest* request = nullptr;
  DramClock from = 0;
  DramClock start = 0;
};

class DramQueue {
 public:
  DramQueue(const DramConfig& config, const DramDevice& device);

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Count size() const { return sides_[0].size + sides_[1].size; }
  [[nodiscard]] bool has_room(bool is_write) const { return side(is_write).size < side(is_write).depth; }
  /// Whether a queued request is for the row that holds `at`.
  [[nodiscard]] bool wants_row(const DramLocation& at) const;

  void add(DramRequest& request);
  void remove(DramRequest& request);

  /// What to issue next. The queue must not be empty.
  DramPlan plan(DramClock now);
  /// Whether `request`, just added, may change `plan`.
  [[nodiscard]] bool upsets(DramRequest& request, const DramPlan& plan, DramClock now) const;

 private:
  using BankList = boost::intrusive::list<DramRequest, boost::intrusive::constant_time_size<false>>;
  using AgeHook = boost::intrusive::member_hook<DramRequest, decltype(DramRequest::by_age), &DramRequest::by_age>;
  /// The reads, or the writes.
  struct Side {
    std::vector<BankList> banks;
    Count depth = 0;
    std::uint64_t busy_banks = 0;
    Count size = 0;
    boost::intrusive::list<DramRequest, AgeHook, boost::intrusive::constant_time_size<false>> by_age{};
  };

  [[nodiscard]] const Side& side(bool is_write) const { return sides_[is_write ? 1 : 0]; }
  Side& side(bool is_write) { return sides_[is_write ? 1 : 0]; }
  [[nodiscard]] DramPlan plan_for(DramRequest& request, DramClock now) const;
  [[nodiscard]] Count entries(const DramRequest& request) const { return counts_bursts_ ? request.bursts : 1; }
  DramRequest& offer_of(BankList& bank) const;
  void improve(DramPlan& best, bool is_write, DramClock now);
  [[nodiscard]] bool should_turn() const;
  void turn(DramClock now);
  template <class Visit>
  void for_each_clash(const DramRequest& request, Visit visit);

  const DramDevice& device_;
  bool in_order_;
  bool batches_writes_;
  bool counts_bursts_;
  Count bank_window_;
  Count drain_start_;
  Count drain_stop_;
  DramClock max_wait_;
  DramClock look_back_;
  std::array<Side, 2> sides_;
  Count serial_ = 0;
  Count blocked_ = 0;
  bool writing_ = false;
  Count batch_left_ = 0;  ///< Entries to serve before the bus may turn round again.
  DramClock turned_at_ = 0;
};

}  // namespace atlasim
