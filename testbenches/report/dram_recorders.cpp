#include "testbenches/report/dram_recorders.h"

#include <fmt/ostream.h>

#include "testbenches/common/files.h"

namespace atlasim {

DramTraceRecorder::DramTraceRecorder(const std::filesystem::path& folder, const std::string& format)
    : format_(static_cast<TraceFormat>(Schema::index_in(kTraceFormatNames, format))),
      file_(create_file(folder / (format_ == TraceFormat::dramsys ? "dram.stl" : "dram.trace"))) {
  // The other two tools take no comments.
  if (format_ == TraceFormat::dramsys) file_ << "# atlasim DRAM trace, version 1\n";
}

void DramTraceRecorder::begin(Chip& chip, const Experiment& /*experiment*/) {
  const DramConfig& config = chip.config.dram;
  const DramClock epoch = DramTimebase(chip.config.clock.hertz, config.hertz).clock_at(chip.epoch());
  for (Die& die : chip.dies) {
    die.dram.on_arrival = [this, epoch, &config](const Transaction& transaction, DramClock clock) {
      write(transaction, clock - epoch, config.burst_size);
    };
  }
}

void DramTraceRecorder::write(const Transaction& transaction, DramClock clock, Bytes burst_size) {
  const bool is_write = transaction.is_write();
  if (format_ == TraceFormat::dramsys) {
    fmt::print(file_, "{}: ({}) {} {:#x}\n", clock, transaction.bytes(), is_write ? "write" : "read",
               transaction.address());
    return;
  }
  // These formats have no sizes, so each burst is a line.
  const Address end = transaction.address() + transaction.bytes();
  for (Address address = round_down(transaction.address(), burst_size); address < end; address += burst_size) {
    if (format_ == TraceFormat::dramsim3) {
      fmt::print(file_, "{:#x} {} {}\n", address, is_write ? "WRITE" : "READ", clock);
    } else {
      fmt::print(file_, "{} {:#x}\n", is_write ? "ST" : "LD", address);
    }
  }
}

DramCommandRecorder::DramCommandRecorder(const std::filesystem::path& folder)
    : file_(create_file(folder / "dram-commands.log")) {
  file_ << "# atlasim DRAM command log, version 1\n# clock channel command bank_group bank row column\n";
}

void DramCommandRecorder::begin(Chip& chip, const Experiment& /*experiment*/) {
  std::uint32_t first_bus = 0;
  for (Die& die : chip.dies) {
    die.dram.watch_commands([this, first_bus, groups = chip.config.dram.bank_groups](const DramCommand& command) {
      DramLocation& at = pending_.emplace_back(command).location;
      at.bus += first_bus;
      at.bank /= static_cast<std::uint32_t>(groups);
    });
    first_bus += static_cast<std::uint32_t>(chip.config.dram.buses());
  }
}

Cycle DramCommandRecorder::sample(Chip& chip) {
  // A command is decided after the event: by the scheduler's look-back, and by the waits that follow it.
  const DramConfig& config = chip.config.dram;
  const auto& t = config.clocks;
  const auto delay =
      std::llround(Probes::kLookBackSeconds * config.hertz) +
      static_cast<DramClock>(t.rp + t.rc + t.rfc + t.rfc_pb + t.rcd_read + t.rcd_write + t.rtw + t.wr + t.wtr_l);
  const DramTimebase timebase(chip.config.clock.hertz, config.hertz);
  const DramClock now = timebase.clock_at(chip.context.wheel.now());
  chip.settle();
  write_before(now - delay);
  return timebase.cycle_at(now + delay);
}

void DramCommandRecorder::end(Chip& chip, const Json* /*result*/) {
  chip.settle();
  write_before(std::numeric_limits<DramClock>::max());
  file_.close();
}

void DramCommandRecorder::write_before(DramClock clock) {
  std::ranges::stable_sort(pending_, {},
                           [](const DramCommand& command) { return std::pair(command.clock, command.location.bus); });
  const auto end = std::ranges::lower_bound(pending_, clock, {}, &DramCommand::clock);
  for (const auto& [at, kind, place] : std::span(pending_.begin(), end)) {
    fmt::print(file_, "{} {} {} {} {} {} {}\n", at, place.bus, kDramCommandNames[static_cast<std::size_t>(kind)],
               place.group, place.bank, place.row, place.column);
  }
  pending_.erase(pending_.begin(), end);
}

}  // namespace atlasim
