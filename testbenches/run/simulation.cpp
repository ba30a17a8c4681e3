#include "testbenches/run/simulation.h"

#include <unistd.h>

#include "testbenches/run/result.h"

namespace atlasim {
namespace {

void require_room_for_data(const Kernel& kernel) {
  Bytes need = 0;
  for (const Tensor& tensor : kernel.tensors) need += tensor.bytes;
  const auto memory = static_cast<Bytes>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (need > memory) {
    throw InputError(
        "--check-data: the tensors take {:.1f} GiB, and this machine has {:.1f} GiB; check a smaller shape",
        ratio(need, kGiB), ratio(memory, kGiB));
  }
}

void watch(Chip& chip, const Experiment& experiment, const std::vector<Observer*>& observers) {
  for (Observer* observer : observers) observer->begin(chip, experiment);
  auto alarm = [&chip, &observers, due = std::vector<Cycle>(observers.size(), chip.epoch())]() mutable {
    Cycle next = kNever;
    for (std::size_t i = 0; i < observers.size(); ++i) {
      if (due[i] <= chip.context.wheel.now()) due[i] = observers[i]->sample(chip);
      next = std::min(next, due[i]);
    }
    return next;
  };
  const Cycle next = alarm();
  chip.context.wheel.set_alarm(next, std::move(alarm));
}

}  // namespace

Json simulate(const Experiment& experiment, const SimulationOptions& options) {
  // A period such as 555.6 ps would be rounded at SystemC's default resolution.
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  Kernel& kernel = experiment.kernel();
  if (options.check_data) require_room_for_data(kernel);
  const bool carries_data = (options.check_data && !kernel.tensors.empty()) || kernel.needs_data();
  // SystemC's processes refer to the chip until the program ends.
  static Chip* chip = nullptr;
  chip = new Chip("chip", experiment.platform().config(), {.carries_data = carries_data, .bind = options.bind});
  experiment.place_tensors(chip->context.pages);
  kernel.attach(*chip);
  if (options.check_data) {
    for (const CoreKind kind : {CoreKind::vector, CoreKind::cube}) {
      std::ranges::for_each(chip->cores(kind), &AiCore::check_hazards);
    }
  }
  chip->run();  // Ends elaboration, which debug transport needs.

  if (chip->context.carries_data) kernel.load_inputs(*chip);
  kernel.precondition(*chip);
  chip->run();
  for (Count pass = 0; pass < kernel.warmup_passes; ++pass) {
    kernel.launch(*chip, true);
    chip->run();
  }
  chip->reset_counters();
  kernel.launch(*chip, false);
  watch(*chip, experiment, options.observers);

  Json result;
  try {
    chip->run();
    result = make_result(*chip, experiment);
    if (options.check_data) result["check"]["compared_bytes"] = kernel.check_outputs(*chip);
    kernel.finish(*chip, result, options.folder);
  } catch (const WorkloadFault&) {
    for (Observer* observer : options.observers) observer->end(*chip, nullptr);
    throw;
  }
  for (Observer* observer : options.observers) observer->end(*chip, &result);
  return result;
}

}  // namespace atlasim
