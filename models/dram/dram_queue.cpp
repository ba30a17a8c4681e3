#include "models/dram/dram_queue.h"

#include <bit>

namespace atlasim {
namespace {

std::size_t lowest(BankMask banks) { return static_cast<std::size_t>(std::countr_zero(banks)); }

}  // namespace

DramQueue::DramQueue(const DramCommons& commons, const DramDevice& device) : device_(device), commons_(commons) {
  for (Side& one : sides_) {
    one.banks = std::make_unique<Queue<DramRequest>[]>(commons.config.banks());
    one.rows = std::make_unique<RowFilter[]>(commons.config.banks());
    one.offers = std::make_unique<Offer[]>(commons.config.banks());
  }
}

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
  const RowFilter row = std::rotl(RowFilter{1}, static_cast<int>(request.location.row));
  if ((side(!request.is_write).rows[request.location.bank] & row) != 0) {
    for_each_clash(request, [&](DramRequest&) { ++request.blockers; });
    blocked_ += request.blockers;
  }
  Side& own = side(request.is_write);
  own.rows[request.location.bank] |= row;
  own.banks[request.location.bank].push_back(request);
  // Behind other requests, only a row hit can change what the bank offers.
  const BankMask bank = BankMask{1} << request.location.bank;
  own.stale_offers |= pick(device_.is_open(request.location), bank, bank & ~own.busy);
  own.busy |= bank;
  own.size += entries(request);
  by_age_.push_back(request);
}

void DramQueue::expect_removal(const DramRequest& request) const {
  const auto in_bank = side(request.is_write).banks[request.location.bank].iterator_to(request);
  const auto in_age = by_age_.iterator_to(request);
  prefetch<2>(std::next(in_bank).pointed_node());
  prefetch<1>(std::next(in_age).pointed_node());
  prefetch<1>(std::prev(in_age).pointed_node());
}

void DramQueue::remove(DramRequest& request) {
  Side& own = side(request.is_write);
  Queue<DramRequest>& bank = own.banks[request.location.bank];
  bank.erase(bank.iterator_to(request));
  own.rows[request.location.bank] &= pick(bank.empty(), RowFilter{0}, ~RowFilter{0});
  own.busy &= ~(BankMask{bank.empty()} << request.location.bank);
  forget(BankMask{1} << request.location.bank);
  own.size -= entries(request);
  by_age_.erase(by_age_.iterator_to(request));
  batch_left_ -= std::min(batch_left_, entries(request));
  if (blocked_ == 0) return;
  for_each_clash(request, [&](DramRequest& younger) {
    --younger.blockers;
    --blocked_;
  });
}

// A controller opens a row while other banks use the bus. Deciding only when the column command is
// due, and dating the precharge and activate back, gives the same commands with one decision.
DramPlan DramQueue::plan_for(DramRequest& request, DramClock now) const {
  const DramClock from = std::max(request.arrival, preparation_start(now));
  const DramClock row_ready = device_.row_ready(device_.row_work(request), request.is_write, from);
  return {&request, row_ready, device_.bus_ready(request.location.group, request.is_write, std::max(now, row_ready))};
}

/// A bank offers its oldest row hit within the window, or else its oldest request.
DramRequest& DramQueue::choose(Queue<DramRequest>& bank) const {
  Count seen = 0;
  for (auto request = bank.begin(); request != bank.end() && seen < commons_.bank_window; seen += entries(*request++)) {
    if (device_.is_open(request->location)) return request->blockers == 0 ? *request : bank.front();
  }
  return bank.front();
}

void DramQueue::renew_offers(Side& own) {
  own.offering &= ~own.stale_offers;
  for (BankMask banks = std::exchange(own.stale_offers, 0) & own.busy; banks != 0; banks &= banks - 1) {
    DramRequest& request = choose(own.banks[lowest(banks)]);
    RowWork work = device_.row_work(request);
    work.bank_ready = std::max(work.bank_ready, request.arrival + work.length);
    prefetch<1>(&request.transaction);  // It lies in the request's second line of the host's cache.
    own.offers[lowest(banks)] = {work, request.serial * kMaxDramBanks + lowest(banks), &request};
    own.offering |= BankMask{request.blockers == 0} << lowest(banks);
  }
}

/// The offer that can start first, and of those the oldest. Which that is cannot be guessed, so nothing here branches.
DramPlan DramQueue::best_of(bool is_write, DramClock now) {
  Side& own = side(is_write);
  renew_offers(own);
  if (own.offering == 0) return {};
  if (in_order()) return plan_for(oldest_offer(own), now);
  const DramClock from = preparation_start(now);
  __uint128_t best = ~__uint128_t{0};
  for (BankMask banks = own.offering; banks != 0; banks &= banks - 1) {
    const Offer& offer = own.offers[lowest(banks)];
    const DramClock row_ready = device_.row_ready(offer.work, is_write, from);
    const DramClock start = device_.bus_ready(offer.work.group, is_write, std::max(now, row_ready));
    best = std::min(best, __uint128_t{static_cast<Count>(start)} << 64 | offer.age);
  }
  const Offer& offer = own.offers[static_cast<std::size_t>(best) % kMaxDramBanks];
  return {offer.request, device_.row_ready(offer.work, is_write, from), static_cast<DramClock>(best >> 64)};
}

DramRequest& DramQueue::oldest_offer(const Side& own) {
  Count age = kNever;
  for (BankMask banks = own.offering; banks != 0; banks &= banks - 1) {
    age = std::min(age, own.offers[lowest(banks)].age);
  }
  return *own.offers[age % kMaxDramBanks].request;
}

bool DramQueue::should_turn() const {
  return (batch_left_ == 0) & (side(!writing_).size >= commons_.directions[!writing_].batch_start);
}

void DramQueue::turn(DramClock now) {
  writing_ = !writing_;
  turned_at_ = now;
  const Count waiting = side(writing_).size;
  batch_left_ = waiting - std::min(waiting, commons_.directions[writing_].batch_stop);
}

DramPlan DramQueue::plan(DramClock now) {
  DramRequest& oldest = by_age_.front();
  if (now - oldest.arrival >= static_cast<DramClock>(commons_.config.max_wait)) [[unlikely]] {
    if (batches_writes() && oldest.is_write != writing_) turn(now);
    return plan_for(oldest, now);
  }
  if (!batches_writes()) {
    const auto rank = [this](const DramPlan& plan) {
      return plan.request == nullptr ? std::pair(kNever, kNever)
                                     : std::pair(in_order() ? 0 : static_cast<Count>(plan.start), plan.request->serial);
    };
    return std::ranges::min(best_of(false, now), best_of(true, now), {}, rank);
  }
  if (should_turn()) turn(now);
  for (;; turn(now)) {
    if (const DramPlan best = best_of(writing_, now); best.request != nullptr) return best;
  }
}

bool DramQueue::upsets(DramRequest& request, const DramPlan& plan, DramClock now) const {
  if (batches_writes() && request.is_write != writing_) return should_turn();
  return !in_order() && plan.start > device_.next_column(request.is_write, now) &&
         plan_for(request, now).start < plan.start;
}

}  // namespace atlasim
