#include "testbenches/ascendc/launcher.h"

#include <fmt/format.h>

#include "testbenches/ascendc/device_core.h"

namespace atlasim::ascendc {

Launcher::Launcher(const PlatformConfig& platform, Count dies)
    : host(platform, dies, memory),
      workspace_(memory.allocate("the system workspace", device::kSystemWorkspaceBytes).start()) {}

std::vector<CoreKind> Launcher::kinds() const {
  if (cores >= Cores::mix) return {CoreKind::cube, CoreKind::vector};
  return {cores == Cores::cube ? CoreKind::cube : CoreKind::vector};
}

Count Launcher::groups() const { return cores == Cores::vector ? host.vector_cores : host.cube_cores; }

void Launcher::start(Chip& chip, Build& build, bool has_data) {
  if (chip.context.carries_data) {
    for (Allocation& allocation : memory.allocations()) {
      if (allocation.has_contents) {
        chip.write(address_on(chip, allocation), std::as_bytes(std::span(allocation.start(), allocation.bytes)));
      }
    }
  }
  Grid& grid = grid_.emplace(chip, memory, host);
  grid.workspace = workspace_;
  grid.has_data = has_data;
  grid.blocks = request.blocks;
  grid.groups = std::min(grid.blocks, groups());
  grid.cubes = cores == Cores::vector ? 0 : 1;
  grid.vectors = cores == Cores::cube ? 0 : cores == Cores::mix ? chip.config.core.vectors_per_core : 1;
  for (const CoreKind kind : kinds()) {
    device::Launch own = request.launch;
    own.kernel = kernels.at(kind);
    chip.launch(kind, grid.groups * (kind == CoreKind::cube ? grid.cubes : grid.vectors),
                [&grid, own, &library = build.library(kind)](Program& program, Count number) {
                  DeviceCore(grid, program, library, number).run(own);
                });
  }
}

void Launcher::warn_of_blanks() {
  std::vector<std::string_view> blanks;
  for (const Allocation& allocation : memory.allocations()) {
    if (allocation.was_read_blank && allocation.tensor != nullptr) blanks.push_back(allocation.name);
  }
  if (blanks.empty() || !grid_->first_value_read) return;
  fmt::print(stderr,
             "warning: {}:{}: the kernel reads values, and it loads {}, for which the workload gives no `file`, "
             "`fill` or `values`: those hold zeros\n",
             grid_->first_value_read->file, grid_->first_value_read->line, fmt::join(blanks, ", "));
}

}  // namespace atlasim::ascendc
