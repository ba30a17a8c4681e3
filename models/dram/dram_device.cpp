#include "models/dram/dram_device.h"

#include <limits>

namespace atlasim {
namespace {

void postpone(DramClock& clock, DramClock until) { clock = std::max(clock, until); }

}  // namespace

DramDevice::DramDevice(const DramCommons& commons, std::uint32_t bus, double refresh_phase)
    : commons_(commons),
      banks_(commons.config.banks()),
      groups_(commons.config.bank_groups),
      refreshes_per_bank_(commons.config.refresh == Refresh::per_bank),
      bus_(bus),
      refresh_interval_(timing().refi / (refreshes_per_bank_ ? std::ssize(banks_) : 1)),
      refresh_due_(commons.config.refresh == Refresh::none
                       ? std::numeric_limits<DramClock>::max()
                       : std::llround(static_cast<double>(refresh_interval_) * (1 - refresh_phase))),
      next_refreshed_bank_(static_cast<std::uint32_t>(refresh_phase * static_cast<double>(banks_.size()))) {}

DramClock DramDevice::transfer(const DramRun& run, DramClock start) {
  if (commons_.on_command) report_columns(run, start);
  const DramDirection& direction = commons_.directions[run.is_write];
  const DramClock last = start + (run.bursts - 1) * timing().ccd_l;
  // At most two runs share the bus, and only where one leaves gaps that are wide enough.
  const bool leaves_gaps = timing().ccd_l >= 2 * timing().ccd_s;
  const DramClock after = last + timing().ccd_s;
  postpone(next_column_[run.is_write], leaves_gaps ? std::clamp(after_columns_, start + timing().ccd_s, after) : after);
  postpone(next_column_[!run.is_write], last + direction.to_other_direction);
  postpone(after_columns_, after);
  Group& group = groups_[run.location.group];
  postpone(group.next_column[0], last + direction.to_read_in_group);
  postpone(group.next_column[1], last + timing().ccd_l);
  Bank& bank = banks_[run.location.bank];
  postpone(bank.next_precharge, last + direction.to_precharge);
  bank.was_refreshed = false;
  was_writing_ = run.is_write;
  counters.bursts[run.is_write] += run.bursts;
  return last;
}

void DramDevice::report_columns(const DramRun& run, DramClock start) const {
  DramCommand command{start, run.is_write ? DramCommand::Kind::write : DramCommand::Kind::read, run.location};
  for (Count burst = 0; burst < run.bursts; ++burst, command.clock += timing().ccd_l, ++command.location.column) {
    commons_.on_command(command);
  }
}

void DramDevice::report_activate(const DramLocation& at, DramClock clock) {
  close(at.bank, clock - timing().rp);
  report(clock, DramCommand::Kind::activate, {at.bus, at.group, at.bank, at.row});
}

void DramDevice::activate(const DramRun& run, DramClock row_ready) {
  const DramLocation& at = run.location;
  const DramClock clock = row_ready - commons_.directions[run.is_write].rcd;
  if (commons_.on_command) report_activate(at, clock);
  Bank& bank = banks_[at.bank];
  bank.row = at.row;
  bank.activated = clock;
  bank.next_activate = clock + timing().rc;
  bank.next_precharge = clock + timing().ras;
  space_activates(at, clock, timing().rrd_s);
  ++counters.activates;
}

void DramDevice::space_activates(const DramLocation& at, DramClock clock, DramClock gap) {
  recent_activates_[oldest_activate_] = clock;
  oldest_activate_ = (oldest_activate_ + 1U) % recent_activates_.size();
  next_activate_ = std::max(clock + gap, recent_activates_[oldest_activate_] + timing().faw);
  groups_[at.group].next_activate = clock + timing().rrd_l;
}

void DramDevice::close(std::uint32_t bank, DramClock from) {
  Bank& state = banks_[bank];
  if (state.row == kClosed) return;
  const DramClock clock = std::max(from, state.next_precharge);
  if (commons_.on_command) [[unlikely]] {
    report(clock, DramCommand::Kind::precharge, location_of(bank));
  }
  state.row = kClosed;
  postpone(state.next_activate, clock + timing().rp);
}

BankMask DramDevice::refresh_until(DramClock clock) {
  BankMask refreshed = 0;
  for (DramClock done = 0; refresh_due_ <= clock; ++done) {
    // Rounds of refresh on an idle device are all alike, so a long pause need not be walked through.
    const DramClock per_round = refreshes_per_bank_ ? std::ssize(banks_) : 1;
    if (done == 4 * per_round && !commons_.on_command) {
      const DramClock rounds = std::max<DramClock>(0, (clock - refresh_due_) / (per_round * refresh_interval_) - 1);
      refresh_due_ += rounds * per_round * refresh_interval_;
      counters.refreshed_banks += static_cast<Count>(rounds) * banks_.size();
    }
    refreshed |= refreshes_per_bank_ ? BankMask{1} << next_refreshed_bank_ : ~BankMask{0};
    if (refreshes_per_bank_) {
      refresh_next_bank();
    } else {
      refresh_all_banks();
    }
    refresh_due_ += refresh_interval_;
  }
  return refreshed;
}

void DramDevice::refresh_all_banks() {
  DramClock clock = refresh_due_;
  for (std::uint32_t bank = 0; bank < banks_.size(); ++bank) {
    close(bank, refresh_due_);
    postpone(clock, banks_[bank].next_activate);
  }
  report(clock, DramCommand::Kind::refresh, {bus_});
  for (Bank& bank : banks_) {
    bank.next_activate = clock + timing().rfc;
    bank.was_refreshed = true;
  }
  counters.refreshed_banks += banks_.size();
}

void DramDevice::refresh_next_bank() {
  const DramLocation at = location_of(next_refreshed_bank_);
  if (++next_refreshed_bank_ == banks_.size()) next_refreshed_bank_ = 0;
  close(at.bank, refresh_due_);
  const DramClock clock = row_ready(row_work({at}), false, refresh_due_) - timing().rcd_read;
  report(clock, DramCommand::Kind::refresh_bank, at);
  banks_[at.bank].next_activate = clock + timing().rfc_pb;
  banks_[at.bank].was_refreshed = true;
  space_activates(at, clock, std::max(timing().rrefd, timing().rrd_s));
  ++counters.refreshed_banks;
}

DramLocation DramDevice::location_of(std::uint32_t bank) const {
  return {bus_, bank % static_cast<std::uint32_t>(groups_.size()), bank};
}

}  // namespace atlasim
