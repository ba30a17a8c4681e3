#include "testbenches/run/progress.h"

#include <numeric>

#include "testbenches/run/l2_result.h"

namespace atlasim {

void Progress::begin(Chip& /*chip*/, const Experiment& experiment) { kernel_ = &experiment.kernel(); }

Cycle Progress::sample(Chip& chip) {
  const Cycle elapsed = chip.context.wheel.now() - chip.epoch();
  const Cycle next = chip.context.wheel.now() + 10'000 + elapsed / 1000;
  if (!line_.is_due()) return next;

  const BytesByServed reads = l2_reads(chip);
  const double done = kernel_->planned_writes > 0
                          ? ratio(l2_writes(chip), kernel_->planned_writes)
                          : ratio(std::reduce(reads.begin(), reads.end()), kernel_->planned_reads);
  line_.show(fmt::format("simulated {:.0f} us{}", chip.config.clock.microseconds(elapsed),
                         done > 0 ? fmt::format(", {:.0f}% done", 100 * done) : ""));
  return next;
}

}  // namespace atlasim
