#include "models/dram/dram_config.h"

#include "models/common/schema.h"
#include "models/dram/dram_address_map.h"

namespace atlasim {
namespace {

constexpr std::array<std::string_view, 2> kSchedulerNames{"frfcfs", "fcfs"};
constexpr std::array<std::string_view, 3> kPagePolicyNames{"open", "closed", "adaptive"};
constexpr std::array<std::string_view, 2> kWriteDrainNames{"watermark", "eager"};
constexpr std::array<std::string_view, 3> kRefreshNames{"all_bank", "per_bank", "none"};
constexpr std::array<std::string_view, 2> kQueueEntryNames{"request", "burst"};
constexpr std::array<std::string_view, 2> kWriteResponseNames{"accepted", "written"};

void declare_timing(Schema& schema, BasicDramTiming<Count>& t) {
  const auto clocks = [&](const char* name, Count& field, const char* help, Count most = 4096) {
    schema.count(std::string("dram.timing.") + name, field, {1, most}, help).unit = "DRAM clocks";
  };
  clocks("burst", t.burst, "One burst on the data bus", 64);
  clocks("CL", t.cl, "Read command to its data");
  clocks("CWL", t.cwl, "Write command to its data");
  clocks("tRCDRD", t.rcd_read, "Activate to read");
  clocks("tRCDWR", t.rcd_write, "Activate to write");
  clocks("tRP", t.rp, "Precharge to activate");
  clocks("tRAS", t.ras, "Activate to precharge");
  clocks("tRC", t.rc, "Activate to activate, same bank");
  clocks("tRRD_S", t.rrd_s, "Activate to activate, other bank group");
  clocks("tRRD_L", t.rrd_l, "Activate to activate, same bank group");
  clocks("tCCD_S", t.ccd_s, "Column command to the next, other bank group", 64);
  clocks("tCCD_L", t.ccd_l, "Column command to the next, same bank group", 64);
  clocks("tFAW", t.faw, "Window that holds at most four activates");
  clocks("tWR", t.wr, "End of write data to precharge");
  clocks("tWTR_S", t.wtr_s, "End of write data to read, other bank group");
  clocks("tWTR_L", t.wtr_l, "End of write data to read, same bank group");
  clocks("tRTP", t.rtp, "Read to precharge");
  clocks("tRTW", t.rtw, "Read command to write command");
  clocks("tREFI", t.refi, "Interval in which each bank is refreshed once", 1 << 20);
  clocks("tRFC", t.rfc, "All-bank refresh");
  clocks("tRFCpb", t.rfc_pb, "Per-bank refresh");
  clocks("tRREFD", t.rrefd, "Per-bank refresh to an activate or refresh of another bank");
}

void declare_energy(Schema& schema, DramEnergy& energy) {
  const auto joules = [&](const char* name, double& field, const char* help) {
    schema.real(std::string("dram.energy.") + name, field, Dimension::energy, {0, 1e9}, help);
  };
  joules("activate", energy.activate_pj, "One activate with its precharge");
  joules("read", energy.read_pj, "One read burst");
  joules("write", energy.write_pj, "One write burst");
  joules("refresh", energy.refresh_pj, "Refreshing every bank of one pseudo-channel once");
  schema.real("dram.energy.background", energy.background_mw, Dimension::power, {0, 1e6},
              "Standby power of one pseudo-channel");
}

}  // namespace

void DramConfig::declare(Schema& schema) {
  schema.text("dram.device", device, "The device that supplies organisation, timing and energy");
  schema.count("dram.stacks", stacks, {1, 32}, "HBM stacks, or GDDR chips, of one die");
  schema.count("dram.channels", channels, {1, 32}, "Channels of one stack");
  schema.count("dram.pseudo_channels", pseudo_channels, {1, 4}, "Data buses of one channel");
  schema.count("dram.bank_groups", bank_groups, {1, 16}, "Bank groups of one pseudo-channel");
  schema.count("dram.banks_per_group", banks_per_group, {1, 16}, "Banks of one bank group");
  schema.count("dram.rows", rows, {1, 1 << 20}, "Rows of one bank");
  schema.size("dram.row_size", row_size, {256, 16 * kKiB}, "One row of one bank").power_of_two();
  schema.size("dram.burst_size", burst_size, {16, 256}, "Data of one read or write command").power_of_two();
  schema.real("dram.clock", hertz, Dimension::frequency, {1e8, 1e10}, "Command clock, in which timings are counted");
  declare_timing(schema, clocks);
  declare_energy(schema, energy);

  schema.choice("dram.scheduler", scheduler, kSchedulerNames,
                "frfcfs: the request that can go first; fcfs: the oldest");
  schema.choice("dram.page_policy", page_policy, kPagePolicyNames,
                "Close a row on a conflict, after every request, or when no queued request wants it");
  schema.choice("dram.write_drain", write_drain, kWriteDrainNames,
                "watermark: writes go in batches; eager: they compete with reads");
  schema.real("dram.drain_start", drain_start, Dimension::number, {0, 1},
              "Share of the write queue that starts a batch");
  schema.real("dram.drain_stop", drain_stop, Dimension::number, {0, 1}, "Share of the write queue that a batch leaves");
  schema.choice("dram.write_response", write_response, kWriteResponseNames,
                "Answer a write when it is queued, or when it has reached the device");
  schema.choice("dram.refresh", refresh, kRefreshNames, "Refresh all banks together, or one at a time");
  schema.flag("dram.stagger_refresh", stagger_refresh, "Channels refresh in turn, not all at once");
  schema.text("dram.address_map", address_map, "A named map, or address fields from the lowest up").allowed =
      DramAddressMap::allowed();
  schema.choice("dram.address_hash", address_hash, kAddressHashNames, "How upper address bits stir channel and bank");
  schema.choice("dram.queue_entry", queue_entry, kQueueEntryNames,
                "What takes one entry of a queue: a request's part in one row, or each of its bursts");
  schema.count("dram.bank_window", bank_window, {1, 1024},
               "The oldest entries of a bank among which a row hit may go first");
  schema.count("dram.read_queue", read_queue, {1, 1024}, "Entries for reads in one pseudo-channel");
  schema.count("dram.write_queue", write_queue, {1, 1024}, "Entries for writes in one pseudo-channel");
  schema.count("dram.max_wait", max_wait, {1, 1 << 20}, "A request that has waited this long goes next").unit =
      "DRAM clocks";
  schema.duration("dram.latency", latency, "Controller, PHY and wires, there and back");
}

void DramConfig::check(const Schema& schema) const {
  if (banks() > kMaxDramBanks) {
    schema.refuse(schema.culprit({"dram.banks_per_group", "dram.bank_groups"}),
                  "gives {} banks in a pseudo-channel; at most {} are allowed", banks(), kMaxDramBanks);
  }
  if (capacity() > 1024 * kGiB) {
    schema.refuse(schema.culprit({"dram.stacks", "dram.rows", "dram.channels", "dram.row_size"}),
                  "gives {} GiB; at most 1024 GiB are allowed", capacity() / kGiB);
  }
  if (drain_stop > drain_start) {
    schema.refuse(schema.culprit({"dram.drain_stop", "dram.drain_start"}), "drain_stop must not exceed drain_start");
  }
  if (clocks.rtw + clocks.cwl < clocks.cl + clocks.burst) {
    schema.refuse(schema.culprit({"dram.timing.tRTW", "dram.timing.CL", "dram.timing.CWL", "dram.timing.burst"}),
                  "tRTW must be at least CL + burst - CWL, or write data would meet read data on the bus");
  }
  const Count spacing = std::max({clocks.rrefd, clocks.rrd_s, clocks.rrd_l, ceil_div(clocks.faw, 4)});
  const Count refreshing = refresh == Refresh::per_bank ? std::max(clocks.rfc_pb, banks() * spacing) : clocks.rfc;
  if (refresh != Refresh::none && clocks.refi < 2 * (refreshing + clocks.rc + clocks.rp + clocks.rcd_read)) {
    schema.refuse(schema.culprit({"dram.timing.tREFI", "dram.timing.tRFC", "dram.timing.tRFCpb", "dram.refresh"}),
                  "tREFI must be at least twice a refresh and a row cycle, or refresh leaves no time for requests");
  }
  try {
    const DramAddressMap map(*this);
  } catch (const InputError& error) {
    schema.refuse("dram.address_map", "{}", error.what());
  }
}

DramTiming DramConfig::timing() const {
  auto timing = std::bit_cast<DramTiming>(clocks);
  // Bursts cannot overlap, and the same bank group is never quicker than another.
  timing.ccd_s = std::max(timing.ccd_s, timing.burst);
  timing.ccd_l = std::max(timing.ccd_l, timing.ccd_s);
  return timing;
}

}  // namespace atlasim
