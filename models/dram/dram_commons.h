// What all the channels of one controller share.
#pragma once

#include <functional>

#include "models/common/wheel.h"
#include "models/dram/dram_address_map.h"

namespace atlasim {

struct DramRequest;

/// Converts between the platform's cycles and DRAM clocks, exactly and without dividing.
class DramTimebase {
 public:
  DramTimebase(double platform_hertz, double dram_hertz)
      : clocks_per_cycle_(static_cast<Count>(dram_hertz / platform_hertz * 0x1p56)),
        cycles_per_clock_(static_cast<Count>(platform_hertz / dram_hertz * 0x1p56)) {}

  /// The clock that is running at the start of `cycle`.
  [[nodiscard]] DramClock clock_at(Cycle cycle) const {
    return static_cast<DramClock>(scale(cycle, clocks_per_cycle_));
  }
  /// The cycle that is running at the start of `clock`.
  [[nodiscard]] Cycle cycle_at(DramClock clock) const { return scale(static_cast<Count>(clock), cycles_per_clock_); }

 private:
  static Count scale(Count value, Count factor) { return static_cast<Count>(__uint128_t{value} * factor >> 56); }

  Count clocks_per_cycle_;
  Count cycles_per_clock_;
};

struct DramCommand {
  enum class Kind : std::uint8_t { activate, precharge, read, write, refresh, refresh_bank };
  DramClock clock;
  Kind kind;
  DramLocation location;
};
inline constexpr std::array<std::string_view, 6> kDramCommandNames{"ACT", "PRE", "RD", "WR", "REF", "REFPB"};

/// What differs between reads and writes. As a table, it needs no branch that the host cannot predict.
struct DramDirection {
  DramClock rcd;
  DramClock data_delay;
  // From the last column command to what may follow it.
  DramClock to_other_direction;
  DramClock to_read_in_group;
  DramClock to_precharge;
  Count queue_depth;
  Count batch_start;  ///< Waiting entries for which the bus turns round.
  Count batch_stop;   ///< Entries that a batch leaves.
};

/// One copy serves every channel, and so stays in the host's cache.
struct DramCommons {
  DramCommons(Wheel& the_wheel, const DramConfig& the_config);

  Wheel& wheel;
  const DramConfig& config;
  const DramTimebase timebase;
  const DramTiming timing;
  const std::array<DramDirection, 2> directions;  ///< Of reads and of writes.
  const Radix column_gap;
  const Count bank_window;
  const DramClock look_back;  ///< How far a precharge or an activate may be dated back.

  /// A request has left its queue; its data ends at the given clock.
  std::function<void(DramRequest&, DramClock)> on_issued;
  /// Commands are reported once they are decided, which is not quite in the order of their clocks.
  std::function<void(const DramCommand&)> on_command;
};

}  // namespace atlasim
