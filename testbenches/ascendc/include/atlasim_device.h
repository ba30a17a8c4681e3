// All that a compiled kernel knows of the simulator. Both sides include it, so it is plain C++17.
//
// The pipes only keep time. Data moves at once, in program order, which gives a kernel that is free
// of hazards the values that it would see on a chip, through tensors and raw pointers alike.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace atlasim::device {

using Size = std::uint64_t;

// In the order of the simulator's own enumerations.
enum class Unit : std::uint8_t { scalar, mte1, mte2, mte3, vector, cube, fixpipe, all };
enum class Memory : std::uint8_t { ub, l1, l0a, l0b, l0c, bias, none };
enum class Type : std::uint8_t { fp16, bf16, fp32, int8, int16, int32, uint8, uint16, uint32, int64, uint64, boolean };
enum class Combine : std::uint8_t { none, add, max, min };

inline constexpr Size kMemories = 6;
inline constexpr Size kSystemWorkspaceBytes = Size{16} << 20;

/// As a default argument, the line of the caller.
struct At {
  const char* file;
  unsigned line;
  // NOLINTNEXTLINE(google-explicit-constructor): `= {}` must make one.
  At(const char* in = __builtin_FILE(), unsigned on = __builtin_LINE(), int /*unused*/ = 0) : file(in), line(on) {}
};

/// Runs of bytes in a core's buffer, of a tensor that ends at `limit`.
struct Place {
  Memory memory = Memory::none;
  Size offset = 0;
  Size limit = 0;
  Size bytes = 0;
  Size count = 1;
  Size stride = 0;
};

/// Rows of global memory.
struct Rows {
  char* start = nullptr;
  bool skips_l2 = false;
  Size bytes = 0;
  Size count = 1;
  Size pitch = 0;
  Size planes = 1;
  Size plane_pitch = 0;
  bool to_fractal = false;
};

struct Cost {
  double cycles = 1;  ///< For one repeat of 256 B.
  Size latency = 0;   ///< Beyond that of a plain operation.
};

/// Packs the rows of a store.
struct Packer {
  void (*pack)(const void* context, char* rows);
  const void* context;
};

struct Multiply {
  Size m, n, k;
  Type type;
  unsigned unit_flag;
  bool accumulates;
  bool aligns_k;  ///< fp32 rows of A are padded to 16 elements.
};

struct Matrix {
  char* start = nullptr;
  bool skips_l2 = false;
  Type type{};
  Size pitch = 0;  ///< In elements; for a fractal matrix, its rows as stored.
  bool is_transposed = false;
  bool is_fractal = false;
};

/// One call on the Matmul class. Parts of the tiling that are 0 are chosen.
struct MatmulJob {
  Matrix a, b, c, bias;
  Size m = 0, n = 0, k = 0;
  Size single_m = 0, single_n = 0, base_m = 0, base_n = 0, base_k = 0;
  Size step_m = 0, step_n = 0, step_ka = 0, step_kb = 0, depth_a = 0, depth_b = 0, db_l0c = 0;
  bool is_norm = false, is_special = false, is_constant = false, unit_flag = false, staggers_k = false;
  bool walks_n = false;
  unsigned preload = 0;
  Combine combine{};
};

/// The core on which a block runs. Methods that return a bool say whether the caller is to move the data.
class Core {
 public:
  std::int64_t block = 0;
  std::int64_t blocks = 0;
  std::int64_t sub_block = 0;
  std::int64_t vectors_per_block = 1;
  bool is_mix = false;
  char* memory[kMemories] = {};
  char* workspace = nullptr;

  /// What the kernel's own calls set, afresh for each block.
  struct Registers {
    Size mask_low = ~Size{0}, mask_high = ~Size{0};
    bool mask_counts = false;
    Size compared_low = 0, compared_high = 0;
    double accumulator = 0;
    Size extreme_index = 0;
    Combine combine{};
    Size pad_value = 0;
    Size dequant = 0;
    Size ub_top = 0;
    std::uint16_t merged[4] = {};
    void* pipe = nullptr;
  } registers;

  [[noreturn]] virtual void fail(At at, const char* why) = 0;
  /// Checks that a buffer can be filled up to `end`.
  virtual void reserve(At at, Memory where, Size end) = 0;

  virtual bool load(At at, const Place& to, const Rows& from) = 0;
  virtual void store(At at, const Rows& to, const Place& from, Type type, unsigned unit_flag, Packer packer) = 0;
  virtual bool move(At at, const char* name, const Place& to, const Place& from) = 0;
  virtual bool vector(At at, const char* name, const Place& to, std::initializer_list<Place> from, Size elements,
                      Size element_bytes, Cost cost) = 0;
  /// `bias` has no bytes if there is none.
  virtual void multiply(At at, const Place& c, const Place& a, const Place& b, const Place& bias, Multiply shape) = 0;
  /// The scalar unit's own accesses. The caller makes a local one, and a global read.
  virtual void touch(At at, const Place& place, bool is_write) = 0;
  virtual void read(At at, const char* address, Size bytes) = 0;
  virtual void write(At at, char* address, const void* value, Size bytes) = 0;

  virtual void set_flag(At at, Unit from, Unit to, int id) = 0;
  virtual void wait_flag(At at, Unit from, Unit to, int id) = 0;
  virtual int take_id(At at, Unit from, Unit to) = 0;
  virtual void release_id(Unit from, Unit to, int id) = 0;
  /// A flag on an id of its own, for queues. Those that are never collected are collected as the block ends.
  virtual int post(At at, Unit from, Unit to) = 0;
  virtual void collect(At at, Unit from, Unit to, int id) = 0;
  virtual void collect_all(At at) = 0;
  virtual void barrier(At at, Unit unit) = 0;
  virtual void sync_all(At at, bool vectors_only) = 0;
  virtual void signal(At at, unsigned mode, Unit unit, unsigned id) = 0;
  virtual void await(At at, unsigned id) = 0;
  /// A semaphore between any two cores: `sender` names the core that raises it.
  virtual void semaphore(At at, unsigned sender, unsigned id, bool raises) = 0;
  virtual std::int64_t cycle(At at) = 0;

  virtual void start_matmul(At at, const MatmulJob& job) = 0;
  /// On a vector core, hands the job to the block's cube core, which is in `serve_matmuls`.
  virtual void matmul(At at, const MatmulJob& job) = 0;
  virtual void serve_matmuls(At at) = 0;
  /// Global memory of this core's own, through which matrices pass between it and the cube.
  virtual char* staging(At at, unsigned slot, Size bytes) = 0;

 protected:
  ~Core() = default;
};

/// A kernel and its arguments. `call` gets `kernel` as compiled for the core on which it is to run.
struct Launch {
  const char* name;
  void* kernel;
  void (*call)(void* kernel, const void* arguments);
  const void* arguments;
};

/// What a workload gives for a parameter, and what the parameter is.
struct Argument {
  char* pointer = nullptr;
  std::int64_t integer = 0;
  double real = 0;
};
struct Signature {
  enum class Kind : std::uint8_t { pointer, integer, natural, real, structure, end };
  Kind kind;
  Size bytes;  ///< Of the parameter, or of the tiling that it points to.
};

/// The chip, as host code sees it.
class Host {
 public:
  Core* running = nullptr;  ///< Null outside a kernel's own code.
  Size cube_cores = 0;
  Size vector_cores = 0;
  Size l2_bytes = 0;

  [[noreturn]] virtual void fail(At at, const char* why) = 0;
  virtual Size size_of(Memory memory) = 0;
  virtual char* allocate(Size bytes) = 0;
  virtual void choose_tiling(MatmulJob& job, Size cores) = 0;
  /// `pointers` has an item for each argument, null for those that are not pointers.
  virtual void launch(const Launch& launch, Size blocks, std::initializer_list<const void*> pointers) = 0;

 protected:
  ~Host() = default;
};

}  // namespace atlasim::device
