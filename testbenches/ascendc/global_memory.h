// Global memory as a kernel sees it: host memory, so that `__gm__` pointers are plain pointers.
#pragma once

#include <map>

#include "testbenches/ascendc/elements.h"
#include "testbenches/kernels/kernel.h"

namespace atlasim::ascendc {

/// Pages that cost nothing until they are touched, between wide margins that cannot be touched at all.
class Mapping {
 public:
  static constexpr Bytes kMargin = 256 * kMiB;

  explicit Mapping(Bytes bytes);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] char* start() const { return start_; }
  void set_accessible(bool is_accessible) const;

 private:
  Bytes bytes_;
  char* start_;
};

struct Allocation {
  Allocation(std::string called, Bytes size) : name(std::move(called)), bytes(size), mapping(size) {}

  std::string name;
  Bytes bytes;
  Mapping mapping;
  const Tensor* tensor = nullptr;  ///< Null for memory that results do not list.
  std::optional<Address> address;  ///< On the chip.
  bool has_contents = false;       ///< Whether anything was put in it before the launch.
  bool is_sealed = false;
  bool was_read_blank = false;
  bool was_written = false;
  std::vector<bool> stored;  ///< Under `--check-data`, the bytes that went through the memory system.
  Type stored_type = Type::uint8;

  [[nodiscard]] char* start() const { return mapping.start(); }
  /// A chip rounds each allocation up to a whole block.
  [[nodiscard]] Bytes usable_bytes() const { return round_up(bytes, 32); }
  /// For memory whose contents the run does not work out: a raw pointer into it then faults.
  void seal();
  /// Makes results list it as that tensor.
  void list_as(Tensor& listed, Type type);
};

class GlobalMemory {
 public:
  Allocation& allocate(std::string name, Bytes bytes);
  /// The allocation in or near which `pointer` lies, or null.
  [[nodiscard]] Allocation* find(const void* pointer) const;
  [[nodiscard]] std::deque<Allocation>& allocations() { return allocations_; }

  /// Compares what was stored, as the chip's memory holds it, with what the kernel meant to store.
  /// Returns the bytes found equal. Throws `WorkloadFault`.
  Bytes compare_with(Chip& chip) const;

 private:
  std::deque<Allocation> allocations_;
  std::map<std::uintptr_t, Allocation*> by_end_;
};

/// Where an allocation lies on the chip. One that is not a tensor gets its pages on first use.
Address address_on(Chip& chip, Allocation& allocation);

}  // namespace atlasim::ascendc
