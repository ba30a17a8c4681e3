#include "testbenches/run/progress.h"

#include <unistd.h>

#include <numeric>

namespace atlasim {

void Progress::begin(Chip& /*chip*/, const Experiment& experiment) { kernel_ = &experiment.kernel(); }

Cycle Progress::sample(Chip& chip) {
  const Cycle elapsed = chip.context.wheel.now() - chip.epoch();
  const Cycle next = chip.context.wheel.now() + 10'000 + elapsed / 1000;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_line_) return next;

  Bytes reads = 0;
  Bytes writes = 0;
  for (const Die& die : chip.dies) {
    if (!die.l2) continue;
    for (const auto& tensor : die.l2->counters.read_bytes) reads += std::reduce(tensor.begin(), tensor.end());
    writes += std::reduce(die.l2->counters.write_bytes.begin(), die.l2->counters.write_bytes.end());
  }
  const double done =
      kernel_->planned_writes > 0 ? ratio(writes, kernel_->planned_writes) : ratio(reads, kernel_->planned_reads);
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  fmt::print(stderr, "{}simulated {:.0f} us{}{}", is_terminal ? "\r" : "", chip.config.clock.microseconds(elapsed),
             done > 0 ? fmt::format(", {:.0f}% done", 100 * done) : "", is_terminal ? "\033[K" : "\n");
  has_printed_ = is_terminal;
  next_line_ = now + std::chrono::milliseconds(is_terminal ? 250 : 5000);
  return next;
}

void Progress::end(Chip& /*chip*/, const Json* /*result*/) {
  if (has_printed_) fmt::print(stderr, "\r\033[K");
}

}  // namespace atlasim
