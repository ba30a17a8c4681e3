#include "testbenches/cli/wave_observer.h"

#include "waves/fst.h"

namespace atlasim {

void WaveObserver::add_options(po::options_description& options) {
  const auto time = [this](const char* option, auto& field) {
    return po::value<std::string>()->value_name("TIME")->notifier([this, option, &field](const std::string& text) {
      try {
        const Duration duration = parse_duration(text);
        if (duration.value < 0 || duration.value > 1e12) {
          throw InputError("'{}' is not from 0 to 10^12 ns or cycles", text);
        }
        field = duration;
      } catch (const InputError& error) {
        throw InputError("{}: {}", option, error.what());
      }
      is_wanted_ = true;
    });
  };
  const auto pick = [this](const std::vector<std::string>& patterns) {
    options_.patterns = patterns;
    is_wanted_ = true;
  };
  const auto use_fst = [this](bool is_on) {
    if (!is_on) return;
    require_fst_converter();
    is_wanted_ = options_.as_fst = true;
  };
  auto add = options.add_options();
  add("waves", po::bool_switch()->notifier([this](bool is_on) { is_wanted_ |= is_on; }),
      "Write waves.vcd and a GTKWave layout; each --wave-* option implies it");
  add("wave-signals", po::value<std::vector<std::string>>()->value_name("PATTERN")->notifier(pick),
      "Record these, as in 'cube0.mte2' or 'l2.bank*'; may be repeated (default: overview)");
  add("wave-from", time("--wave-from", options_.from), "Start recording here, as in '10 us'");
  add("wave-to", time("--wave-to", options_.to), "Stop recording here");
  add("wave-window", time("--wave-window", options_.window), "Average the plots over this long (default: 250 ns)");
  add("wave-fst", po::bool_switch()->notifier(use_fst), "Write the smaller waves.fst in place of waves.vcd");
}

void WaveObserver::begin(Chip& chip, const Experiment& experiment) {
  std::vector<std::string> tensors;
  for (const Tensor& tensor : experiment.kernel().tensors) tensors.push_back(tensor.name);
  recorder_ =
      std::make_unique<WaveRecorder>(chip.probes(), tensors, chip.config.clock, chip.epoch(), options_, folder_);
}

Cycle WaveObserver::sample(Chip& chip) {
  chip.settle();
  return recorder_->sample(chip.context.wheel.now());
}

void WaveObserver::end(Chip& chip, const Json* /*result*/) {
  const std::unique_ptr<WaveRecorder> recorder = std::move(recorder_);  // It must not outlive the chip.
  if (recorder == nullptr) return;                                      // The warm-up failed.
  chip.settle();
  recorder->finish(chip.context.wheel.now());
  if (recorder->span().size() == 0) {
    fmt::print(stderr, "warning: the run ended before --wave-from; the waves are empty\n");
  }
  if (recorder->was_cut_short()) {
    fmt::print(stderr,
               "warning: the waves end at {:.1f} us, where they reached {}; pick fewer signals or a shorter span\n",
               chip.config.clock.microseconds(recorder->span().end - chip.epoch()),
               format_quantity(static_cast<double>(options_.most_bytes), Dimension::size));
  }
}

}  // namespace atlasim
