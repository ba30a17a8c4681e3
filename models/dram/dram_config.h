// The parameters of a DRAM device and of its controller.
#pragma once

#include <string>

#include "models/common/address_hash.h"
#include "models/common/clock.h"

namespace atlasim {

class Schema;

/// Clocks of the DRAM's command bus. Signed, so that "long ago" needs no special case.
using DramClock = std::int64_t;

inline constexpr Count kMaxDramBanks = 64;  ///< Of one pseudo-channel.

/// JEDEC timing constraints, in DRAM clocks. S and L are for another bank group and for the same one.
template <class Clocks>
struct BasicDramTiming {
  Clocks burst{}, cl{}, cwl{}, rcd_read{}, rcd_write{}, rp{}, ras{}, rc{}, rrd_s{}, rrd_l{}, ccd_s{}, ccd_l{}, faw{},
      wr{}, wtr_s{}, wtr_l{}, rtp{}, rtw{}, refi{}, rfc{}, rfc_pb{}, rrefd{};
};
using DramTiming = BasicDramTiming<DramClock>;

struct DramEnergy {
  double activate_pj = 0;
  double read_pj = 0;
  double write_pj = 0;
  double refresh_pj = 0;
  double background_mw = 0;
};

enum class DramScheduler : std::uint8_t { frfcfs, fcfs };
enum class PagePolicy : std::uint8_t { open, closed, adaptive };
enum class WriteDrain : std::uint8_t { watermark, eager };
enum class Refresh : std::uint8_t { all_bank, per_bank, none };
enum class QueueEntry : std::uint8_t { request, burst };
enum class WriteResponse : std::uint8_t { accepted, written };

struct DramConfig {
  std::string device;
  Count stacks = 0;
  Count channels = 0;
  Count pseudo_channels = 0;
  Count bank_groups = 0;
  Count banks_per_group = 0;
  Count rows = 0;
  Bytes row_size = 0;
  Bytes burst_size = 0;
  double hertz = 0;
  BasicDramTiming<Count> clocks;
  DramEnergy energy;

  DramScheduler scheduler{};
  PagePolicy page_policy{};
  WriteDrain write_drain{};
  Refresh refresh{};
  WriteResponse write_response{};
  bool stagger_refresh = false;
  std::string address_map;
  AddressHash address_hash{};
  QueueEntry queue_entry{};
  Count bank_window = 1024;
  Count read_queue = 0;
  Count write_queue = 0;
  double drain_start = 0;
  double drain_stop = 0;
  Count max_wait = 0;
  Duration latency;

  void declare(Schema& schema);
  void check(const Schema& schema) const;

  [[nodiscard]] DramTiming timing() const;
  /// Data buses, each with a scheduler of its own: every pseudo-channel of every stack.
  [[nodiscard]] Count buses() const { return stacks * channels * pseudo_channels; }
  [[nodiscard]] Count banks() const { return bank_groups * banks_per_group; }
  [[nodiscard]] Bytes capacity() const { return buses() * banks() * rows * row_size; }
  [[nodiscard]] double peak_bytes_per_second() const { return ratio(buses() * burst_size, clocks.burst) * hertz; }
};

}  // namespace atlasim
