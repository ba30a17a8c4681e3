// A pointer chase: one thread visits scattered nodes, lap after lap, and times each access.
#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "testbenches/kernels/gpu/gpu_kernel.h"

namespace atlasim {
namespace {

struct ChaseOp {
  std::string_view name;
  WarpOp::Kind kind;
  Bytes bytes;
  LoadPath path = LoadPath::cg;
  std::uint16_t prefetch = 0;
  Atomic atomic = Atomic::none;
};

constexpr auto kChaseOps = std::to_array<ChaseOp>({
    {"ca", WarpOp::Kind::load, 8, LoadPath::ca},
    {"cg", WarpOp::Kind::load, 8},
    {"cg128", WarpOp::Kind::load, 8, LoadPath::cg, 128},
    {"cg256", WarpOp::Kind::load, 8, LoadPath::cg, 256},
    {"st8", WarpOp::Kind::store, 8},
    {"st32", WarpOp::Kind::store, 32},
    {"atom", WarpOp::Kind::store, kWordBytes, LoadPath::cg, 0, Atomic::add},
});
constexpr std::array<std::string_view, 3> kChaseSms{"A", "B", "C"};
constexpr Bytes kChaseSector = 32;
constexpr Bytes kChaseNode = 256;

class Chase final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& /*setting*/) override {
    schema.texts("laps", scripts_, "Who goes round and how, in order. A and C are SMs of one half, B of the other")
        .allowed = "a list of SM.OP or SM.OP+SECTOR; SM is A, B or C; OP is ca, cg, cg128, cg256, st8, st32 or atom";
    schema.count("nodes", nodes_, {1, 1 << 24}, "Nodes of the chain");
    schema.size("stride", stride_, {kChaseNode, 16 * kMiB}, "From one node to the next, a multiple of 256 B");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    require_gpu(schema, platform);
    if (stride_ % kChaseNode != 0) schema.refuse("stride", "must be a multiple of {} B", kChaseNode);
    if (scripts_.empty()) schema.refuse("laps", "needs at least one lap");
    for (const std::string& script : scripts_) {
      try {
        laps_.push_back(parse(script));
      } catch (const InputError& error) {
        schema.refuse("laps", "in '{}': {}", script, error.what());
      }
      sms_ = std::max(sms_, laps_.back().sm + 1);
    }
    if (sms_ > platform.gpu.sms) schema.refuse("laps", "needs {} SMs; the platform has {}", sms_, platform.gpu.sms);
    chain_.bytes = nodes_ * stride_;
  }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    for (Lap& lap : laps_) lap.latency = {};
    chip.gpu->launch({sms_, 1, [this, &chip](Count sm, Count /*warp*/) { return run(chip, sm); }});
  }

  void finish(Chip& /*chip*/, nlohmann::ordered_json& result, const std::filesystem::path& /*folder*/) override {
    for (std::size_t i = 0; i < laps_.size(); ++i) {
      if (laps_[i].is_timed()) laps_[i].latency.report(result["latency"][fmt::format("lap{}", i)]);
    }
  }

 private:
  struct Lap {
    Count sm = 0;
    ChaseOp op;
    Count sector = 0;
    LatencyByHome latency{};

    /// Nothing waits for a plain store.
    [[nodiscard]] bool is_timed() const { return op.kind == WarpOp::Kind::load || op.atomic != Atomic::none; }
  };

  static Lap parse(const std::string& script) {
    std::vector<std::string> words;
    boost::split(words, script, boost::is_any_of(".+"));
    if (words.size() < 2 || words.size() > 3) throw InputError("a lap is SM.OP or SM.OP+SECTOR, such as A.cg");
    std::array<std::string_view, kChaseOps.size()> names;
    std::ranges::transform(kChaseOps, names.begin(), &ChaseOp::name);
    const Count sector = words.size() == 3 ? parse_whole(words[2], Dimension::number) : 0;
    if (sector >= kChaseNode / kChaseSector) throw InputError("a node has sectors 0 to 7");
    return {Schema::index_in(kChaseSms, words[0]), kChaseOps[Schema::index_in(names, words[1])], sector};
  }

  WarpProgram run(Chip& chip, Count sm) {
    for (Lap& lap : laps_) {
      Transfer access = chain_.rows(lap.sector * kChaseSector, 1, lap.op.bytes, 0);
      access.attributes.prefetch_bytes = lap.op.prefetch;
      access.attributes.atomic = lap.op.atomic;
      for (Count node = 0; lap.sm == sm && node < nodes_; ++node, access.address += stride_) {
        const Cycle start = chip.context.wheel.now();
        co_yield WarpOp{lap.op.kind, lap.op.path, access};
        co_yield WarpOp::wait();
        lap.latency.add(chip, sm, access.address, chip.context.wheel.now() - start);
      }
      co_yield WarpOp::barrier();
    }
  }

  Tensor& chain_ = add_tensor("chain");
  std::vector<std::string> scripts_{"A.cg", "A.cg"};
  Count nodes_ = 128;
  Bytes stride_ = 4352;  // Not a power of two, so that nodes spread over halves, sets and channels.
  std::vector<Lap> laps_;
  Count sms_ = 0;
};

const Kernels::Registration<Chase> kChase("chase");

}  // namespace
}  // namespace atlasim
