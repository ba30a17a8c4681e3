#include "waves/wave_recorder.h"

#include <algorithm>
#include <bit>
#include <set>

#include "models/common/errors.h"
#include "waves/fst.h"
#include "waves/gtkwave_layout.h"
#include "waves/signal_name.h"

namespace atlasim {
namespace {

constexpr std::string_view kVcdFile = "waves.vcd";
constexpr std::string_view kFstFile = "waves.fst";

Span span_of(const WaveOptions& options, Clock clock, Cycle epoch) {
  const Span span{epoch + clock.cycles(options.from), options.to ? epoch + clock.cycles(*options.to) : kNever};
  if (span.end <= span.begin) throw InputError("--wave-to must be later than --wave-from");
  return span;
}

[[noreturn]] void refuse_pattern(const std::string& pattern, const Probes& probes) {
  std::set<std::string> scopes;
  for (const auto& probe : probes.signals) scopes.insert(family_of(top_scope(probe.name)));
  throw InputError("--wave-signals: '{}' selects no signal; this run has {}, and '{}' is the default choice", pattern,
                   fmt::join(scopes, ", "), kOverviewPattern);
}

/// The header names the values of each family of signals, for viewers that do not read the filters.
VcdWriter open_vcd(const std::filesystem::path& path, std::span<const Wave> waves) {
  std::vector<VcdWriter::Variable> variables;
  std::set<std::string> legends;
  for (const Wave& wave : waves) {
    variables.push_back({wave.name, wave.width()});
    if (!wave.labels.empty()) {
      legends.insert(fmt::format("{} from 0: {}", family_of(wave.name), fmt::join(wave.labels, " ")));
    }
  }
  return {path, variables, std::vector(legends.begin(), legends.end())};
}

}  // namespace

WaveRecorder::WaveRecorder(const Probes& probes, const std::vector<std::string>& tensors, Clock clock, Cycle epoch,
                           const WaveOptions& options, std::filesystem::path folder)
    : clock_(clock),
      epoch_(epoch),
      span_(span_of(options, clock, epoch)),
      window_(std::max<Cycle>(1, clock.cycles(options.window))),
      look_back_(static_cast<Cycle>(Probes::kLookBackSeconds * clock.hertz)),
      as_fst_(options.as_fst),
      most_bytes_(options.most_bytes),
      folder_(std::move(folder)),
      selection_(select(probes, tensors, clock, options.patterns)),
      listeners_(selection_.signals.size()),
      sorter_(selection_.waves.size()),
      vcd_(open_vcd(folder_ / kVcdFile, selection_.waves)),
      last_reading_(epoch) {
  for (std::size_t i = 0; i < listeners_.size(); ++i) {
    listeners_[i] = [this, i](Cycle at, std::uint64_t value) { sorter_.add(at, i, value); };
    selection_.signals[i]->watch(&listeners_[i]);
  }
}

WaveRecorder::Selection WaveRecorder::select(const Probes& probes, const std::vector<std::string>& tensors, Clock clock,
                                             const std::vector<std::string>& patterns) {
  std::set<std::string> unused(patterns.begin(), patterns.end());
  const bool wants_overview = unused.erase(std::string(kOverviewPattern)) > 0;
  Selection selection;
  const auto keep = [&](Wave wave) {
    for (const std::string& pattern : patterns) {
      if (!pattern_selects(pattern, wave.name)) continue;
      unused.erase(pattern);
      wave.was_picked = true;
    }
    if (!wave.was_picked && !(wants_overview && wave.is_in_overview)) return false;
    selection.waves.push_back(std::move(wave));
    return true;
  };
  for (const Probes::SignalProbe& probe : probes.signals) {
    if (keep({probe, tensors})) selection.signals.push_back(probe.signal);
  }
  for (const Probes::Gauge& gauge : probes.gauges) {
    if (keep({gauge, tensors, clock})) selection.readings.push_back({gauge, gauge.read()});
  }
  if (!unused.empty()) refuse_pattern(*unused.begin(), probes);
  return selection;
}

Cycle WaveRecorder::sample(Cycle now) {
  read_gauges(now);
  // Every call sorts what is held, so it pays to let a look-back's worth gather.
  if (now >= sorter_.released() + 2 * look_back_) write_until(now - look_back_);
  if (vcd_.bytes() > most_bytes_ && sorter_.released() > span_.begin && sorter_.released() < span_.end) {
    span_.end = sorter_.released();
    was_cut_short_ = true;
  }
  if (sorter_.released() >= span_.end) {
    stop_watching();
    return kNever;
  }
  // Windows start with the span. Outside it, calls serve only to keep the held changes few.
  if (now < span_.begin) return std::min(now + look_back_, span_.begin);
  return now + (now < span_.end ? window_ : look_back_);
}

void WaveRecorder::finish(Cycle now) {
  read_gauges(now);
  span_.end = std::clamp(now + 1, span_.begin, span_.end);
  write_until(std::max(span_.end, span_.begin + 1));
  stop_watching();
  vcd_.close(picoseconds(span_.end));
  if (as_fst_) {
    convert_to_fst(folder_ / kVcdFile, folder_ / kFstFile);
    std::filesystem::remove(folder_ / kVcdFile);
  }
  write_gtkwave_layout(folder_, as_fst_ ? kFstFile : kVcdFile, selection_.waves,
                       {picoseconds(span_.begin), picoseconds(span_.end)});
}

/// A rate is drawn over the window that it describes.
void WaveRecorder::read_gauges(Cycle now) {
  if (now == last_reading_) return;
  std::size_t wave = selection_.signals.size();
  for (auto& [gauge, last] : selection_.readings) {
    const double value = gauge.read();
    const double shown = gauge.is_total ? ratio(value - std::exchange(last, value), now - last_reading_) : value;
    sorter_.add(gauge.is_total ? last_reading_ : now, wave,
                std::bit_cast<std::uint64_t>(shown * selection_.waves[wave].scale));
    ++wave;
  }
  last_reading_ = now;
}

void WaveRecorder::write_until(Cycle end) {
  const auto write = [this](Cycle at, std::size_t wave, std::uint64_t value) {
    vcd_.write(picoseconds(at), wave, value);
    selection_.waves[wave].peak = std::max(selection_.waves[wave].peak, value);
  };
  // The dump opens with every value as it stands in the span's first cycle.
  if (sorter_.released() <= span_.begin) {
    sorter_.release(std::min(end, span_.begin + 1), [](Cycle, std::size_t, std::uint64_t) {});
    if (end <= span_.begin) return;
    for (std::size_t wave = 0; wave < selection_.waves.size(); ++wave) write(span_.begin, wave, sorter_.value(wave));
  }
  sorter_.release(std::min(end, span_.end), write);
}

void WaveRecorder::stop_watching() {
  for (Signal* signal : selection_.signals) signal->watch(nullptr);
}

Count WaveRecorder::picoseconds(Cycle cycle) const {
  return static_cast<Count>(std::llround(1e6 * clock_.microseconds(cycle - epoch_)));
}

}  // namespace atlasim
