// What the scalar unit of an AI Core issues.
#pragma once

#include <boost/container/static_vector.hpp>
#include <span>

#include "models/common/rendezvous.h"
#include "models/mte/copy_engine.h"

namespace atlasim {

enum class CoreKind : std::uint8_t { vector, cube };
inline constexpr std::array<std::string_view, 2> kCoreKindNames{"vector", "cube"};

enum class Pipe : std::uint8_t { scalar, mte1, mte2, mte3, vector, cube, fixpipe };
inline constexpr std::size_t kPipes = 7;
inline constexpr std::array<std::string_view, kPipes> kPipeNames{"scalar", "mte1", "mte2",   "mte3",
                                                                 "vector", "cube", "fixpipe"};
inline constexpr std::array<Pipe, kPipes> kAllPipes{Pipe::scalar, Pipe::mte1, Pipe::mte2,   Pipe::mte3,
                                                    Pipe::vector, Pipe::cube, Pipe::fixpipe};

enum class Buffer : std::uint8_t { ub, l1, l0a, l0b, l0c, bias };
inline constexpr std::size_t kBuffers = 6;
inline constexpr std::array<std::string_view, kBuffers> kBufferNames{"UB", "L1", "L0A", "L0B", "L0C", "bias"};

/// The cube works on fractals, of this many rows of this many bytes. A fractal matrix is strips of that width.
inline constexpr Count kFractalRows = 16;
inline constexpr Bytes kStripBytes = 32;

/// Flags for each ordered pair of pipes.
inline constexpr Count kFlagIds = 8;

constexpr std::size_t index(Pipe pipe) { return static_cast<std::size_t>(pipe); }
constexpr std::size_t index(Buffer buffer) { return static_cast<std::size_t>(buffer); }
constexpr std::string_view name_of(CoreKind kind) { return kCoreKindNames[static_cast<std::size_t>(kind)]; }
constexpr std::string_view name_of(Pipe pipe) { return kPipeNames[index(pipe)]; }
constexpr std::string_view name_of(Buffer buffer) { return kBufferNames[index(buffer)]; }

constexpr bool has_pipe(CoreKind kind, Pipe pipe) {
  const bool is_cube_only = pipe == Pipe::mte1 || pipe == Pipe::cube || pipe == Pipe::fixpipe;
  return kind == CoreKind::cube ? pipe != Pipe::vector : !is_cube_only;
}

/// Bytes of a core's buffer: `count` runs of `bytes`, `stride` apart.
struct Region {
  Buffer buffer{};
  Bytes offset = 0;
  Bytes bytes = 0;
  Count count = 1;
  Bytes stride = 0;

  [[nodiscard]] Bytes end() const { return bytes == 0 || count == 0 ? offset : offset + (count - 1) * stride + bytes; }
};

/// A line of a kernel's source. The text must outlive the run.
struct SourceLine {
  const char* file = "";
  unsigned line = 0;
};

/// How the cube and Fixpipe hand over L0C without flags, in pieces of `kUnitFlagBytes`.
inline constexpr Bytes kUnitFlagBytes = 512;
enum class UnitFlag : std::uint8_t {
  off,
  keep,      ///< A multiply that waits until the last store has read its place.
  hand_over  ///< The last multiply of a block, and the store that trails it.
};

struct Instruction : Copy {
  enum class Op : std::uint8_t { compute, copy, set_flag, wait_flag, barrier, signal, await };

  Op op{};
  Pipe pipe{};
  const char* name = "";
  SourceLine where;
  Cycle issue_cycles = 0;  ///< Scalar time before it joins its queue.

  Cycle cycles = 0;   ///< compute: until the pipe can start the next.
  Cycle latency = 0;  ///< compute: from then until the result is there.
  UnitFlag unit_flag{};
  Pipe peer{};   ///< Flags: the pipe at the other end.
  Count id = 0;  ///< Flags: which. signal and await: this core's place in `rendezvous`.
  Rendezvous* rendezvous = nullptr;

  // The pipe's own notes.
  Cycle started = 0;
  bool is_done = false;

  boost::container::static_vector<Region, 4> reads;
  boost::container::static_vector<Region, 2> writes;
  /// What happens to the data; called only if the run carries data. A load's runs when its rows have
  /// arrived, packed, in the argument. A store's fills the argument as it starts. A compute's runs
  /// as it starts. With none, a copy moves the packed rows to or from the runs of its region.
  std::function<void(std::span<std::byte>)> effect;
  std::vector<std::byte> staging;  ///< The packed rows of a copy that is under way.
};

/// What a core has done, for reports.
struct WorkCounters {
  std::array<Count, kPipes> instructions{};  ///< Copies and computations; not flags.
  std::array<Bytes, kBuffers> buffer_read_bytes{};
  std::array<Bytes, kBuffers> buffer_write_bytes{};
  Count cube_operations = 0;  ///< A multiply-add counts two.
  Count vector_operations = 0;
};

}  // namespace atlasim
