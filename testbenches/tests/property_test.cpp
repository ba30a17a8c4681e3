// What holds for every valid platform and workload, tried on seeded random ones.
#include <fmt/format.h>

#include <random>

#include "models/common/numbers.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class RandomCase {
 public:
  explicit RandomCase(Count seed) : random_(seed), is_gpu(seed % 6 == 5) {
    constexpr std::array kKernels{&RandomCase::add,     &RandomCase::stream, &RandomCase::matmul,
                                  &RandomCase::traffic, &RandomCase::walk,   &RandomCase::gpu_work};
    const std::string work = std::invoke(kKernels[seed % 6], this);
    yaml = fmt::format("{}dies: {}\nwarmup_passes: {}\nplatform:\n{}", work, dies, warmup_passes, platform());
  }

 private:
  std::mt19937_64 random_;  // Before all that it initialises.

  Count between(Count least, Count most) { return least + random_() % (most - least + 1); }
  template <class Item>
  Item any(std::initializer_list<Item> items) {
    return items.begin()[random_() % items.size()];
  }
  /// Braces fix the order in which the values are drawn.
  static std::string fill(const char* format, std::initializer_list<std::string> values) {
    std::string text = format;
    for (const std::string& value : values) text.replace(text.find('@'), 1, value);
    return text;
  }
  std::string number(Count least, Count most) { return std::to_string(between(least, most)); }
  std::string one_of(std::initializer_list<Count> values) { return std::to_string(any(values)); }
  std::string cache_mode() { return any({"normal", "normal", "disable", "evict_first"}); }
  std::string yes_or_no() { return any({"true", "false"}); }

 public:
  const bool is_gpu;
  const Count dies = is_gpu ? 1 : any({1, 1, 2});
  const Count warmup_passes = any({0, 0, 1});
  const Count ai_cores = any({1, 3, 4});
  const Count banks = any({2, 6, 12});
  const Count bank_width = any({8, 64, 110});
  const Count link_width = any({4, 2048});
  const Count port_width = any({16, 128});
  const Count die_link_gb_per_s = any({10, 270});
  std::optional<Bytes> read_bytes;  ///< Where the workload's shape fixes them.
  Bytes write_bytes = 0;
  std::string yaml;

 private:
  std::string sms() {
    return fill("  base: h100\n  sm: {count: @, blocks: @, loads: @, stores: @}\n",
                {one_of({2, 5}), one_of({1, 32}), one_of({1, 64}), one_of({1, 64})});
  }

  std::string ai_core_side() {
    using std::to_string;
    return fill(
               "  base: atlas-a3\n  clock: @ MHz\n  die_link.rate: @ GB/s\n  fabric.latency: @ cycles\n  "
               "memory.page_seed: @\n",
               {one_of({700, 1800}), to_string(die_link_gb_per_s), one_of({0, 8}), number(0, 2)}) +
           fill(
               "  core: {count: @, queue_depth: @, mte2.ub: {width: @, requests: @, copies: @}, mte2.l1.requests: @,"
               " mte3.requests: @, fixpipe.requests: @}\n",
               {to_string(ai_cores), one_of({1, 32}), to_string(port_width), one_of({1, 64}), one_of({1, 64}),
                one_of({1, 64}), one_of({1, 64}), one_of({1, 64})});
  }

  std::string platform() {
    using std::to_string;
    const Count line = is_gpu ? 128 : any({128, 512, 1024});
    const Count ways = any({1, 3, 16});
    const Count sector = is_gpu ? 32 : any({64, 128});
    const std::string front = is_gpu ? sms() : ai_core_side();
    return front +
           fill(
               "  l2: {capacity: @, ways: @, banks: @, halves: @, far_copy: @, copies_outlive_home: @, replacement: @,"
               " line_size: @, sector_size: @, fetch_size: @, bank_unit: @, bank_hash: @, bank_width: @, link_width: @,"
               " queue_depth: @, misses: @, far_requests: @, latency: @ cycles, line_hold: @ cycles, link_latency: @ "
               "cycles}\n",
               {to_string(line * ways * (banks + any({6, 11, 300}))),
                to_string(ways),
                to_string(banks),
                one_of({1, 2, 2}),
                any({"always", "evict_first", "never"}),
                yes_or_no(),
                any({"lru", "random"}),
                to_string(line),
                to_string(sector),
                one_of({sector, line}),
                one_of({line, 4096}),
                any({"none", "fold", "mix"}),
                to_string(bank_width),
                to_string(link_width),
                one_of({1, 16}),
                one_of({1, 64}),
                one_of({1, 64}),
                one_of({0, 170}),
                one_of({0, 24}),
                one_of({0, 10})}) +
           fill(
               "  dram: {device: @, stacks: @, scheduler: @, page_policy: @, write_drain: @, write_response: @, "
               "refresh: @,"
               " address_map: @, address_hash: @, queue_entry: @, read_queue: @, write_queue: @, latency: @ ns}\n",
               {any({"hbm2", "hbm2e", "hbm3", "gddr5", "gddr6"}), one_of({1, 3}), any({"frfcfs", "fcfs"}),
                any({"open", "closed", "adaptive"}), any({"watermark", "eager"}), any({"accepted", "written"}),
                any({"all_bank", "per_bank", "none"}), any({"dramsim3", "ramulator", "fine", "chunk512"}),
                any({"none", "fold", "mix"}), any({"request", "burst"}), one_of({1, 16}), one_of({1, 16}),
                one_of({0, 60})});
  }

  /// The keys of a matrix of random type and shape, whose size is left in `write_bytes`.
  std::string matrix() {
    const auto [type, size] = any<std::pair<const char*, Bytes>>({{"int8", 1}, {"fp16", 2}, {"bf16", 2}, {"fp32", 4}});
    const Count rows = between(1, 60);
    const Count columns = between(0, 1) == 0 ? between(1, 900) : 128 * between(1, 8);
    write_bytes = rows * columns * size;
    return fmt::format("dtype: {}\nshape: [{}, {}]\n", type, rows, columns);
  }

  std::string add() {
    const std::string keys = matrix();
    read_bytes = 2 * write_bytes;
    return keys + fill("kernel: add\ncores: @\ntile: @\nbuffers: @\nreload_after: @\ncache: {x: @, y: @, z: @}\n",
                       {number(1, 2 * ai_cores * dies), number(100, 3000), number(1, 3), any({"compute", "store"}),
                        cache_mode(), cache_mode(), cache_mode()});
  }

  std::string stream() {
    const std::string keys = matrix();
    const std::string op = any({"read", "write", "copy"});
    const Count passes = between(1, 3);
    read_bytes = op == "write" ? 0 : write_bytes * passes;
    write_bytes *= op == "read" ? 0 : passes;
    return keys + fill("kernel: stream\nop: @\npasses: @\ncores: @\ntile: [@, @]\ncache: {@: @}\n",
                       {op, std::to_string(passes), number(1, 2 * ai_cores * dies), number(1, 9), number(30, 600),
                        op == "read" ? "x" : "z", cache_mode()});
  }

  std::string matmul() {
    const Count m = between(1, 200);
    const Count n = between(1, 300);
    write_bytes = 4 * m * n;
    return fill(
        "kernel: matmul\nshape: {m: @, n: @, k: @}\ndtype: {a: fp16, b: fp16, c: fp32}\ncores: @\nb_layout: @\n"
        "bias: @\ntemplate: @\ncache: {a: @, c: @}\n",
        {std::to_string(m), std::to_string(n), number(1, 300), number(1, ai_cores * dies), any({"kn", "nk", "zn"}),
         yes_or_no(), any({"norm", "mdl", "manual"}), cache_mode(), cache_mode()});
  }

  std::string walk() {
    const Bytes bytes = 4 * kKiB * between(1, 60);
    const Count passes = between(1, 3);
    read_bytes = bytes * passes;
    return fill("kernel: walk\nbytes: @\npasses: @\nzigzag: @\n",
                {std::to_string(bytes), std::to_string(passes), yes_or_no()});
  }

  std::string gpu_work() {
    if (between(0, 1) == 0) return walk();
    write_bytes = 128 * between(1, 600);
    read_bytes = write_bytes;
    return fill("kernel: copy\nbytes: @\nelement_size: @\nload: cg\n",
                {std::to_string(write_bytes), one_of({1, 4, 16})});
  }

  std::string traffic() {
    const Count pairs = between(1, 300);
    const Bytes bytes = any({1, 64, 200, 2048});
    read_bytes = write_bytes = pairs * bytes;
    return fill(
        "kernel: traffic\nstreams: [read, write]\nrequests: @\nrequest_bytes: @\npattern: @\nstream_spacing: @\n",
        {std::to_string(2 * pairs), std::to_string(bytes), any({"sequential", "random", "row_conflict"}),
         one_of({0, kMiB})});
  }
};

double sum_of(const Json& items, const std::string& key = "") {
  double sum = 0;
  for (const Json& item : items) sum += (key.empty() ? item : item.at(key)).get<double>();
  return sum;
}

void expect_bytes_conserved(const RandomCase& given, const Json& result) {
  const auto of = [&](const std::string& key) { return at(result, key); };
  EXPECT_EQ(of("traffic.read_bytes"), given.read_bytes.value_or(of("traffic.read_bytes")));
  EXPECT_EQ(of("traffic.write_bytes"), given.write_bytes);
  EXPECT_EQ(of("l2.near_hit_bytes") + of("l2.copy_hit_bytes") + of("l2.far_hit_bytes") + of("l2.miss_bytes") +
                of("l2.bypass_bytes"),
            of("traffic.read_bytes"));
  EXPECT_EQ(of("l2.write_bytes"), of("traffic.write_bytes"));
  EXPECT_GE(of("dram.write_bytes"), of("l2.writeback_bytes"));
  EXPECT_GE(of("dram.bus_bytes"), of("dram.read_bytes") + of("dram.write_bytes"));
  EXPECT_LE(of("l2.dirty_bytes_at_end"), 2 * of("l2.capacity_bytes"));
  if (result["tensors"].empty()) return;
  EXPECT_EQ(sum_of(result["tensors"], "dram_read_bytes"), of("dram.read_bytes"));
  EXPECT_EQ(sum_of(result["tensors"], "dram_write_bytes"), of("dram.write_bytes"));
  for (const Json& tensor : result["tensors"]) {
    // All of a cold input comes from DRAM.
    if (given.warmup_passes == 0 && at(tensor, "read_bytes") > 0) {
      EXPECT_GE(at(tensor, "dram_read_bytes"), std::min(at(tensor, "bytes"), at(tensor, "read_bytes")));
    }
  }
}

void expect_nothing_above_peak(const RandomCase& given, const Json& result) {
  const auto of = [&](const std::string& key) { return at(result, key); };
  const double cycles = of("time_us") * of("clock_mhz");
  const auto peak = [&](Count bytes_per_cycle) { return static_cast<double>(bytes_per_cycle) * cycles; };
  EXPECT_LE(of("dram.read_bytes"), of("dram.peak_gb_per_s") * of("time_us") * 1e3);
  EXPECT_LE(of("l2.link_bytes"), peak(2 * given.dies * given.link_width));
  if (!given.is_gpu) {
    EXPECT_LE(of("die_link.bytes"), 2e3 * static_cast<double>(given.die_link_gb_per_s) * of("time_us"));
  }
  // A bank's last request may be answered as its turn starts.
  EXPECT_LE(of("traffic.read_bytes") + of("traffic.write_bytes"),
            peak(given.dies * given.banks * given.bank_width) + 1024 * static_cast<double>(given.dies * given.banks));
  if (result["kernel"] == "add" || result["kernel"] == "stream") {
    EXPECT_LE(of("traffic.read_bytes"), of("cores") * peak(given.port_width));
  }
  for (const Json& shares : {result["utilisation"], result["dram"]["channel_load"], result["dram"]["bus_time"]}) {
    for (const double share : shares) EXPECT_TRUE(share >= 0 && share <= 1) << shares;
  }
}

void expect_times_add_up(const Json& result) {
  EXPECT_NEAR(sum_of(result["dram"]["bus_time"]), 1, 1e-9);
  if (!result.contains("pipes")) return;
  EXPECT_LE(at(result, "core_time_us.max"), at(result, "time_us"));
  for (const auto& [name, pipe] : result["pipes"].items()) {
    EXPECT_NEAR(at(pipe, "busy_us") + at(pipe, "idle_us") + sum_of(pipe["stalls_us"]), at(result, "core_time_us.mean"),
                1e-6)
        << name;
  }
}

Count random_cases() { return full_suite() ? 1000 : 60; }

TEST(Property, EveryRunEndsWithRightDataAndSoundFigures) {
  const Scratch scratch;
  for (Count seed = 0; seed < random_cases(); ++seed) {
    const RandomCase given(seed);
    SCOPED_TRACE(given.yaml);
    Json result = scratch.run(given.yaml, {"--check-data"});
    expect_bytes_conserved(given, result);
    expect_nothing_above_peak(given, result);
    expect_times_add_up(result);
    // The saved configuration repeats the run, and moving real bytes changed no timing.
    result.erase("check");
    EXPECT_EQ(Json::diff(scratch.run("run/config.yaml"), result), Json::array());
  }
}

// CI names its debug build in the variable when it tests the release build.
TEST(Property, DebugAndReleaseBuildsAgree) {
  const char* other = std::getenv("ATLASIM_OTHER_BUILD");
  if (other == nullptr) GTEST_SKIP() << "set ATLASIM_OTHER_BUILD to the full path of another build's atlasim";
  const Scratch scratch;
  for (Count seed = 0; seed < random_cases() / 3; ++seed) {
    const RandomCase given(seed);
    scratch.run(given.yaml);
    ASSERT_EQ(scratch.execute({other, "run", "workload.yaml", "--out", "other"}).status, 0);
    EXPECT_EQ(read_text(scratch / "other/result.json"), read_text(scratch / "run/result.json")) << given.yaml;
  }
}

}  // namespace
}  // namespace atlasim::test
