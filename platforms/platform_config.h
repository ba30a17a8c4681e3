// Every parameter of a platform.
#pragma once

#include "models/core/core_config.h"
#include "models/dram/dram_config.h"
#include "models/gpu/gpu_config.h"
#include "models/l2/cache_config.h"

namespace atlasim {

/// What drives the memory system: AI Cores, SMs, or (with no L2 either) nothing.
enum class Family : std::uint8_t { atlas, gpu, dram };
inline constexpr std::array<std::string_view, 3> kFamilyNames{"atlas", "gpu", "dram"};

struct LaunchConfig {
  Duration latency;
  Duration per_core;
  Duration setup_per_core;
  Duration start_per_core;
};

struct PlatformConfig {
  Family family{};
  Clock clock;
  Count dies = 1;
  double die_link_rate = 0;
  Duration die_link_latency;
  Duration fabric_latency;
  LaunchConfig launch;
  PagingConfig paging{2 * kMiB, 0};
  CoreConfig core;
  GpuConfig gpu;
  CacheConfig l2;
  DramConfig dram;

  /// Declares the parameters that apply to `family`, which must be set first.
  void declare(Schema& schema);
  /// Refuses values that do not fit together, and fills in what follows from the others.
  void resolve(const Schema& schema);

  [[nodiscard]] bool has_l2() const { return family != Family::dram; }
};

}  // namespace atlasim
