#include "models/dram/dram_channel.h"

#include <fmt/core.h>

#include "models/common/transaction.h"

namespace atlasim {
namespace {

enum BankState : std::uint8_t { kBankClosed, kBankOpen, kBankRefreshing };
constexpr std::array<std::string_view, 3> kBankStateNames{"closed", "open", "refresh"};
constexpr std::array<std::string_view, 7> kCommandSignalNames{"idle", "ACT", "PRE", "RD", "WR", "REF", "REFPB"};

}  // namespace

DramChannel::DramChannel(const DramCommons& commons, std::uint32_t bus)
    : queue(commons, device),
      device(commons, bus, commons.config.stagger_refresh ? ratio(bus, commons.config.buses()) : 0),
      commons_(commons),
      bank_signals_(commons.config.banks()) {}

void DramChannel::add(DramRequest& request) {
  const DramClock clock = std::max(decided_, commons_.timebase.clock_at(now()));
  settle();
  queue.add(request);
  queue_signal_.set(now(), queue.size());
  if (plan_.request == nullptr || queue.upsets(request, plan_, clock)) replan(clock);
}

void DramChannel::settle() {
  if (queue.empty()) device.refresh_until(commons_.timebase.clock_at(now()));
}

void DramChannel::replan(DramClock clock) {
  decided_ = clock;
  plan_ = queue.plan(clock);
  prefetch<3>(plan_.request->transaction);
  queue.expect_removal(*plan_.request);
  const DramClock next = std::min(plan_.start, device.refresh_due());
  commons_.wheel.reschedule<&DramChannel::issue>(this, *this, commons_.timebase.cycle_at(next));
}

void DramChannel::issue() {
  // Refresh goes first, but not for ever: with slow enough timings no request would fit between two refreshes.
  if (const DramClock due = device.refresh_due();
      due <= plan_.start && due < std::max(data_end_, plan_.request->arrival) + 2 * commons_.timing.refi) {
    queue.forget(device.refresh_until(due));
    replan(std::max(decided_, due));
    return;
  }
  const DramPlan plan = std::exchange(plan_, {});
  DramRequest& request = *plan.request;
  const DramClock data_delay = commons_.directions[request.is_write].data_delay;
  if (!request.is_write) prefetch<1>(request.transaction->cookie);  // The answer will lead the initiator there.
  charge_gap(plan, plan.start + data_delay);
  ++counters.requests;
  if (device.is_open(request.location)) {
    ++counters.row_hits;
  } else {
    device.activate(request, plan.row_ready);
  }

  const DramClock end = device.transfer(request, plan.start) + data_delay + commons_.timing.burst;
  counters.in_use += std::max<DramClock>(0, end - data_end_);
  data_end_ = std::max(data_end_, end);
  queue.remove(request);
  queue_signal_.set(now(), queue.size());
  if (commons_.config.page_policy == PagePolicy::closed ||
      (commons_.config.page_policy == PagePolicy::adaptive && !queue.wants_row(request.location))) {
    device.close(request.location.bank, plan.start);
  }
  decided_ = plan.start;
  if (!queue.empty()) replan(plan.start);
  commons_.on_issued(request, end);
}

/// Blames the bus's silence before `data_start` on what held the request up.
void DramChannel::charge_gap(const DramPlan& plan, DramClock data_start) {
  if (data_start <= data_end_) return;
  const DramRequest& request = *plan.request;
  const DramClock gap = std::min(data_start - data_end_, plan.start - request.arrival);
  data_end_ = data_start;
  if (!device.is_open(request.location) &&
      plan.row_ready > device.bus_ready(request.location.group, request.is_write, 0)) {
    (device.was_refreshed(request.location) ? counters.refresh : counters.row_miss) += gap;
  } else {
    (device.was_writing() != request.is_write ? counters.turnaround : counters.in_use) += gap;
  }
}

void DramChannel::expose(Probes& probes, const std::string& name) {
  constexpr auto kDetail = Probes::Detail::transaction;
  probes.signals.push_back({name + ".command", &command_signal_, Probes::Kind::state, kDetail, kCommandSignalNames});
  probes.signals.push_back({name + ".queue", &queue_signal_, Probes::Kind::level, kDetail});
  for (std::size_t bank = 0; bank < bank_signals_.size(); ++bank) {
    probes.signals.push_back(
        {fmt::format("{}.bank{}", name, bank), &bank_signals_[bank], Probes::Kind::state, kDetail, kBankStateNames});
  }
}

bool DramChannel::is_watched() const {
  return command_signal_.is_watched() || std::ranges::any_of(bank_signals_, &Signal::is_watched);
}

void DramChannel::show(const DramCommand& command) const {
  const Cycle at = commons_.timebase.cycle_at(command.clock);
  command_signal_.set(at, 1 + static_cast<Count>(command.kind));
  command_signal_.set(std::max(at + 1, commons_.timebase.cycle_at(command.clock + 1)), Signal::kPulseEnd);
  const auto refresh = [&](const Signal& bank, DramClock length) {
    bank.set(at, kBankRefreshing);
    bank.set(commons_.timebase.cycle_at(command.clock + length), Signal::kPulseEnd);
  };
  const Signal& bank = bank_signals_[command.location.bank];
  switch (command.kind) {
    case DramCommand::Kind::activate: return bank.set(at, kBankOpen);
    case DramCommand::Kind::precharge: return bank.set(at, kBankClosed);
    case DramCommand::Kind::refresh_bank: return refresh(bank, commons_.timing.rfc_pb);
    case DramCommand::Kind::refresh:
      for (const Signal& each : bank_signals_) refresh(each, commons_.timing.rfc);
      return;
    default: return;
  }
}

}  // namespace atlasim
