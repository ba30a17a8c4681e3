// Random reads, writes and atomics from both halves, through tiny caches, against a flat memory.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <list>

#include "models/l2/replacement.h"
#include "platforms/chip.h"
#include "platforms/platform.h"
#include "platforms/yaml.h"
#include "testbenches/tests/draws.h"
#include "testbenches/tests/protocol_monitor.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// An access waits for those of other ports that it overlaps, unless they commute, so every read has one right
/// answer. All else races: other bytes of the same sector, and a port's own accesses to the same bytes.
class RandomAccesses : public sc_core::sc_module {
 public:
  RandomAccesses(const sc_core::sc_module_name& name, Chip& chip, std::vector<CacheMode> modes, Count seed)
      : sc_module(name), chip_(chip), modes_(std::move(modes)), draw_(seed), flat_(3 * chip.config.l2.capacity) {
    base_ = chip.context.pages.allocate(flat_.size(), Placement::die0).value();
    for (Count i = 0; i < 4 * chip.dies.size(); ++i) {
      const auto on_response = [this](Transaction& transaction, Cycle at) {
        chip_.context.wheel.schedule<&RandomAccesses::finish>(this, transaction, at);
      };
      Requester& port = ports_.emplace_back(sc_core::sc_gen_unique_name("port"), chip.context.wheel, on_response);
      chip.dies[i / 4].attach(port, i % chip.config.l2.halves);
    }
  }

  /// What went wrong, or nothing.
  std::string run(Count accesses) {
    remaining_ = accesses;
    chip_.context.wheel.schedule<&RandomAccesses::try_one>(this, 0);
    chip_.run();
    std::vector<std::byte> final_bytes(flat_.size());
    chip_.read(base_, final_bytes);
    if (error_.empty() && final_bytes != flat_) return "wrong bytes at the end";
    return error_;
  }

 private:
  enum class Kind : std::uint8_t { read, write, atomic };
  struct Access {
    Count port;
    Kind kind;
    Span bytes;
    std::vector<std::byte> expected{};
  };
  static constexpr std::size_t kMostOpen = 24;

  Access draw_access() {
    const Bytes line = chip_.config.l2.line_size;
    const Kind kind =
        std::array{Kind::read, Kind::read, Kind::read, Kind::write, Kind::write, Kind::atomic}.at(draw_.below(6));
    const Bytes grain =
        kind == Kind::atomic ? 4 : std::array{Bytes{1}, chip_.config.l2.sector_size, line}.at(draw_.below(3));
    // Half of the accesses crowd on to a few lines.
    const Address start = draw_.below(draw_.below(2) == 0 ? 6 : flat_.size() / line) * line;
    const Count first = draw_.below(line / grain);
    const Count end = first + 1 + draw_.below(std::min<Count>(line / grain - first, 40));
    return {draw_.below(ports_.size()), kind, {start + first * grain, start + end * grain}};
  }

  void try_one() {
    const Access access = draw_access();
    const auto is_in_the_way = [&](const Access& other) {
      const bool commutes = access.kind == other.kind && access.kind != Kind::write;
      return other.port != access.port && !commutes && other.bytes.begin < access.bytes.end &&
             access.bytes.begin < other.bytes.end;
    };
    if (open_.size() < kMostOpen && std::ranges::none_of(open_, is_in_the_way)) send(open_.emplace_back(access));
    if (remaining_ == 0 || chip_.context.wheel.now() > last_answer_ + 1'000'000) return;
    const Cycle pause = open_.size() == kMostOpen ? 100 : draw_.below(4) == 0 ? draw_.below(200) : draw_.below(2);
    chip_.context.wheel.schedule<&RandomAccesses::try_one>(this, chip_.context.wheel.now() + pause);
  }

  void send(Access& access) {
    --remaining_;
    const Attributes attributes{
        .cache = modes_[draw_.below(modes_.size())],
        .atomic = access.kind == Kind::atomic ? Atomic::add : Atomic::none,
        .atomic_type = DataType::int32,
        .prefetch_bytes = static_cast<std::uint16_t>(draw_.below(4) == 0 ? 64 << draw_.below(3) : 0)};
    Transaction& transaction = chip_.context.transactions.make(
        access.kind == Kind::read ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND,
        chip_.context.pages.translate(base_ + access.bytes.begin), access.bytes.size(), attributes);
    transaction.cookie = &access;
    transaction.storage().resize(access.bytes.size());
    std::ranges::generate(transaction.storage(), [this] { return static_cast<std::byte>(draw_.below(256)); });
    transaction.set_data(transaction.storage().data());
    const std::span flat = std::span(flat_).subspan(access.bytes.begin, access.bytes.size());
    if (access.kind == Kind::read) access.expected.assign(flat.begin(), flat.end());
    if (access.kind == Kind::write) std::ranges::copy(transaction.storage(), flat.begin());
    if (access.kind == Kind::atomic) {
      combine(Atomic::add, DataType::int32, flat.data(), transaction.data(), flat.size());
    }
    ports_[access.port].send(transaction, chip_.context.wheel.now());
  }

  void finish(Transaction& transaction) {
    const auto& access = *static_cast<const Access*>(transaction.cookie);
    last_answer_ = chip_.context.wheel.now();
    if (access.kind == Kind::read && access.expected != transaction.storage() && error_.empty()) {
      error_ = fmt::format("wrong bytes in port {}'s read of [{:#x}, {:#x}) at cycle {}", access.port,
                           access.bytes.begin, access.bytes.end, last_answer_);
    }
    open_.remove_if([&](const Access& other) { return &other == &access; });
    transaction.release();
  }

  Chip& chip_;
  std::vector<CacheMode> modes_;
  Draws draw_;
  std::vector<std::byte> flat_;
  Address base_ = 0;
  std::deque<Requester> ports_;
  std::list<Access> open_;
  Count remaining_ = 0;
  Cycle last_answer_ = 0;
  std::string error_;
};

/// Takes the banks' invalidations and does nothing with them.
class InvalidationSink : public sc_core::sc_module, tlm::tlm_fw_transport_if<> {
 public:
  InvalidationSink(const sc_core::sc_module_name& name, InitiatorSocket& initiator) : sc_module(name) {
    socket_.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
    initiator.bind(socket_);
  }

 private:
  using Payload = tlm::tlm_generic_payload;
  tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {}
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }

  TargetSocket socket_{"socket"};
};

struct CoherenceCase {
  std::string replacement;
  std::string far_copy;
  Count mode_mask = 1;  ///< A bit for each `CacheMode` in use.
  Count seed = 0;
  Count length = full_suite() ? 20'000 : 1'500;

  /// The seed also picks the geometry, down to one way and queues of one.
  [[nodiscard]] std::pair<std::string, std::string> platform() const {
    Draws draw(~seed);
    const bool is_gpu = draw.one_of<Count>({0, 1}) == 1;
    const Bytes line = is_gpu ? 128 : 512;
    const std::string preset = is_gpu ? "h100" : draw.one_of<Count>({0, 1}) == 1 ? "atlas-a2" : "atlas-a3";
    const std::array values{
        line * draw.one_of<Count>({16, 24, 37}), draw.one_of<Count>({1, 2, 3, 4}),  draw.one_of<Count>({2, 4}),
        draw.one_of<Count>({32, 64, line}),      line * draw.one_of<Count>({1, 2}), draw.one_of<Count>({1, 2, 16}),
        draw.one_of<Count>({1, 2, 16}),          draw.one_of<Count>({1, 2, 16}),    draw.one_of<Count>({1, 8})};
    return {
        preset,
        fmt::format("{{l2: {{capacity: {0}, ways: {1}, banks: {2}, fetch_size: {3}, home_unit: {4}, bank_unit: {4}, "
                    "queue_depth: {5}, misses: {6}, far_requests: {7}, copies_outlive_home: {9}, replacement: {10}, "
                    "far_copy: {11}}}, dram: {{stacks: 1, channels: 1, read_queue: {8}, write_queue: {8}}}}}",
                    values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7], values[8],
                    draw.one_of<Count>({0, 1}) == 1, replacement, far_copy)};
  }

  [[nodiscard]] std::string run(const Binder& bind) const {
    const auto [preset, text] = platform();
    const YamlFile file = YamlFile::parse(text, "case");
    const Platform tiny(preset, {file.flatten(file.root)});
    Chip chip("chip", tiny.config(), {.carries_data = true, .has_cores = false, .bind = bind});
    std::vector<CacheMode> modes;
    for (Count mode = 0; mode < kCacheModeNames.size(); ++mode) {
      if ((mode_mask >> mode & 1) != 0) modes.push_back(static_cast<CacheMode>(mode));
    }
    RandomAccesses accesses("accesses", chip, modes, seed);
    return accesses.run(length);
  }
};

TEST(Coherence, HoldsUnderEveryPolicyAndMixOfCacheModes) {
  Count seed = 0;
  for (const std::string_view replacement : ReplacementPolicies::names()) {
    for (const char* far_copy : {"always", "evict_first", "never"}) {
      for (Count mode_mask = 1; mode_mask <= low_bits(kCacheModeNames.size()); ++mode_mask) {
        const CoherenceCase test{std::string(replacement), far_copy, mode_mask, ++seed};
        const std::string error = in_child([&] {
          ProtocolMonitors monitors;
          const std::string wrong_data = test.run(monitors.binder());
          return wrong_data + monitors.report.first_violation;
        });
        ASSERT_EQ(error, "") << fmt::format("seed {}, modes {:03b}, {} with {}", seed, mode_mask, test.platform().first,
                                            test.platform().second);
      }
    }
  }
}

TEST(Coherence, CheckFailsWhenCopiesAreNotInvalidated) {
  // In caches this small a stale copy is mostly evicted before it is read, so it takes a long run to meet one.
  for (Count seed = 1; seed <= 6; ++seed) {
    const std::string error = in_child([seed] {
      std::deque<InvalidationSink> sinks;
      return CoherenceCase{"lru", "always", 1, seed, 20'000}.run([&](InitiatorSocket& initiator, TargetSocket& target) {
        if (std::string_view(initiator.basename()) != "invalidate") return bind_directly(initiator, target);
        sinks.emplace_back(sc_core::sc_gen_unique_name("sink"), initiator);
      });
    });
    EXPECT_THAT(error, testing::StartsWith("wrong bytes in port")) << "seed " << seed;
  }
}

}  // namespace
}  // namespace atlasim::test
