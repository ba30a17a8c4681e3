// A whole platform, wired.
#pragma once

#include <span>

#include "models/core/ai_core.h"
#include "models/fabric/link.h"
#include "models/gpu/gpu.h"
#include "platforms/die.h"

namespace atlasim {

struct ChipOptions {
  bool carries_data = false;
  bool has_cores = true;  ///< False leaves the memory system alone, for outside initiators.
  Binder bind = bind_directly;
};

/// SystemC elaborates once, so a process builds one chip. `config` must outlive it.
class Chip : public sc_core::sc_module {
 public:
  Chip(const sc_core::sc_module_name& name, const PlatformConfig& platform, const ChipOptions& options = {});

  const PlatformConfig& config;
  Context context;
  std::deque<Die> dies;
  std::optional<Link> die_link;
  std::optional<Gpu> gpu;

  /// The cores of one kind: die 0's, then die 1's. Vector cores 2i and 2i + 1 belong with cube core i.
  std::deque<AiCore>& cores(CoreKind kind) { return cores_[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] const std::deque<AiCore>& cores(CoreKind kind) const { return cores_[static_cast<std::size_t>(kind)]; }
  /// The L2 half in which a core lies. AI Cores alternate between the halves.
  [[nodiscard]] Count half_of(CoreKind kind, Count core) const;
  /// The L2 half that is home to a kernel address.
  [[nodiscard]] Count home_of(Address address) const { return dies[0].l2->map.home(context.pages.translate(address)); }

  /// Starts `kernel(program, core)` on the first `count` cores of a kind, one after another.
  void launch(CoreKind kind, Count count, const std::function<void(Program&, Count)>& kernel);

  /// Untimed, coherent access to memory by kernel address. The chip must carry data.
  void read(Address address, std::span<std::byte> bytes);
  void write(Address address, std::span<const std::byte> bytes);

  /// Runs until nothing is left to do. Throws `WorkloadFault` if a core is then still waiting.
  void run();
  /// Starts the counters afresh, as after a warm-up.
  void reset_counters();
  /// The cycle of the last reset, from which results count.
  [[nodiscard]] Cycle epoch() const { return epoch_; }
  /// Works out what the models do lazily, such as refresh. It changes no timing.
  void settle();

  /// Every signal of the cores that have been launched and of the memory system, and the main gauges.
  Probes probes();

 private:
  void add_cores(CoreKind kind);
  void debug(tlm::tlm_command command, Address address, std::byte* data, Bytes bytes);

  CoreConfig core_config_;
  std::array<std::deque<AiCore>, 2> cores_;
  Requester debug_port_;
  Cycle epoch_ = 0;
};

}  // namespace atlasim
