// A kernel's calls, turned into a core's instructions.
#pragma once

#include <set>

#include "testbenches/ascendc/crash_guard.h"
#include "testbenches/ascendc/global_memory.h"
#include "testbenches/ascendc/library.h"
#include "testbenches/kernels/matmul_plan.h"

namespace atlasim::ascendc {

/// What the cores of one launch share.
struct Grid {
  Grid(Chip& on, GlobalMemory& in, device::Host& by) : chip(on), memory(in), host(by) {}

  Chip& chip;
  GlobalMemory& memory;
  device::Host& host;
  char* workspace = nullptr;
  bool has_data = false;
  Count blocks = 0;
  Count groups = 0;   ///< The blocks that run at once.
  Count cubes = 0;    ///< In a group.
  Count vectors = 0;  ///< Likewise.
  std::optional<SourceLine> first_value_read;

  /// A vector core's call on the Matmul class; with no job, its notice that it has ended.
  struct Request {
    Count from = 0;
    std::optional<device::MatmulJob> job;
    SourceLine where;
  };
  std::map<Count, std::deque<Request>> requests;  ///< For each group.

  enum class Meeting : std::uint8_t {
    all,
    of_kind,
    flag_of_kind,
    flag_of_vectors,
    flag_to_cube,
    flag_to_vectors,
    semaphore,
    request,
    reply
  };
  std::map<std::tuple<Meeting, Count, Count>, Rendezvous> meetings;
  Rendezvous& meeting(Meeting purpose, Count scope, Count id, Count senders, Count receivers) {
    return meetings.try_emplace({purpose, scope, id}, senders, receivers).first->second;
  }
};

/// The plan for a job, with the parts of its tiling that are 0 still to be chosen.
MatmulPlan plan_of(const device::MatmulJob& job);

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
  std::array<Span, kPipes>
      unsynchronised_{};  ///< The part of UB or L1 that a pipe has used since the scalar unit last waited for it.
  std::map<unsigned, std::deque<std::pair<Rendezvous*, Count>>> own_signals_;
  std::vector<std::uintptr_t> cached_lines_;
  const char* polled_ = nullptr;
  Count polls_ = 0;
  std::array<Allocation*, 4> staging_{};
  bool has_matmul_client_ = false;
};

}  // namespace atlasim::ascendc
