#include "models/dram/dram_queue.h"

#include <cmath>

#include "models/common/probes.h"

namespace atlasim {
namespace {

constexpr Count kQuickTries = 6;

Count share_of_queue(double share, Count depth) {
  return static_cast<Count>(std::llround(share * static_cast<double>(depth)));
}

}  // namespace

DramQueue::DramQueue(const DramConfig& config, const DramDevice& device)
    : device_(device),
      in_order_(config.scheduler == DramScheduler::fcfs),
      batches_writes_(config.write_drain == WriteDrain::watermark),
      counts_bursts_(config.queue_entry == QueueEntry::burst),
      bank_window_(in_order_ ? 1 : config.bank_window),
      drain_start_(std::max<Count>(1, share_of_queue(config.drain_start, config.write_queue))),
      drain_stop_(share_of_queue(config.drain_stop, config.write_queue)),
      max_wait_(static_cast<DramClock>(config.max_wait)),
      look_back_(std::llround(Probes::kLookBackSeconds / 4 * config.hertz)),
      sides_{Side{std::vector<BankList>(config.banks()), config.read_queue},
             Side{std::vector<BankList>(config.banks()), config.write_queue}} {}

bool DramQueue::wants_row(const DramLocation& at) const {
  return std::ranges::any_of(sides_, [&](const Side& one) {
    return std::any_of(one.banks[at.bank].begin(), one.banks[at.bank].end(),
                       [&](const DramRequest& request) { return request.location.row == at.row; });
  });
}

// Requests of one kind for one row keep their order anyway, so only a read and a write can clash.
template <class Visit>
void DramQueue::for_each_clash(const DramRequest& request, Visit visit) {
  const DramLocation& at = request.location;
  for (DramRequest& other : side(!request.is_write).banks[at.bank]) {
    if (other.location.row == at.row && other.location.column < at.column + request.bursts &&
        at.column < other.location.column + other.bursts) {
      visit(other);
    }
  }
}

void DramQueue::add(DramRequest& request) {
  request.serial = serial_++;
  request.blockers = 0;
  for_each_clash(request, [&](DramRequest&) { ++request.blockers; });
  blocked_ += request.blockers;
  Side& own = side(request.is_write);
  own.banks[request.location.bank].push_back(request);
  own.busy_banks |= std::uint64_t{1} << request.location.bank;
  own.size += entries(request);
  own.by_age.push_back(request);
}

void DramQueue::remove(DramRequest& request) {
  Side& own = side(request.is_write);
  BankList& bank = own.banks[request.location.bank];
  bank.erase(bank.iterator_to(request));
  if (bank.empty()) own.busy_banks &= ~(std::uint64_t{1} << request.location.bank);
  own.size -= entries(request);
  own.by_age.erase(own.by_age.iterator_to(request));
  batch_left_ -= std::min(batch_left_, entries(request));
  if (blocked_ == 0) return;
  for_each_clash(request, [&](DramRequest& younger) {
    --younger.blockers;
    --blocked_;
  });
}

// A controller opens a row while other banks use the bus. Deciding only when the column command is
// due, and dating the precharge and activate back, gives the same commands with one decision.
inline DramPlan DramQueue::plan_for(DramRequest& request, DramClock now) const {
  const DramClock from = std::max({request.arrival, turned_at_, now - look_back_});
  return {&request, from, device_.bus_ready(request, std::max(now, device_.row_ready(request, from)))};
}

/// A bank offers its oldest row hit within the window, or else its oldest request.
DramRequest& DramQueue::offer_of(BankList& bank) const {
  Count seen = 0;
  for (auto request = bank.begin(); request != bank.end() && seen < bank_window_; seen += entries(*request++)) {
    if (device_.is_open(request->location)) return request->blockers == 0 ? *request : bank.front();
  }
  return bank.front();
}

void DramQueue::improve(DramPlan& best, bool is_write, DramClock now) {
  Side& own = side(is_write);
  if (best.request == nullptr) {
    // On a busy bus one of the oldest can go as soon as any, and there is no need to look further.
    const DramClock soonest = device_.next_column(is_write, now);
    Count tries = kQuickTries;
    for (auto request = own.by_age.begin(); request != own.by_age.end() && tries-- > 0; ++request) {
      const DramPlan plan = plan_for(*request, now);
      if (plan.start == soonest && request->blockers == 0 &&
          &offer_of(own.banks[request->location.bank]) == &*request) {
        best = plan;
        return;
      }
      if (in_order_) break;
    }
  }
  for (std::uint64_t banks = own.busy_banks; banks != 0; banks &= banks - 1) {
    DramRequest& offer = offer_of(own.banks[static_cast<std::size_t>(std::countr_zero(banks))]);
    if (offer.blockers != 0) continue;
    const DramPlan plan = plan_for(offer, now);
    if (best.request == nullptr ||
        (in_order_ || plan.start == best.start ? offer.serial < best.request->serial : plan.start < best.start)) {
      best = plan;
    }
  }
}

bool DramQueue::should_turn() const {
  return batch_left_ == 0 && (writing_ ? side(false).size > 0 : side(true).size >= drain_start_);
}

void DramQueue::turn(DramClock now) {
  writing_ = !writing_;
  turned_at_ = now;
  const Count waiting = side(writing_).size;
  batch_left_ = writing_ ? waiting - std::min(waiting, drain_stop_) : waiting;
}

DramPlan DramQueue::plan(DramClock now) {
  const auto first_serial = [](const Side& one) { return one.by_age.empty() ? kNever : one.by_age.front().serial; };
  DramRequest& oldest = side(first_serial(sides_[1]) < first_serial(sides_[0])).by_age.front();
  if (now - oldest.arrival >= max_wait_) [[unlikely]] {
    if (batches_writes_ && oldest.is_write != writing_) turn(now);
    return plan_for(oldest, now);
  }
  DramPlan best;
  if (batches_writes_) {
    if (should_turn()) turn(now);
    improve(best, writing_, now);
    if (best.request != nullptr) return best;
    turn(now);
    improve(best, writing_, now);
  } else {
    improve(best, false, now);
    improve(best, true, now);
  }
  return best;
}

bool DramQueue::upsets(DramRequest& request, const DramPlan& plan, DramClock now) const {
  if (batches_writes_ && request.is_write != writing_) return should_turn();
  return !in_order_ && plan.start > device_.next_column(request.is_write, now) &&
         plan_for(request, now).start < plan.start;
}

}  // namespace atlasim
