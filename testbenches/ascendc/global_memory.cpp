#include "testbenches/ascendc/global_memory.h"

#include <sys/mman.h>

#include <cstring>

namespace atlasim::ascendc {

Mapping::Mapping(Bytes bytes) : bytes_(round_up(bytes, 32)) {
  void* whole = mmap(nullptr, bytes_ + 2 * kMargin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) throw std::bad_alloc();
  start_ = static_cast<char*>(whole) + kMargin;
  set_accessible(true);
}

Mapping::~Mapping() { munmap(start_ - kMargin, bytes_ + 2 * kMargin); }

void Mapping::set_accessible(bool is_accessible) const {
  if (mprotect(start_, bytes_, is_accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) throw std::bad_alloc();
}

void Allocation::seal() {
  if (!std::exchange(is_sealed, true)) mapping.set_accessible(false);
}

void Allocation::list_as(Tensor& listed, Type type) {
  listed.type = modelled(type).value_or(DataType::int8);
  listed.bytes = usable_bytes();
  tensor = &listed;
}

Allocation& GlobalMemory::allocate(std::string name, Bytes bytes) {
  Allocation& allocation = allocations_.emplace_back(std::move(name), bytes);
  by_end_[reinterpret_cast<std::uintptr_t>(allocation.start()) + bytes + Mapping::kMargin] = &allocation;
  return allocation;
}

Allocation* GlobalMemory::find(const void* pointer) const {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const auto next = by_end_.upper_bound(address);
  if (next == by_end_.end()) return nullptr;
  return address + Mapping::kMargin >= reinterpret_cast<std::uintptr_t>(next->second->start()) ? next->second : nullptr;
}

Bytes GlobalMemory::compare_with(Chip& chip) const {
  Bytes compared = 0;
  std::vector<char> held(kMiB);
  for (const Allocation& allocation : allocations_) {
    if (allocation.tensor == nullptr) continue;
    const Type type = allocation.stored_type;
    const Bytes element = facts(type).bytes;
    for (Bytes start = 0; start < allocation.stored.size(); start += held.size()) {
      const Bytes bytes = std::min(held.size(), allocation.stored.size() - start);
      chip.read(allocation.tensor->address + start, std::as_writable_bytes(std::span(held).first(bytes)));
      for (Bytes at = start; at < start + bytes; at += element) {
        if (!allocation.stored[at]) continue;
        const char* meant = allocation.start() + at;
        if (!is_close(type, &held[at - start], meant, facts(type).tolerance)) {
          throw WorkloadFault(
              "wrong data: byte {} of {} starts the value {}, but in program order it is {}: do two cores write it?",
              at, allocation.name, value_at(type, &held[at - start]), value_at(type, meant));
        }
        compared += element;
      }
    }
  }
  return compared;
}

Address address_on(Chip& chip, Allocation& allocation) {
  if (allocation.tensor != nullptr) return allocation.tensor->address;
  if (!allocation.address) allocation.address = chip.context.pages.allocate(allocation.usable_bytes(), Placement::die0);
  if (!allocation.address) {
    throw WorkloadFault("{}, of {} B, does not fit in memory", allocation.name, allocation.bytes);
  }
  return *allocation.address;
}

}  // namespace atlasim::ascendc
