// Keys and checks that several kernels share.
#pragma once

#include "testbenches/kernels/kernel.h"

namespace atlasim {

inline constexpr Count kMaxExtent = Count{1} << 36;
inline constexpr Bytes kBufferAlignment = 32;

/// The elements of a matrix. A shape of one number is one row, and more than two fold into the rows.
struct Extent {
  Count rows = 1;
  Count columns = 1;
  [[nodiscard]] Count elements() const { return rows * columns; }
};

void declare_cores(Schema& schema, Count& cores);
void declare_shape(Schema& schema, std::vector<Count>& shape, DataType& type);
/// Refuses more elements than any memory holds, so that no product of the extent overflows.
Extent resolve_extent(const Schema& schema, const std::string& key, const std::vector<Count>& shape);
/// Refuses a platform without such cores and too many cores; 0 becomes all of them. SMs stand in for vector cores.
void resolve_cores(const Schema& schema, const PlatformConfig& platform, Count dies, CoreKind kind, Count& cores);
/// Why `need` bytes do not fit the buffer, if they do not; `what` says how they add up.
std::optional<std::string> overflow_of(const CoreConfig& core, Buffer buffer, Bytes need, const std::string& what);
/// Refuses `key` for that reason.
void require_fit(const Schema& schema, const std::string& key, const CoreConfig& core, Buffer buffer, Bytes need,
                 const std::string& what);

/// A core's elements: whole rows or, with fewer rows than cores, a 512 B-aligned range.
Span contiguous_share(Extent extent, DataType type, Count cores, Count core);

/// Makes faults in the instructions that follow name the workload's `kernel:` line.
void blame_workload(Program& program, const Kernel& kernel);

}  // namespace atlasim
