// No workload key is dead: each, when changed, changes what comes of a small run.
#include <boost/algorithm/string/join.hpp>
#include <set>

#include "platforms/yaml.h"
#include "testbenches/input/experiment.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// A workload, and assignments of which each should change its outcome.
struct KeyProbe {
  std::string kernel;
  std::string workload;
  Arguments changes;
  bool is_slow = false;  ///< Each change compiles the source again.
};

const std::string kTwoSmallDies =
    "platform: {base: atlas-a3, core.count: 2, l2: {capacity: 192 KiB, banks: 4, ways: 4}, dram.stacks: 1}, ";
const std::string kFourSms = "platform: {base: h100, sm.count: 4, l2: {capacity: 256 KiB, banks: 4}, dram.stacks: 1}, ";
const std::string kTiledMatmul = kTwoSmallDies +
                                 "shape: {m: 192, n: 192, k: 256}, dtype.a: fp16, order: m, tiling: {singleCoreM: 64, "
                                 "singleCoreN: 64, baseM: 32, baseN: 32, baseK: 64, dbL0C: 1, ";
const std::string kOwnSource = kTwoSmallDies + "source: k.asc, blocks: 8, hazards: false, include_paths: [a], ";

std::string own_kernel(const std::string& tensor, const std::string& tiling = "type: Narrow") {
  return kOwnSource +
         fmt::format("entry: k, arguments: [{{tensor: x, dtype: fp32, {}}}, 1, {{tiling: {{copies: 1}}, {}}}]", tensor,
                     tiling);
}

/// Each input of `k` adds to the count of its copies, between which it sets no flag.
constexpr const char* kCopyingSource = R"(
  #include "kernel_operator.h"
  #include "copies.h"
  #ifndef MORE
  #define MORE 0
  #endif
  struct Narrow { uint32_t copies; };
  struct Wide { uint32_t copies, unused; };
  __global__ void k(GM_ADDR memory, int copies, GM_ADDR tiling) {
    GET_TILING_DATA(fields, tiling);
    copies += fields.copies + sizeof(fields) + sizeof(DTYPE_X) + kCopies + MORE + TILING_KEY_IS(1);
    copies += *(__gm__ float*)memory;
    AscendC::GlobalTensor<float> x;
    x.SetGlobalBuffer((__gm__ float*)memory);
    auto local = AscendC::LocalMemAllocator<>().Alloc<float, 8>();
    while (copies-- > 0) AscendC::DataCopy(local, x, 8), AscendC::DataCopy(x, local, 8);
  }
  __global__ void idle(GM_ADDR, int, GM_ADDR) {}
  __global__ void plain(int barriers) { while (barriers-- > 0) AscendC::PipeBarrier<PIPE_ALL>(); })";

/// Where the probes run.
struct ProbeFolder : Scratch {
  ProbeFolder() {
    write("one.trace", "0x0 READ 0\n");
    write("two.trace", "0x0 READ 0\n0x40 READ 0\n");
    write("far.trace", "0x400000000 READ 0\n");
    write("k.asc", kCopyingSource);
    write("more.asc", std::string("#define MORE 1") + kCopyingSource);
    write("main.asc", "__global__ void k() {}\nint main(int words, char**) { k<<<words, nullptr, nullptr>>>(); }");
    write("a/copies.h", "constexpr int kCopies = 0;");
    write("b/copies.h", "constexpr int kCopies = 1;");
    write("more.h", "#define MORE 1");
    write("extra.h", "using Expected = Extra;");
    for (const float value : {1.0F, 1.25F, 4.0F}) {
      const std::vector elements(8, value);
      write(fmt::format("{}.bin", value), {reinterpret_cast<const char*>(elements.data()), 8 * sizeof(float)});
    }
  }

  std::string write_probe(const KeyProbe& probe) const {  // NOLINT(modernize-use-nodiscard)
    return write("probe.yaml", fmt::format("{{kernel: {}, {}}}", probe.kernel, probe.workload));
  }
};

const std::vector<KeyProbe> kKeyProbes{
    {"add",
     kTwoSmallDies + "dtype: fp32, shape: [64, 1024], tile: 1024",
     {"dtype=fp16", "shape=[32, 1024]", "x_columns=256", "cores=1", "tile=512", "buffers=1", "reload_after=store",
      "adds_per_tile=4", "stagger_buffers=true", "atomic=true", "dies=2", "warmup_passes=1", "cache.x=disable",
      "cache.y=disable", "cache.z=disable", "placement.x=die1", "placement.y=die1", "placement.z=die1"}},
    {"add", kTwoSmallDies + "dtype: fp32, shape: [64, 1024], grid: [1, 4], tile: [8, 128]", {"grid=[4, 1]"}},
    {"stream",
     kTwoSmallDies + "op: copy, dtype: fp16, shape: [64, 1024], tile: [4, 256]",
     {"op=read", "engine=cube", "dtype=fp32", "shape=[32, 1024]", "cores=1", "tile=[2, 512]", "share=all",
      "column_slices=2", "passes=2", "atomic=true", "dies=2", "warmup_passes=1", "cache.x=disable", "cache.z=disable",
      "placement.x=die1", "placement.z=die1"}},
    {"stream", kTwoSmallDies + "engine: cube, dtype: fp16, shape: [64, 1024]", {"nd2nz=true"}},
    {"matmul",
     kTiledMatmul + "stepKa: 4, stepKb: 4, depthA1: 8, depthB1: 8}",
     {"shape.m=64", "shape.n=64", "shape.k=64", "dtype.a=fp32", "dtype.b=fp32", "dtype.c=fp32", "b_layout=nk",
      "cores=1", "bias=true", "template=manual", "order=n", "preload=m", "unit_flag=true", "constant_tiling=true"}},
    {"matmul",
     kTiledMatmul + "stepKa: 4, stepKb: 4, depthA1: 8, depthB1: 8}",
     {"tiling.singleCoreM=96", "tiling.singleCoreN=96", "tiling.singleCoreK=64", "tiling.baseM=64", "tiling.baseN=64",
      "tiling.baseK=32", "tiling.stepM=2", "tiling.stepN=2", "tiling.stepKa=2", "tiling.stepKb=2", "tiling.depthA1=4",
      "tiling.depthB1=4", "tiling.dbL0C=2"}},
    {"matmul",
     kTiledMatmul + "stepKa: 1, stepKb: 1, depthA1: 2, depthB1: 2}, bias: true, deal.band: 2",
     {"k_stagger=true", "deal.along=n", "deal.band=1", "deal.snake=true", "dies=2", "warmup_passes=1",
      "cache.a=disable", "cache.b=disable", "cache.c=disable", "cache.bias=disable", "placement.a=die1",
      "placement.b=die1", "placement.c=die1", "placement.bias=die1"}},
    {"matmul", kTwoSmallDies + "shape: {m: 32, n: 32, k: 32}, dtype: fp16", {"dtype=fp32"}},
    {"walk",
     kTwoSmallDies + "bytes: 256 KiB, passes: 2",
     {"bytes=64 KiB", "share=near", "cores=2", "zigzag=true", "ramp_passes=2", "passes=1", "dies=2", "warmup_passes=1",
      "cache.x=disable", "placement.x=die1"}},
    {"traffic",
     kTwoSmallDies + "requests: 200, streams: [read, read]",
     {"request_bytes=512", "outstanding=1", "pattern=random", "requests=100", "streams=[write]", "stream_spacing=0",
      "warmup_passes=1"}},
    {"traffic", kTwoSmallDies + "requests: 200, pattern: random", {"seed=2", "dies=2"}},
    {"trace",
     kTwoSmallDies + "file: two.trace",
     {"request_bytes=1024", "outstanding=1", "file=one.trace", "warmup_passes=1"}},
    {"trace", kTwoSmallDies + "file: one.trace", {"format=ramulator"}},
    {"trace", kTwoSmallDies + "file: far.trace, dies: 2", {"dies=1"}},
    {"atomics", kFourSms + "lines: 8", {"lanes_per_word=8", "lines=4", "warmup_passes=1"}},
    {"chase",
     kFourSms + "nodes: 8",
     {"laps=[A.cg, B.cg]", "nodes=4", "stride=256", "warmup_passes=1", "cache.chain=disable"}},
    {"copy",
     kFourSms + "bytes: 32 KiB, element_size: 1",
     {"bytes=16 KiB", "element_size=16", "source_shift=4", "destination_shift=4", "threads=32", "load=cg",
      "prefetch=256", "warmup_passes=1", "cache.x=disable", "cache.z=disable"}},
    {"repeated_read",
     kFourSms + "bytes: 32 KiB, blocks: 2, passes: 2",
     {"bytes=16 KiB", "stride=64", "blocks=1", "passes=1", "threads=32", "load=ca", "prefetch=256", "warmup_passes=1",
      "cache.x=disable"}},
    {"ascendc",
     own_kernel("shape: [8], fill: 1"),
     {"blocks=2", "hazards=true", "dies=2", "warmup_passes=1", "cache.x=disable", "placement.x=die1",
      "arguments.0.shape=[4096]", "arguments.0.fill=2", "arguments.0.save=x.npy", "arguments.1=2"}},
    {"ascendc", own_kernel("values: [1, 1, 1, 1, 1, 1, 1, 1]"), {"arguments.0.values=[2, 1, 1, 1, 1, 1, 1, 1]"}},
    {"ascendc", own_kernel("file: 1.bin"), {"arguments.0.file=4.bin"}},
    {"ascendc", own_kernel("shape: [2097152]") + ", data: true", {"data=false"}},
    {"ascendc",
     own_kernel("file: 1.bin, expect: 1.25.bin, tolerance: 0.5"),
     {"arguments.0.expect=4.bin", "arguments.0.tolerance=0"}},
    {"ascendc",
     own_kernel("shape: [8], fill: 1"),
     {"source=more.asc", "entry=idle", "core=cube", "defines=[MORE=1]", "include_paths=[b]", "headers=[more.h]",
      "tiling_key=1", "arguments.0.dtype=int32", "arguments.2.tiling.copies=2", "arguments.2.type=Wide"},
     true},
    {"ascendc", own_kernel("shape: [8]") + ", defines: [DTYPE_X=float]", {"arguments.0.tensor=y"}, true},
    {"ascendc",
     own_kernel("shape: [8]", "declare: Extra") + ", headers: [extra.h]",
     {"arguments.2.declare=Other"},
     true},
    {"ascendc",
     kOwnSource + "entry: plain, defines: [DTYPE_X=float, ATLASIM_TILING=Narrow], arguments: [1]",
     {"arguments=[9]"},
     true},
    {"ascendc", kTwoSmallDies + "source: main.asc", {"main_arguments=[a, b]"}, true},
};

/// Keys that only describe or check another input. For the rest, a refusal is no effect.
const std::set<std::string> kKeysThatRefuse{"matmul dtype.b", "matmul tiling.singleCoreK", "trace format", "trace dies",
                                            "ascendc arguments.2.declare"};

std::string changed_key(const KeyProbe& probe, const std::string& change) {
  return probe.kernel + " " + change.substr(0, change.find('='));
}

/// The exit status; and of a run that succeeds, its files and all figures that do not just repeat a key.
Json probe_outcome(const Scratch& folder, const std::string& change) {
  const Outcome outcome =
      folder.atlasim({"run", "probe.yaml", "--out", "run", "--no-report", "--set", "workload." + change});
  if (outcome.status != 0) return {{"status", outcome.status}, {"message", outcome.err}};
  Json result = Json::parse(read_text(folder / "run/result.json"));
  for (const char* echo : {"cores", "ascendc"}) result.erase(echo);
  for (Json& tensor : result["tensors"]) tensor.erase("cache");
  result["status"] = 0;
  result["files"] = std::distance(std::filesystem::directory_iterator(folder / "run"), {});
  return result;
}

TEST(WorkloadKeys, EachChangesTheOutcome) {
  const ProbeFolder folder;
  for (const KeyProbe& probe : kKeyProbes) {
    if (probe.is_slow && !full_suite()) continue;
    folder.write_probe(probe);
    const Json plain = probe_outcome(folder, "version=1");
    EXPECT_EQ(plain["status"], 0) << probe.workload << "\n" << plain;
    for (const std::string& change : probe.changes) {
      const Json changed = probe_outcome(folder, change);
      const bool is_refused = changed["status"] == 2;
      const bool has_run = changed["status"] == 0 || (changed["status"] == 3 && probe.kernel == "ascendc");
      EXPECT_TRUE(kKeysThatRefuse.contains(changed_key(probe, change)) ? is_refused : has_run)
          << probe.kernel << " " << change << ": " << changed.value("message", "");
      EXPECT_TRUE(changed != plain) << probe.kernel << " " << change << " changes nothing";
    }
  }
}

TEST(WorkloadKeys, EachHasAProbe) {
  const ProbeFolder folder;
  std::set<std::string> unprobed;
  for (const std::string_view kernel : Kernels::names()) unprobed.emplace(kernel);
  for (const KeyProbe& probe : kKeyProbes) {
    unprobed.erase(probe.kernel);
    // A kernel declares keys according to its platform and its other keys.
    ExperimentInput input = ExperimentInput::from_file(folder.write_probe(probe));
    const auto platform = read_platform(extract(input.workload, "platform"), input.origin, input.folder, {});
    const KernelSetting setting{platform->config(), input.workload, input.folder};
    const auto kernel = Kernels::make(probe.kernel);
    Schema schema;
    kernel->declare(schema, setting);
    declare_common_keys(schema, *kernel, setting);
    for (const Parameter& key : schema.parameters()) {
      if (key.name != "dies" || platform->config().dies > 1) unprobed.insert(probe.kernel + " " + key.name);
    }
  }
  for (const KeyProbe& probe : kKeyProbes) {
    for (const std::string& change : probe.changes) unprobed.erase(changed_key(probe, change));
  }
  unprobed.erase("atomics cache.counters");  // Atomics never pass by L2, and there is no other tensor to make way for.
  EXPECT_EQ(boost::join(unprobed, ", "), "");
}

}  // namespace
}  // namespace atlasim::test
