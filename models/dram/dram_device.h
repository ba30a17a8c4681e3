// The banks and data bus of one pseudo-channel: when each command is legal.
#pragma once

#include <vector>

#include "models/dram/dram_commons.h"

namespace atlasim {

/// Consecutive bursts in one row: the unit that the controller schedules.
struct DramRun {
  DramLocation location;
  std::uint32_t bursts = 0;
  bool is_write = false;
};

/// What a run needs of its bank before its first column command. It holds until the bank changes.
struct RowWork {
  DramClock bank_ready = 0;  ///< The earliest end that the bank's past allows.
  std::int32_t length = 0;   ///< Of the precharge and the activate, where they are needed.
  std::uint16_t group = 0;
  bool activates = false;
};

/// One bit for each bank of a pseudo-channel.
using BankMask = std::uint64_t;

struct DramDeviceCounters {
  Count activates = 0;
  std::array<Count, 2> bursts{};  ///< Read and written.
  Count refreshed_banks = 0;
};

/// Keeps "earliest legal" times, so that a run's commands are worked out at once and nothing ticks.
class DramDevice {
 public:
  /// `refresh_phase` in [0, 1) shifts this device's refreshes against those of others.
  DramDevice(const DramCommons& commons, std::uint32_t bus, double refresh_phase);

  DramDeviceCounters counters;

  [[nodiscard]] bool is_open(const DramLocation& at) const { return banks_[at.bank].row == at.row; }
  [[nodiscard]] bool was_writing() const { return was_writing_; }
  /// Whether a refresh, and not an earlier run, is the last thing that held up this bank.
  [[nodiscard]] bool was_refreshed(const DramLocation& at) const { return banks_[at.bank].was_refreshed; }

  [[nodiscard]] RowWork row_work(const DramRun& run) const {
    const Bank& bank = banks_[run.location.bank];
    const DramClock rcd = commons_.directions[run.is_write].rcd;
    const auto group = static_cast<std::uint16_t>(run.location.group);
    if (bank.row == run.location.row) return {bank.activated + rcd, 0, group, false};
    const DramClock precharge = pick(bank.row == kClosed, DramClock{0}, timing().rp);
    const DramClock activate = std::max(bank.next_precharge + precharge, bank.next_activate);
    return {activate + rcd, static_cast<std::int32_t>(precharge + rcd), group, true};
  }

  /// The first clock at which the row could take a column command, if `work` starts at `from`.
  [[nodiscard]] DramClock row_ready(const RowWork& work, bool is_write, DramClock from) const {
    const DramClock spaced =
        std::max(groups_[work.group].next_activate, next_activate_) + commons_.directions[is_write].rcd;
    return std::max(std::max(from + work.length, work.bank_ready), pick(work.activates, spaced, 0));
  }

  /// The first clock from `from` on at which the data bus could take any run of this kind.
  [[nodiscard]] DramClock next_column(bool is_write, DramClock from) const {
    const DramClock start = std::max(from, next_column_[is_write]);
    // The latest run, being in one bank group, leaves gaps: one that starts before its end slots into them.
    const DramClock early = std::max(after_columns_, start) - start;
    return start + static_cast<DramClock>(commons_.column_gap.remainder(static_cast<Count>(early)));
  }

  /// The same, for a run in the given bank group.
  [[nodiscard]] DramClock bus_ready(std::uint32_t group, bool is_write, DramClock from) const {
    return next_column(is_write, std::max(from, groups_[group].next_column[is_write]));
  }

  /// Opens the row of `run`, so that it is ready at the given clock.
  void activate(const DramRun& run, DramClock row_ready);
  /// Issues the column commands of `run` from `start` on, and returns the clock of the last.
  DramClock transfer(const DramRun& run, DramClock start);
  /// Closes the bank's row, if any, as early as is legal from `from` on.
  void close(std::uint32_t bank, DramClock from);

  [[nodiscard]] DramClock refresh_due() const { return refresh_due_; }
  /// Issues every refresh that is due up to `clock`, and returns the banks that it has changed.
  [[gnu::noinline]] BankMask refresh_until(DramClock clock);

 private:
  static constexpr DramClock kLongAgo = -(DramClock{1} << 40);
  static constexpr std::uint32_t kClosed = ~std::uint32_t{0};

  struct Bank {
    std::uint32_t row = kClosed;
    bool was_refreshed = false;
    DramClock activated = kLongAgo;
    DramClock next_activate = kLongAgo;
    DramClock next_precharge = kLongAgo;
  };
  struct Group {
    DramClock next_activate = kLongAgo;
    std::array<DramClock, 2> next_column{kLongAgo, kLongAgo};  ///< For a read and for a write.
  };

  [[nodiscard]] const DramTiming& timing() const { return commons_.timing; }
  [[gnu::cold]] void report_columns(const DramRun& run, DramClock start) const;
  [[gnu::cold]] void report_activate(const DramLocation& at, DramClock clock);
  void space_activates(const DramLocation& at, DramClock clock, DramClock gap);
  void refresh_all_banks();
  void refresh_next_bank();
  [[nodiscard]] DramLocation location_of(std::uint32_t bank) const;
  void report(DramClock clock, DramCommand::Kind kind, const DramLocation& at) const {
    if (commons_.on_command) [[unlikely]] {
      commons_.on_command({clock, kind, at});
    }
  }

  const DramCommons& commons_;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  DramClock next_activate_ = kLongAgo;
  std::array<DramClock, 2> next_column_{kLongAgo, kLongAgo};
  DramClock after_columns_ = kLongAgo;  ///< tCCD_S after the latest column command.
  std::array<DramClock, 4> recent_activates_{kLongAgo, kLongAgo, kLongAgo, kLongAgo};
  std::uint8_t oldest_activate_ = 0;
  bool was_writing_ = false;
  bool refreshes_per_bank_;
  std::uint32_t bus_;
  DramClock refresh_interval_;
  DramClock refresh_due_;
  std::uint32_t next_refreshed_bank_;
};

}  // namespace atlasim
