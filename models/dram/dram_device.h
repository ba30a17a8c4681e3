// The banks and data bus of one pseudo-channel: when each command is legal.
#pragma once

#include <functional>
#include <vector>

#include "models/dram/dram_address_map.h"

namespace atlasim {

struct DramCommand {
  enum class Kind : std::uint8_t { activate, precharge, read, write, refresh, refresh_bank };
  DramClock clock;
  Kind kind;
  DramLocation location;
};
inline constexpr std::array<std::string_view, 6> kDramCommandNames{"ACT", "PRE", "RD", "WR", "REF", "REFPB"};

/// Consecutive bursts in one row: the unit that the controller schedules.
struct DramRun {
  DramLocation location;
  std::uint32_t bursts = 0;
  bool is_write = false;
};

struct DramDeviceCounters {
  Count activates = 0;
  Count read_bursts = 0;
  Count write_bursts = 0;
  Count refreshed_banks = 0;
};

/// Keeps "earliest legal" times, so that a run's commands are worked out at once and nothing ticks.
class DramDevice {
 public:
  /// `refresh_phase` in [0, 1) shifts this device's refreshes against those of others.
  DramDevice(const DramConfig& config, std::uint32_t bus, double refresh_phase);

  /// Commands are reported once they are decided, which is not quite in the order of their clocks.
  std::function<void(const DramCommand&)> on_command;
  DramDeviceCounters counters;

  [[nodiscard]] bool is_open(const DramLocation& at) const { return banks_[at.bank].row == at.row; }
  [[nodiscard]] bool was_writing() const { return was_writing_; }
  /// Whether a refresh, and not an earlier run, is the last thing that held up this bank.
  [[nodiscard]] bool was_refreshed(const DramLocation& at) const { return banks_[at.bank].was_refreshed; }

  /// The first clock at which the row of `run` could take a column command, if work on it starts at `from`.
  [[nodiscard]] DramClock row_ready(const DramRun& run, DramClock from) const {
    const DramClock activate =
        is_open(run.location) ? banks_[run.location.bank].activated : activate_clock(run.location, from);
    return std::max(from, activate + (run.is_write ? timing_.rcd_write : timing_.rcd_read));
  }

  /// The first clock from `from` on at which the data bus could take any run of this kind.
  [[nodiscard]] DramClock next_column(bool is_write, DramClock from) const {
    const DramClock start = std::max(from, next_column_[is_write ? 1 : 0]);
    if (start >= last_column_ + timing_.ccd_s) return start;
    // The latest run, being in one bank group, leaves gaps: the next slots into them.
    return start +
           static_cast<DramClock>(column_gap_.remainder(static_cast<Count>(last_column_ + timing_.ccd_s - start)));
  }

  /// The first clock from `from` on at which the data bus could take `run`.
  [[nodiscard]] DramClock bus_ready(const DramRun& run, DramClock from) const {
    return next_column(run.is_write, std::max(from, groups_[run.location.group].next_column[run.is_write ? 1 : 0]));
  }

  /// Issues the commands of `run`, whose first column command is at `start`. Returns the clock of the last.
  DramClock issue(const DramRun& run, DramClock from, DramClock start);
  /// Closes the bank's row, if any, as early as is legal from `from` on.
  void close(std::uint32_t bank, DramClock from);

  [[nodiscard]] DramClock refresh_due() const { return refresh_due_; }
  /// Issues every refresh that is due up to `clock`.
  void refresh_until(DramClock clock);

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

  [[nodiscard]] DramClock activate_clock(const DramLocation& at, DramClock from) const {
    const Bank& bank = banks_[at.bank];
    if (bank.row != kClosed) from = std::max(from, bank.next_precharge) + timing_.rp;
    return std::max({from, bank.next_activate, groups_[at.group].next_activate, next_activate_});
  }
  void activate(const DramLocation& at, DramClock from);
  void space_activates(const DramLocation& at, DramClock clock, DramClock gap);
  void refresh_all_banks();
  void refresh_next_bank();
  [[nodiscard]] DramLocation location_of(std::uint32_t bank) const;
  void report(DramClock clock, DramCommand::Kind kind, const DramLocation& at) const {
    if (on_command) [[unlikely]]
      on_command({clock, kind, at});
  }

  DramTiming timing_;
  Radix column_gap_;
  std::uint32_t bus_;
  bool refreshes_per_bank_;
  bool was_writing_ = false;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  DramClock next_activate_ = kLongAgo;
  std::array<DramClock, 4> recent_activates_{kLongAgo, kLongAgo, kLongAgo, kLongAgo};
  std::size_t oldest_activate_ = 0;
  std::array<DramClock, 2> next_column_{kLongAgo, kLongAgo};
  DramClock last_column_ = kLongAgo;
  DramClock refresh_interval_;
  DramClock refresh_due_;
  std::uint32_t next_refreshed_bank_;
};

}  // namespace atlasim
