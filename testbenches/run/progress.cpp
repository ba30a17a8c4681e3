#include "testbenches/run/progress.h"

#include <numeric>

namespace atlasim {

void Progress::begin(Chip& /*chip*/, const Experiment& experiment) { kernel_ = &experiment.kernel(); }

Cycle Progress::sample(Chip& chip) {
  const Cycle elapsed = chip.context.wheel.now() - chip.epoch();
  const Cycle next = chip.context.wheel.now() + 10'000 + elapsed / 1000;
  if (!line_.is_due()) return next;

  Bytes reads = 0;
  Bytes writes = 0;
  for (const Die& die : chip.dies) {
    if (!die.l2) continue;
    for (const auto& tensor : die.l2->counters.read_bytes) reads += std::reduce(tensor.begin(), tensor.end());
    writes += std::reduce(die.l2->counters.write_bytes.begin(), die.l2->counters.write_bytes.end());
  }
  const double done =
      kernel_->planned_writes > 0 ? ratio(writes, kernel_->planned_writes) : ratio(reads, kernel_->planned_reads);
  line_.show(fmt::format("simulated {:.0f} us{}", chip.config.clock.microseconds(elapsed),
                         done > 0 ? fmt::format(", {:.0f}% done", 100 * done) : ""));
  return next;
}

}  // namespace atlasim
