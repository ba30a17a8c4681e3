// A kernel's calls, turned into a core's instructions.
#pragma once

#include "testbenches/ascendc/crash_guard.h"
#include "testbenches/ascendc/grid.h"
#include "testbenches/ascendc/library.h"

namespace atlasim::ascendc {

class DeviceCore final : public device::Core {
 public:
  using At = device::At;
  using Place = device::Place;
  using Rows = device::Rows;
  using Size = device::Size;
  using Unit = device::Unit;

  /// `number` counts the launch's cores of the program's kind.
  DeviceCore(Grid& grid, Program& program, const Library& library, Count number);

  /// Runs this core's blocks, one after another.
  void run(const device::Launch& launch);

  [[noreturn]] void fail(At at, const char* why) override;
  void reserve(At at, device::Memory where, Size end) override;
  bool load(At at, const Place& to, const Rows& from) override;
  void store(At at, const Rows& to, const Place& from, Type type, unsigned unit_flag, device::Packer packer) override;
  bool move(At at, const char* name, const Place& to, const Place& from) override;
  bool vector(At at, const char* name, const Place& to, std::initializer_list<Place> from, Size elements,
              Size element_bytes, device::Cost cost) override;
  void multiply(At at, const Place& c, const Place& a, const Place& b, const Place& bias,
                device::Multiply shape) override;
  void touch(At at, const Place& place, bool is_write) override;
  void read(At at, const char* address, Size bytes) override;
  void write(At at, char* address, const void* value, Size bytes) override;

  void set_flag(At at, Unit from, Unit to, int id) override;
  void wait_flag(At at, Unit from, Unit to, int id) override;
  int take_id(At at, Unit from, Unit to) override;
  void release_id(Unit from, Unit to, int id) override;
  int post(At at, Unit from, Unit to) override;
  void collect(At at, Unit from, Unit to, int id) override;
  void collect_all(At at) override;
  void barrier(At at, Unit unit) override;
  void sync_all(At at, bool vectors_only) override;
  void signal(At at, unsigned mode, Unit unit, unsigned id) override;
  void await(At at, unsigned id) override;
  void semaphore(At at, unsigned sender, unsigned id, bool raises) override;
  std::int64_t cycle(At at) override;

  void start_matmul(At at, const device::MatmulJob& job) override;
  void matmul(At at, const device::MatmulJob& job) override;
  void serve_matmuls(At at) override;
  char* staging(At at, unsigned slot, Size bytes) override;

 private:
  /// Lasts for one call from the kernel. Other cores run meanwhile, so it ends by putting back what they share.
  class Call {
   public:
    Call(DeviceCore& core, At at);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { core_.enter(); }

   private:
    DeviceCore& core_;
  };
  struct Ids {
    std::uint8_t taken = 0;   ///< A bit for each flag that is held.
    std::uint8_t posted = 0;  ///< Those of them that queues have set.
    std::uint8_t set = 0;     ///< Those that the kernel has set itself.
  };

  void enter();
  [[noreturn]] void fault(const std::string& what) const;
  [[noreturn]] void report(const Crash& crash) const;
  [[nodiscard]] bool is_cube() const { return program_.kind() == CoreKind::cube; }
  /// A kernel for both kinds of core passes over the other kind's instructions.
  [[nodiscard]] bool skips(const Place& place) const {
    return is_mix && (place.memory == device::Memory::ub) == is_cube();
  }
  [[nodiscard]] bool skips(Unit from, Unit to) const;
  Region region(const char* name, const Place& place, Pipe pipe);
  Allocation& allocation_of(const Rows& rows) const;
  Transfer transfer(const Rows& rows, bool is_write);
  void put(const Rows& to, const char* packed, Type type, device::Combine combine);
  Ids& ids(Unit from, Unit to) { return ids_[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)]; }
  Count free_id(Pipe from, Pipe to);
  void order(Pipe from, Pipe to);
  void drain_flags();
  void access_through_cache(const char* address);
  void run_matmul(const device::MatmulJob& job);
  void ask_cube(const std::optional<device::MatmulJob>& job);

  Grid& grid_;
  Program& program_;
  Count number_;
  Count group_;
  std::int64_t* block_variable_;
  CrashGuard guard_;
  std::deque<Mapping> buffers_;
  std::vector<char> packed_;
  std::array<std::array<Ids, kPipes>, kPipes> ids_{};
  /// The part of UB or L1 that each pipe has used since the scalar unit last waited for it.
  std::array<Span, kPipes> unsynchronised_{};
  std::map<unsigned, std::deque<std::pair<Rendezvous*, Count>>> own_signals_;
  std::vector<std::uintptr_t> cached_lines_;
  const char* polled_ = nullptr;
  Count polls_ = 0;
  std::array<Allocation*, 4> staging_{};
  bool has_matmul_client_ = false;
};

}  // namespace atlasim::ascendc
