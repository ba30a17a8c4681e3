// Running a block, and its accesses to memory. Flags are in device_sync.cpp, and Matmul in device_matmul.cpp.
#include "testbenches/ascendc/device_core.h"

#include <cstring>

#include "testbenches/ascendc/products.h"

namespace atlasim::ascendc {
namespace {

constexpr Bytes kScalarCacheBytes = 32 * kKiB;
constexpr Bytes kScalarLineBytes = 64;
constexpr Count kMaxPolls = 2'000'000;

UnitFlag unit_flag_of(unsigned code) {
  return code == 3 ? UnitFlag::hand_over : code == 2 ? UnitFlag::keep : UnitFlag::off;
}

Bytes extent(const device::Rows& rows) {
  return rows.bytes * rows.count * rows.planes == 0
             ? 0
             : (rows.planes - 1) * rows.plane_pitch + (rows.count - 1) * rows.pitch + rows.bytes;
}

}  // namespace

DeviceCore::Call::Call(DeviceCore& core, At at) : core_(core) {
  CrashGuard::leave();
  core.grid_.host.running = nullptr;
  if (at.line != 0) core.program_.at({at.file, at.line});
}

DeviceCore::DeviceCore(Grid& grid, Program& program, const Library& library, Count number)
    : grid_(grid),
      program_(program),
      number_(number),
      group_(is_cube() ? number : number / grid.vectors),
      block_variable_(library.find<std::int64_t>("block_idx")),
      cached_lines_(kScalarCacheBytes / kScalarLineBytes) {
  blocks = *library.find<std::int64_t>("block_num") = static_cast<std::int64_t>(grid.blocks);
  vectors_per_block = static_cast<std::int64_t>(is_cube() ? 1 : grid.vectors);
  sub_block = static_cast<std::int64_t>(number) % vectors_per_block;
  is_mix = grid.cubes > 0 && grid.vectors > 0;
  workspace = grid.workspace;
  for (std::size_t i = 0; i < kBuffers; ++i) {
    memory[i] = buffers_.emplace_back(program.config().buffer_sizes[i]).start();
  }
}

void DeviceCore::enter() {
  grid_.host.running = this;
  *block_variable_ = block;
  guard_.resume();
}

void DeviceCore::run(const device::Launch& launch) {
  for (Count next = group_; next < grid_.blocks; next += grid_.groups) {
    if (next != group_) program_.barrier_all();
    block = static_cast<std::int64_t>(next);
    registers = {};
    const std::optional<Crash> crash = guard_.run([&] {
      enter();
      launch.call(launch.kernel, launch.arguments);
    });
    grid_.host.running = nullptr;
    if (crash) report(*crash);
    drain_flags();
    if (std::exchange(has_matmul_client_, false)) ask_cube(std::nullopt);
    ids_ = {};
  }
}

void DeviceCore::fault(const std::string& what) const {
  throw WorkloadFault("{}: {}", grid_.chip.cores(program_.kind())[number_].locate(program_.where()), what);
}

void DeviceCore::report(const Crash& crash) const {
  const std::string when = program_.where().line == 0 ? "before its first call of Ascend C" : "after this line";
  const Allocation* allocation = grid_.memory.find(crash.address);
  if (allocation == nullptr) fault(fmt::format("the kernel crashed {}: {}", when, crash.what));
  const std::ptrdiff_t offset = static_cast<const char*>(crash.address) - allocation->start();
  if (static_cast<Bytes>(offset) < allocation->bytes) {
    fault(fmt::format("{} the kernel uses a pointer into {}, whose values this run does not work out; set `data: true`",
                      when, allocation->name));
  }
  fault(fmt::format("out of bounds: {} a pointer reaches byte {} of {}, which holds {} B", when, offset,
                    allocation->name, allocation->bytes));
}

void DeviceCore::fail(At at, const char* why) {
  const Call call(*this, at);
  fault(why);
}

void DeviceCore::reserve(At at, device::Memory where, Size end) {
  const auto buffer = static_cast<Buffer>(where);
  if (where != device::Memory::none && end <= program_.config().size_of(buffer)) return;
  const Call call(*this, at);
  if (where == device::Memory::none) fault("a LocalTensor cannot lie in that position");
  fault(fmt::format("{} overflows: the kernel needs {} B of it, and it holds {} B", name_of(buffer), end,
                    program_.config().size_of(buffer)));
}

Region DeviceCore::region(const char* name, const Place& place, Pipe pipe) {
  if (place.memory == device::Memory::none) fault(fmt::format("{} is given a LocalTensor that has no buffer", name));
  const Region whole{static_cast<Buffer>(place.memory), place.offset, place.bytes, place.count, place.stride};
  if (whole.end() == whole.offset) return {whole.buffer};
  // Published kernels understate their tensors in L0, where only the buffer's own end is checked.
  if (whole.end() > place.limit && whole.buffer <= Buffer::l1) {
    fault(fmt::format("out of bounds: {} reaches byte {} of {}, but its tensor ends at byte {}", name, whole.end(),
                      name_of(whole.buffer), place.limit));
  }
  Span& used = unsynchronised_[index(pipe)];
  if (whole.buffer <= Buffer::l1) {
    used = {used.size() == 0 ? whole.offset : std::min(used.begin, whole.offset), std::max(used.end, whole.end())};
  }
  return whole;
}

Allocation& DeviceCore::allocation_of(const Rows& rows) const {
  Allocation* allocation = grid_.memory.find(rows.start);
  if (allocation == nullptr) {
    fault(rows.start == nullptr ? "a GlobalTensor has no buffer: is SetGlobalBuffer missing, or its argument null?"
                                : "out of bounds: an address in global memory is in none of the tensors");
  }
  const std::ptrdiff_t first = rows.start - allocation->start();
  if (first < 0 || static_cast<Bytes>(first) + extent(rows) > allocation->usable_bytes()) {
    fault(fmt::format("out of bounds: {} B from byte {} of {}, which holds {} B", extent(rows), first, allocation->name,
                      allocation->bytes));
  }
  return *allocation;
}

Transfer DeviceCore::transfer(const Rows& rows, bool is_write) {
  if (extent(rows) == 0) return {};
  Allocation& allocation = allocation_of(rows);
  Attributes attributes = allocation.tensor != nullptr ? allocation.tensor->attributes() : Attributes{};
  if (rows.skips_l2) attributes.cache = CacheMode::disable;
  allocation.was_written |= is_write;
  allocation.was_read_blank |= !allocation.was_written && !allocation.has_contents;
  if (is_write && !grid_.has_data) allocation.seal();
  return {address_on(grid_.chip, allocation) + static_cast<Bytes>(rows.start - allocation.start()),
          rows.bytes,
          rows.count,
          rows.pitch,
          rows.planes,
          rows.plane_pitch,
          attributes,
          rows.to_fractal};
}

/// Writes packed rows to the kernel's view of global memory.
void DeviceCore::put(const Rows& to, const char* packed, Type type, device::Combine combine_by) {
  Allocation& allocation = allocation_of(to);
  if (program_.carries_data()) allocation.stored.resize(allocation.usable_bytes());
  allocation.stored_type = type;
  for (Count row = 0; row < to.planes * to.count; ++row, packed += to.bytes) {
    char* target = to.start + row / to.count * to.plane_pitch + row % to.count * to.pitch;
    if (combine_by == device::Combine::none) {
      std::memcpy(target, packed, to.bytes);
    } else {
      combine(static_cast<Atomic>(combine_by), static_cast<DataType>(type), reinterpret_cast<std::byte*>(target),
              reinterpret_cast<const std::byte*>(packed), to.bytes);
    }
    if (program_.carries_data()) std::fill_n(allocation.stored.begin() + (target - allocation.start()), to.bytes, true);
  }
}

bool DeviceCore::load(At at, const Place& to, const Rows& from) {
  if (skips(to)) return false;
  const Call call(*this, at);
  if (to.offset % 32 != 0) fault("a copy must start on a multiple of 32 B in its buffer");
  Instruction& instruction = program_.load(region("DataCopy", to, Pipe::mte2), transfer(from, false));
  instruction.effect = [](std::span<std::byte> /*rows*/) {};
  return grid_.has_data;
}

void DeviceCore::store(At at, const Rows& to, const Place& from, Type type, unsigned unit_flag, device::Packer packer) {
  if (skips(from)) return;
  const Call call(*this, at);
  if (from.offset % 32 != 0) fault("a copy must start on a multiple of 32 B in its buffer");
  Transfer rows = transfer(to, true);
  if (registers.combine != device::Combine::none) {
    if (!modelled(type)) fault(fmt::format("a store of {} cannot be atomic", type_name(type)));
    rows.attributes.atomic = static_cast<Atomic>(registers.combine);
    rows.attributes.atomic_type = static_cast<DataType>(type);
  }
  const char* name = from.memory == device::Memory::l0c ? "Fixpipe" : "DataCopy";
  Instruction& instruction = program_.store(rows, region(name, from, Pipe::mte3), unit_flag_of(unit_flag));
  if (!grid_.has_data || rows.bytes() == 0) return;
  packed_.resize(rows.bytes());
  enter();
  packer.pack(packer.context, packed_.data());
  put(to, packed_.data(), type, registers.combine);
  if (!program_.carries_data()) return;
  instruction.effect = [packed = packed_](std::span<std::byte> target) {
    std::memcpy(target.data(), packed.data(), packed.size());
  };
}

bool DeviceCore::move(At at, const char* name, const Place& to, const Place& from) {
  if (skips(from)) return false;
  const Call call(*this, at);
  const Pipe pipe = !is_cube() ? Pipe::vector : from.memory == device::Memory::l0c ? Pipe::fixpipe : Pipe::mte1;
  program_.move(region(name, to, pipe), region(name, from, pipe)).name = name;
  return grid_.has_data;
}

bool DeviceCore::vector(At at, const char* name, const Place& to, std::initializer_list<Place> from, Size elements,
                        Size element_bytes, device::Cost cost) {
  if (is_mix && is_cube()) return false;
  const Call call(*this, at);
  std::array<Region, 3> sources{};
  std::ranges::transform(from, sources.begin(), [&](const Place& place) { return region(name, place, Pipe::vector); });
  program_.vector(name, region(name, to, Pipe::vector), {sources[0], sources[1], sources[2]},
                  {elements, element_bytes, cost.cycles, cost.latency});
  return grid_.has_data;
}

void DeviceCore::multiply(At at, const Place& c, const Place& a, const Place& b, const Place& bias,
                          device::Multiply shape) {
  if (skips(c) || shape.m * shape.n * shape.k == 0) return;
  const Call call(*this, at);
  if (shape.type > Type::int8) fault("Mmad takes half, bfloat16_t, float or int8_t");
  if (c.memory != device::Memory::l0c || a.memory != device::Memory::l0a || b.memory != device::Memory::l0b) {
    fault("Mmad takes C in CO1, A in A2 and B in B2");
  }
  const auto operand = [this](const Place& place) { return region("Mmad", place, Pipe::cube); };
  Instruction& instruction =
      program_.multiply(operand(c), operand(a), operand(b),
                        {shape.m, shape.n, shape.k, static_cast<DataType>(shape.type)}, unit_flag_of(shape.unit_flag));
  if (bias.bytes > 0) instruction.reads.push_back(operand(bias));
  const auto data = [this](const Place& place) {
    return place.bytes == 0 ? nullptr : memory[static_cast<std::size_t>(place.memory)] + place.offset;
  };
  if (grid_.has_data) multiply_fractals(data(c), data(a), data(b), data(bias), shape);
}

void DeviceCore::touch(At at, const Place& place, bool is_write) {
  if (skips(place)) return;
  const Call call(*this, at);
  const Region element = region(is_write ? "SetValue" : "GetValue", place, Pipe::scalar);
  // Huawei's compiler adds the flags that the scalar unit needs, and kernels rely on it.
  for (const Pipe pipe : {Pipe::mte2, Pipe::vector, Pipe::fixpipe, Pipe::mte3}) {
    const Span used = unsynchronised_[index(pipe)];
    if (element.offset < used.end && element.end() > used.begin && (is_write || pipe != Pipe::mte3)) {
      order(pipe, Pipe::scalar);
    }
  }
  program_.touch(element, is_write);
  if (!is_write && !grid_.first_value_read) grid_.first_value_read = program_.where();
}

/// A line that is not in the scalar unit's cache costs a round trip to L2.
void DeviceCore::access_through_cache(const char* address) {
  const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(address) / kScalarLineBytes;
  // By offset, so that times do not depend on where the host put the tensor.
  const auto slot =
      static_cast<Bytes>(address - grid_.memory.find(address)->start()) % kScalarCacheBytes / kScalarLineBytes;
  const PlatformConfig& platform = grid_.chip.config;
  program_.work(platform.core.issue_time);
  if (std::exchange(cached_lines_[slot], line) == line) return;
  for (const Duration leg : {platform.fabric_latency, platform.l2.latency, platform.fabric_latency}) program_.work(leg);
}

void DeviceCore::read(At at, const char* address, Size bytes) {
  const Call call(*this, at);
  transfer({const_cast<char*>(address), false, bytes}, false);
  access_through_cache(address);
  if (!grid_.first_value_read) grid_.first_value_read = program_.where();
  // Time passes, so a core that polls lets the others run.
  program_.touch({is_cube() ? Buffer::l1 : Buffer::ub}, false);
  polls_ = std::exchange(polled_, address) == address ? polls_ + 1 : 0;
  if (polls_ > kMaxPolls) fault(fmt::format("deadlock: the kernel has read one address {} times running", kMaxPolls));
}

void DeviceCore::write(At at, char* address, const void* value, Size bytes) {
  const Call call(*this, at);
  const Address target = transfer({address, false, bytes}, true).address;
  access_through_cache(address);
  program_.touch({is_cube() ? Buffer::l1 : Buffer::ub}, true);
  polls_ = 0;
  if (!grid_.has_data) return;
  std::memcpy(address, value, bytes);
  if (!program_.carries_data()) return;
  // The write goes round the memory system, so its bytes say nothing about that.
  grid_.chip.write(target, {static_cast<const std::byte*>(value), bytes});
  Allocation& allocation = *grid_.memory.find(address);
  if (!allocation.stored.empty()) std::fill_n(allocation.stored.begin() + (address - allocation.start()), bytes, false);
}

}  // namespace atlasim::ascendc
