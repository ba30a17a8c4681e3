#include "testbenches/run/result.h"

#include <numeric>

#include "testbenches/run/core_result.h"
#include "testbenches/run/dram_result.h"
#include "testbenches/run/gpu_result.h"
#include "testbenches/run/l2_result.h"
#include "testbenches/run/result_file.h"

namespace atlasim {
namespace {

/// A shared resource this busy holds up all that stands before it, which then looks busy too.
constexpr double kSaturated = 0.8;

Json tensor_result(const Chip& chip, const Tensor& tensor) {
  const BytesByServed reads = l2_reads(chip, tensor.id);
  Bytes dram_reads = 0;
  Bytes dram_writes = 0;
  for (const Die& die : chip.dies) {
    dram_reads += die.dram.counters.read_bytes[tensor.id];
    dram_writes += die.dram.counters.write_bytes[tensor.id];
  }
  return {{"bytes", tensor.bytes},
          {"cache", kCacheModeNames[static_cast<std::size_t>(tensor.cache)]},
          {"read_bytes", std::reduce(reads.begin(), reads.end())},
          {"write_bytes", l2_writes(chip, tensor.id)},
          {"read_hit_rate", hit_rate(reads)},
          {"dram_read_bytes", dram_reads},
          {"dram_write_bytes", dram_writes}};
}

std::string busiest(const Json& utilisation) {
  const auto most = std::max_element(utilisation.begin(), utilisation.end());
  return most.key();
}

Activity activity_of(const Chip& chip, const Kernel& kernel) {
  if (const auto own = kernel.own_traffic()) return {own->end - chip.epoch(), own->read_bytes, own->write_bytes};
  return chip.gpu ? gpu_activity(chip) : core_activity(chip);
}

}  // namespace

Json make_result(const Chip& chip, const Experiment& experiment) {
  const Kernel& kernel = experiment.kernel();
  const Activity activity = activity_of(chip, kernel);
  const double time_us = chip.config.clock.microseconds(activity.elapsed);
  Json result{{"version", kResultVersion},
              {"kernel", experiment.kernel_name()},
              {"time_us", time_us},
              {"clock_mhz", chip.config.clock.hertz / 1e6}};
  result.update(activity.figures);
  result["traffic"] = {{"read_bytes", activity.read_bytes},
                       {"write_bytes", activity.write_bytes},
                       {"gb_per_s", ratio(activity.read_bytes + activity.write_bytes, time_us) / 1e3}};

  Json utilisation = Json::object();
  if (chip.config.has_l2()) result["l2"] = l2_result(chip, activity.elapsed, utilisation);
  if (chip.die_link) {
    result["die_link"]["bytes"] = chip.die_link->carried();
    for (const Bus& bus : chip.die_link->buses()) {
      note_use(utilisation, "die_link", bus.busy_cycles(), activity.elapsed);
    }
  }
  result["dram"] = dram_result(chip, activity.elapsed);
  utilisation["dram.bus"] = 1 - result["dram"]["bus_time"]["idle"].get<double>();
  result["tensors"] = Json::object();
  for (const Tensor& tensor : kernel.tensors) {
    if (tensor.bytes > 0) result["tensors"][tensor.name] = tensor_result(chip, tensor);
  }

  const std::string shared = busiest(utilisation);
  utilisation.update(activity.utilisation);
  result["utilisation"] = utilisation;
  result["bottleneck"] = utilisation[shared] >= kSaturated ? shared : busiest(utilisation);
  return result;
}

}  // namespace atlasim
