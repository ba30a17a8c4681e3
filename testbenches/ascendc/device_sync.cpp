// A kernel's flags and barriers, within a core and between cores.
#include "testbenches/ascendc/device_core.h"

namespace atlasim::ascendc {
namespace {

constexpr double kSystemCounterHertz = 50e6;
constexpr unsigned kCrossCoreIds = 16;

Pipe pipe_of(device::Unit unit) { return static_cast<Pipe>(unit); }
std::uint8_t id_bit(int id) { return static_cast<std::uint8_t>(static_cast<Count>(id) < kFlagIds ? 1 << id : 0); }

}  // namespace

bool DeviceCore::skips(Unit from, Unit to) const {
  return is_mix && !(has_pipe(program_.kind(), pipe_of(from)) && has_pipe(program_.kind(), pipe_of(to)));
}

/// From the top down, away from the ids that kernels write out.
Count DeviceCore::free_id(Pipe from, Pipe to) {
  const Ids& held = ids_[index(from)][index(to)];
  const auto used = static_cast<Count>(std::countl_one<std::uint8_t>(held.taken | held.set));
  if (used == kFlagIds) {
    fault(fmt::format("all {} flags from {} to {} are in use; each buffer of a queue takes one", kFlagIds,
                      name_of(from), name_of(to)));
  }
  return kFlagIds - 1 - used;
}

void DeviceCore::order(Pipe from, Pipe to) {
  const Count id = free_id(from, to);
  program_.set_flag(from, to, id);
  program_.wait_flag(from, to, id);
  if (to == Pipe::scalar) unsynchronised_[index(from)] = {};
}

void DeviceCore::set_flag(At at, Unit from, Unit to, int id) {
  if (skips(from, to)) return;
  const Call call(*this, at);
  program_.set_flag(pipe_of(from), pipe_of(to), static_cast<Count>(id));
  ids(from, to).set |= id_bit(id);
}

void DeviceCore::wait_flag(At at, Unit from, Unit to, int id) {
  if (skips(from, to)) return;
  const Call call(*this, at);
  program_.wait_flag(pipe_of(from), pipe_of(to), static_cast<Count>(id));
  ids(from, to).set &= ~id_bit(id);
  if (to == Unit::scalar) unsynchronised_[index(pipe_of(from))] = {};
}

int DeviceCore::take_id(At at, Unit from, Unit to) {
  const Call call(*this, at);
  const auto id = static_cast<int>(free_id(pipe_of(from), pipe_of(to)));
  ids(from, to).taken |= id_bit(id);
  return id;
}

void DeviceCore::release_id(Unit from, Unit to, int id) { ids(from, to).taken &= ~id_bit(id); }

int DeviceCore::post(At at, Unit from, Unit to) {
  // A pipe keeps its own instructions in order.
  if (skips(from, to) || from == to) return -1;
  const int id = take_id(at, from, to);
  ids(from, to).posted |= id_bit(id);
  set_flag(at, from, to, id);
  return id;
}

void DeviceCore::collect(At at, Unit from, Unit to, int id) {
  if ((ids(from, to).posted & id_bit(id)) == 0) return;
  ids(from, to).posted &= ~id_bit(id);
  release_id(from, to, id);
  wait_flag(at, from, to, id);
}

void DeviceCore::drain_flags() {
  for (const Pipe from : kAllPipes) {
    for (const Pipe to : kAllPipes) {
      Ids& held = ids_[index(from)][index(to)];
      held.taken &= ~held.posted;
      held.set &= ~held.posted;
      for (; held.posted != 0; held.posted &= held.posted - 1) {
        program_.wait_flag(from, to, std::countr_zero(held.posted));
      }
    }
  }
}

void DeviceCore::collect_all(At at) {
  const Call call(*this, at);
  drain_flags();
}

void DeviceCore::barrier(At at, Unit unit) {
  const Call call(*this, at);
  if (unit == Unit::all) {
    program_.barrier_all();
    unsynchronised_ = {};
  } else if (unit != Unit::scalar && !skips(unit, unit)) {
    program_.barrier(pipe_of(unit));
  }
}

void DeviceCore::sync_all(At at, bool vectors_only) {
  if (is_mix && vectors_only && is_cube()) return;
  const Call call(*this, at);
  if (grid_.blocks > grid_.groups) {
    fault(fmt::format("SyncAll needs all {} blocks to run at once, and only {} can", grid_.blocks, grid_.groups));
  }
  const Count vectors = grid_.groups * grid_.vectors;
  const bool has_cubes = !is_mix || !vectors_only;
  const Count cores = vectors + (has_cubes ? grid_.groups * grid_.cubes : 0);
  Rendezvous& meeting = grid_.meeting(has_cubes ? Grid::Meeting::all : Grid::Meeting::of_kind, 0, 0, cores, cores);
  const Count place = number_ + (is_cube() ? vectors : 0);
  program_.barrier_all();
  unsynchronised_ = {};
  program_.signal(Pipe::scalar, meeting, place);
  program_.await(meeting, place);
  program_.catch_up();
}

void DeviceCore::signal(At at, unsigned mode, Unit unit, unsigned id) {
  const Call call(*this, at);
  if (id >= kCrossCoreIds || mode > 2 || unit == Unit::all) {
    fault("CrossCoreSetFlag takes a mode of 0 to 2, one pipe, and an id of 0 to 15");
  }
  if (mode != 0 && (grid_.vectors == 0 || (mode == 1 && is_cube()) || (mode == 2 && !is_mix))) {
    fault(fmt::format("CrossCoreSetFlag in mode {} needs `core: mix`, and in mode 1 a vector core", mode));
  }
  using enum Grid::Meeting;
  const Count peers = grid_.groups * static_cast<Count>(vectors_per_block);
  const Count place = mode == 0 ? number_ : static_cast<Count>(sub_block);
  Rendezvous& meeting = mode == 0   ? grid_.meeting(flag_of_kind, static_cast<Count>(program_.kind()), id, peers, peers)
                        : mode == 1 ? grid_.meeting(flag_of_vectors, group_, id, grid_.vectors, grid_.vectors)
                        : is_cube() ? grid_.meeting(flag_to_vectors, group_, id, 1, grid_.vectors)
                                    : grid_.meeting(flag_to_cube, group_, id, grid_.vectors, 1);
  program_.signal(skips(unit, unit) ? Pipe::scalar : pipe_of(unit), meeting, place);
  if (mode != 2) own_signals_[id].emplace_back(&meeting, place);
}

/// A wait does not say its mode: it is for a round that this core has joined, or else for the other kind of core.
void DeviceCore::await(At at, unsigned id) {
  const Call call(*this, at);
  if (auto& joined = own_signals_[id]; !joined.empty()) {
    program_.await(*joined.front().first, joined.front().second);
    joined.pop_front();
  } else if (is_cube()) {
    program_.await(grid_.meeting(Grid::Meeting::flag_to_cube, group_, id, grid_.vectors, 1), 0);
  } else {
    program_.await(grid_.meeting(Grid::Meeting::flag_to_vectors, group_, id, 1, grid_.vectors),
                   static_cast<Count>(sub_block));
  }
  // The kernel goes on only once the other cores have made their data.
  program_.catch_up();
}

void DeviceCore::semaphore(At at, unsigned sender, unsigned id, bool raises) {
  if (is_mix && is_cube()) return;
  const Call call(*this, at);
  Rendezvous& meeting = grid_.meeting(Grid::Meeting::semaphore, sender, id, 1, 1);
  program_.barrier_all();
  if (raises) return program_.signal(Pipe::scalar, meeting, 0);
  program_.await(meeting, 0);
  program_.catch_up();
}

std::int64_t DeviceCore::cycle(At at) {
  const Call call(*this, at);
  program_.catch_up();
  const Wheel& wheel = grid_.chip.context.wheel;
  return static_cast<std::int64_t>(static_cast<double>(wheel.now()) * kSystemCounterHertz / wheel.clock().hertz);
}

}  // namespace atlasim::ascendc
