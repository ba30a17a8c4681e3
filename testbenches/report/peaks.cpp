#include "testbenches/report/peaks.h"

#include "testbenches/report/cores.h"
#include "testbenches/report/figures.h"

namespace atlasim {
namespace {

double l2_bytes_per_cycle(const Chip& chip, const Kernel& kernel) {
  return chip.config.l2.bank_width * static_cast<double>(chip.config.l2.banks * kernel.dies);
}

double cycles_of(const Chip& chip, const Json& result) {
  return figure(result, "time_us") * chip.config.clock.hertz / 1e6;
}

void add_core_paths(Chip& chip, CoreKind kind, double cycles, Json& paths) {
  const std::vector<UsedCore> cores = used_cores(chip, kind);
  if (cores.empty()) return;
  const auto total = [&](const auto& read) {
    Count sum = 0;
    for (const UsedCore& used : cores) sum += read(*used.core);
    return sum;
  };
  const auto add = [&](const char* name, Bytes bytes, double busy_cycles) {
    paths[name] = {{"bytes", bytes},
                   {"utilisation", ratio(busy_cycles, cycles) / static_cast<double>(cores.size())},
                   {"cores", cores.size()}};
  };
  const auto add_engine = [&](const char* name, Pipe pipe, const CopyEngineConfig& engine) {
    const Bytes bytes =
        total([&](const AiCore& core) { return moved_by(core, pipe).read_bytes + moved_by(core, pipe).write_bytes; });
    add(name, bytes, ratio(bytes, engine.width));
  };
  // A path inside the core is as busy as the pipe that drives it.
  const auto add_inner = [&](const char* name, Pipe pipe, const auto& bytes) {
    const Cycle busy = total([&](const AiCore& core) { return core.cycles_in(pipe, PipeState::busy); });
    add(name, total(bytes), static_cast<double>(busy));
  };
  const auto read = [](const AiCore& core, Buffer buffer) { return core.work.buffer_read_bytes[index(buffer)]; };
  const auto written = [](const AiCore& core, Buffer buffer) { return core.work.buffer_write_bytes[index(buffer)]; };
  const auto beyond = [](Bytes all, Bytes copied) { return all - std::min(all, copied); };

  const CoreConfig& config = chip.config.core;
  if (kind == CoreKind::cube) {
    add_engine("gm_to_l1", Pipe::mte2, config.to_l1);
    add_engine("l0c_to_gm", Pipe::fixpipe, config.fixpipe);
    add_inner("l1_to_l0", Pipe::mte1,
              [&](const AiCore& c) { return written(c, Buffer::l0a) + written(c, Buffer::l0b); });
    add_inner("l0_to_cube", Pipe::cube, [&](const AiCore& c) { return read(c, Buffer::l0a) + read(c, Buffer::l0b); });
    add_inner("cube_to_l0c", Pipe::cube, [&](const AiCore& c) { return written(c, Buffer::l0c); });
  } else {
    add_engine("gm_to_ub", Pipe::mte2, config.to_ub);
    add_engine("ub_to_gm", Pipe::mte3, config.mte3);
    add_inner("ub_to_vector", Pipe::vector,
              [&](const AiCore& c) { return beyond(read(c, Buffer::ub), moved_by(c, Pipe::mte3).write_bytes); });
    add_inner("vector_to_ub", Pipe::vector,
              [&](const AiCore& c) { return beyond(written(c, Buffer::ub), moved_by(c, Pipe::mte2).read_bytes); });
  }
}

}  // namespace

Json path_loads(Chip& chip, const Kernel& kernel, const Json& result) {
  Json paths = Json::object();
  if (!chip.config.has_l2()) return paths;
  const double cycles = cycles_of(chip, result);
  const auto add = [&](const char* name, double bytes) {
    paths[name] = {{"bytes", bytes}, {"utilisation", ratio(bytes, cycles * l2_bytes_per_cycle(chip, kernel))}};
  };
  add("l2_read", figure(result, "traffic.read_bytes"));
  add("l2_write", figure(result, "traffic.write_bytes"));
  if (chip.config.l2.halves == 2) {
    paths["link"] = {{"bytes", figure(result, "l2.link_bytes")},
                     {"utilisation", figure(result, "utilisation.l2.link")}};
  }
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) add_core_paths(chip, kind, cycles, paths);
  return paths;
}

Json roofline(Chip& chip, const Kernel& kernel, const Json& result) {
  const double cube = figure(result, "work.cube_operations");
  const double vector = figure(result, "work.vector_operations");
  if (cube + vector == 0 || kernel.tensors.empty()) return nullptr;
  const CoreKind kind = cube > vector ? CoreKind::cube : CoreKind::vector;
  const CoreConfig& core = chip.config.core;
  const DataType type = kernel.tensors.front().type;
  const double per_cycle =
      kind == CoreKind::cube ? 2 * core.cube_macs_of(type) : ratio(core.vector_width, size_of(type));
  const double gigahertz = chip.config.clock.hertz / 1e9;
  return {{"unit", kCoreKindNames[static_cast<std::size_t>(kind)]},
          {"operations", std::max(cube, vector)},
          {"peak_gops", per_cycle * gigahertz * static_cast<double>(used_cores(chip, kind).size())},
          {"l2_gb_per_s", l2_bytes_per_cycle(chip, kernel) * gigahertz}};
}

}  // namespace atlasim
