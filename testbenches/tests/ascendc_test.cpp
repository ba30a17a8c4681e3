// Ascend C source, compiled and run. A kernel that serves several cases picks one by an argument, to compile once.
#include <fmt/core.h>

#include <cstring>

#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class Ascendc : public ::testing::Test {
 protected:
  /// Writes k.asc, whose line 1 is the first of `code`, and returns the start of a workload for it.
  std::string source(const std::string& code) {
    scratch.write("k.asc", "using namespace AscendC;" + code.substr(1));
    return "kernel: ascendc\nsource: k.asc\n";
  }
  template <class T>
  std::vector<T> saved(const std::string& name) {
    const std::string bytes = read_text(scratch / "run" / name);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  Scratch scratch;
};

const char* const kAdd = R"(
    extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint16_t count) {
      GlobalTensor<DTYPE_X> gx, gy, gz;
      gx.SetGlobalBuffer((__gm__ DTYPE_X*)x + block_idx * count);
      gy.SetGlobalBuffer((__gm__ DTYPE_X*)y + block_idx * count);
      gz.SetGlobalBuffer((__gm__ DTYPE_X*)z + block_idx * count);
      LocalMemAllocator<Hardware::UB> ub;
      auto a = ub.Alloc<DTYPE_X>(count), b = ub.Alloc<DTYPE_X>(count);
      DataCopy(a, gx, count);
      DataCopy(b, gy, count);
      PipeBarrier<PIPE_ALL>();
      Add(a, a, b, count);
      PipeBarrier<PIPE_ALL>();
      DataCopy(gz, a, count);
    })";
const char* const kAddArguments = R"(
blocks: 100
arguments:
  - {tensor: x, dtype: fp32, shape: [100, 64], fill: random, save: x.npy}
  - {tensor: y, dtype: fp32, shape: [100, 64], fill: 0.5, save: y.bin}
  - {tensor: z, dtype: fp32, shape: [100, 64], save: z.bin}
  - 64
)";

TEST_F(Ascendc, StudiesTakeAsLongAsTheBuiltInKernels) {
  for (const std::string study : {"preload-off", "preload-on", "cachemode-disable", "cachemode-normal"}) {
    if (study == "cachemode-normal" && !full_suite()) continue;
    const double built_in = at(scratch.run(source_file("stimuli/" + study + ".yaml")), "time_us");
    EXPECT_NEAR(at(scratch.run(source_file("stimuli/ascendc/" + study + ".yaml")), "time_us"), built_in,
                0.03 * built_in)
        << study;
  }
}

TEST_F(Ascendc, CacheModeStudyAdds) {
  const Json result =
      scratch.run(source_file("stimuli/ascendc/cachemode-disable.yaml"),
                  {"--check-data", "--set", "workload.blocks=3", "--set",
                   ("workload.arguments=[{tensor: x, dtype: fp32, shape: [192, 384], fill: random, save: x.bin},"
                    "{tensor: y, dtype: fp32, shape: [192, 1152], fill: random, save: y.bin},"
                    "{tensor: z, dtype: fp32, shape: [192, 1152], save: z.bin}, 192]")});
  EXPECT_EQ(at(result, "check.compared_bytes"), 192 * 1152 * 4);
  const auto x = saved<float>("x.bin");
  auto sums = saved<float>("y.bin");
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += x[i / 1152 * 384 + i % 384];
  EXPECT_TRUE(sums == saved<float>("z.bin"));
}

// The check compares two products that share no code: the schedule's, through memory, and the plain one.
TEST_F(Ascendc, PreloadStudyMultiplies) {
  const int blocks = full_suite() ? 24 : 1;
  const Json result = scratch.run(source_file("stimuli/ascendc/preload-on.yaml"),
                                  {"--check-data", "--set", fmt::format("workload.blocks={}", blocks)});
  EXPECT_EQ(at(result, "check.compared_bytes"), blocks * 128 * 1024 * 4);
  EXPECT_CONTAINS(scratch.refusal(source_file("stimuli/ascendc/preload-on.yaml"),
                                  {"--set", "workload.arguments.3.tiling.depthB1=8"}, 3),
                  "preload needs its operand double buffered");
}

TEST_F(Ascendc, MoreBlocksThanCoresTakeTurnsAndFilesComeBack) {
  const std::string workload = source(kAdd) + kAddArguments;
  const Json first = scratch.run(workload);
  const std::string x = read_text(scratch / "run/x.npy");
  EXPECT_CONTAINS(x.substr(10, 100), "{'descr': '<f4', 'fortran_order': False, 'shape': (100, 64,), }");
  std::vector<float> sums(6400);
  ASSERT_EQ(x.size(), 128 + sums.size() * 4);
  std::memcpy(sums.data(), &x[128], sums.size() * 4);
  for (float& sum : sums) sum += 0.5F;
  EXPECT_TRUE(sums == saved<float>("z.bin"));

  std::filesystem::rename(scratch / "run", scratch / "first");
  EXPECT_EQ(scratch.run((scratch / "first/config.yaml").string()), first);
  const auto expecting = [&](const char* file) {
    return source(kAdd) + fmt::format(
                              "blocks: 100\narguments: [{{tensor: x, file: first/x.npy}}, {{tensor: y, dtype: fp32, "
                              "file: first/y.bin}},"
                              "{{tensor: z, dtype: fp32, expect: first/{}}}, 64]",
                              file);
  };
  EXPECT_EQ(scratch.run(expecting("z.bin")), first);
  EXPECT_CONTAINS(scratch.refusal(expecting("y.bin"), {}, 3), "wrong data: element 0 of z");
}

TEST_F(Ascendc, BadWorkloadsAreRefused) {
  const std::string workload = source(kAdd) + kAddArguments;
  scratch.write("short.bin", "1234");
  scratch.write("text.npy", "not NumPy's format at all");
  for (const auto& [assignment, message] : std::vector<std::pair<std::string, std::string>>{
           {"arguments.3=65536", "does not fit the parameter, an unsigned integer of 16 bits"},
           {"arguments.3=1.5", "does not fit"},
           {"arguments.3=many", "is not a number"},
           {"arguments.4=1", "add takes 4 arguments, and there are 5"},
           {"arguments.0.dtype=fp8", "is not one of"},
           {"arguments.0.shap=1", "unknown key"},
           {"arguments.2.file=short.bin", "holds 4 B of elements, and the tensor 25600 B"},
           {"arguments.2.file=text.npy", "is not a NumPy file"},
           {"arguments.2.file=none.bin", "cannot be read"},
           {"arguments.2.save=../z.bin", "with no folder"},
           {R"(arguments.2.save="notes.txt\nz.bin")", "must be a name"},
           {"arguments.2.save=y.bin", "y is saved there too"},
           {"arguments.2.shape=[1000000, 1000000]", "is larger than"},
           {"arguments.1.fill=some", "is not a value of fp32"},
           {"data=false", "cannot be false"},
           {"defines=-include", "is not NAME or NAME=VALUE"},
           {"source=none.asc", "cannot be read"},
           {"entry=sub", "the source defines add"}}) {
    EXPECT_CONTAINS(scratch.refusal(workload, {"--set", "workload." + assignment}), message);
  }
  const std::string message = scratch.refusal(source("\n\n__global__ void k() { AscendC::Levitate(); }"));
  EXPECT_CONTAINS(message, "k.asc:2:");
  EXPECT_CONTAINS(message, "'Levitate' is not a member of 'AscendC'");
  EXPECT_CONTAINS(message, "it is not supported");
}

TEST_F(Ascendc, CacheFollowsIncludedFiles) {
  const std::string compiler = scratch.write("compiler", "#!/bin/sh\necho >> calls\nexec c++ \"$@\"\n");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  setenv("CXX", compiler.c_str(), 1);
  scratch.write("k.asc",
                "\xEF\xBB\xBF#include \"value.h\"\r\n__global__ void k(__gm__ int* z) { *z = kValue * TIMES; }\r\n");
  const std::string workload =
      "{kernel: ascendc, source: k.asc, include_paths: ['my headers'], defines: [TIMES=B, B=2, N=3, T], blocks: 1,\n"
      " arguments: [{tensor: z, dtype: int32, shape: 1, save: z.bin}]}";
  for (const auto& [value, calls] : {std::pair{3, 1U}, {3, 1U}, {4, 2U}}) {
    scratch.write("my headers/value.h", fmt::format("constexpr int kValue = {};", value));
    scratch.run(workload);
    EXPECT_EQ(saved<int>("z.bin"), std::vector{2 * value});
    EXPECT_EQ(read_text(scratch / "calls").size(), calls);
  }
}

TEST_F(Ascendc, FaultsNameTheirLine) {
  const std::string workload = source(R"(
    int dive(int n) { volatile char frame[4096]; return frame[n & 1] = dive(n + 1); } __global__ void k(GM_ADDR x, int line, int zero) {
      GlobalTensor<float> g; g.SetGlobalBuffer((__gm__ float*)x); TPipe pipe; TQue<TPosition::VECIN, 1> q; TBuf<> more;
      pipe.InitBuffer(q, 1, 256); auto t = q.AllocTensor<float>();
      if (line == 4) WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
      if (line == 5) SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
      if (line == 6) pipe.InitBuffer(more, 192 * 1024 - 255);
      if (line == 7) DataCopy(t, g[(1 << 20) - 56], 64);
      if (line == 8) DataCopy(t, g, 72);
      if (line == 9) DataCopy(t, g, 64), Abs(t, t, 64);
      if (line == 10) q.AllocTensor<float>();
      if (line == 11) q.DeQue<float>();
      if (line == 12) PipeBarrier<PIPE_V>(), *(volatile int*)(long)zero = 1;
      if (line == 13) PipeBarrier<PIPE_V>(), Duplicate(t, 0, line / zero);
      if (line == 14) PipeBarrier<PIPE_V>(), dive(0);
      if (line == 15) DataCopy(g, t, 64), Duplicate(t, 0, *(volatile int*)x);
      if (line == 16) PipeBarrier<PIPE_V>(), x[5 << 20] = 1;
      if (line == 17) Abs(t[1], t, 8);
      if (line == 18) assert(zero > 0);
      if (line == 19 && block_idx == 0) SyncAll();
      if (line == 20) pipe.InitBuffer(more, 192 * 1024 - 256), DataCopy(t, g[(1 << 20) - 64], 64);
    })") + "blocks: 2\nhazards: true\narguments: [{tensor: x, dtype: fp32, shape: 1048576}, 20, 0]";
  scratch.run(workload);  // Exactly full is no fault.
  EXPECT_CONTAINS(scratch.refusal(workload, {"--waves", "--set", "workload.arguments.1=4"}, 3), "deadlock");
  EXPECT_CONTAINS(read_text(scratch / "run/failed/waves.vcd"), " line ");
  int line = 4;
  for (const char* what : {"waits for flag 1", "unbalanced flag", "UB overflows: the kernel needs 196640 B",
                           "out of bounds: 256 B from byte 4194080 of x", "its tensor ends at byte 256", "hazard",
                           "is a FreeTensor missing?", "is an EnQue missing?", "crashed after this line: a bad pointer",
                           "division by zero", "a full stack", "whose values this run does not work out",
                           "a pointer reaches byte 5242880 of x", "multiple of 32 B", "assertion failed: zero > 0",
                           "a signal from other cores"}) {
    const std::string message = scratch.refusal(workload, {"--set", fmt::format("workload.arguments.1={}", line)}, 3);
    EXPECT_CONTAINS(message, what);
    EXPECT_CONTAINS(message, fmt::format("k.asc:{}:", line++));
  }
}

TEST_F(Ascendc, KernelThatReadsAValueGetsTheRealOne) {
  // The tensor is large, so only the read itself can have turned data on.
  const std::string workload = source(R"(
    __global__ void k(__gm__ int32_t* x, __gm__ int32_t* large) {
      GlobalTensor<int32_t> in, sum;
      in.SetGlobalBuffer(x), sum.SetGlobalBuffer(large);
      LocalTensor<int32_t> t(TPosition::VECCALC, 0, 8);
      DataCopy(t, in, 8);
      PipeBarrier<PIPE_ALL>();
      SetAtomicAdd<int32_t>();
      DataCopy(sum, t, 8);
      SetAtomicNone();
      const int64_t before = block_idx;
      SyncAll();
      assert(block_idx == before);
      DataCopy(t, sum, 8);
      for (int i = 0; i < t.GetValue(1); ++i) DataCopyPad(t[0], in, {1, 4, 0, 0, 0}, {true, 1, 0, 0}), t.SetValue(1, sum.GetValue(1));
    })") + "blocks: 3\narguments: [{tensor: x, dtype: int32, shape: 8}, {tensor: large, dtype: int32, shape: 4000000, "
           "fill: 0}]";
  const Json result = scratch.run(workload, {"--set", "workload.arguments.0.values=[9, 5, 0, 0, 0, 0, 0, 0]"});
  EXPECT_EQ(at(result, "traffic.read_bytes"), 3 * (64 + 3 * 5 * 4));
  EXPECT_CONTAINS(scratch.atlasim({"run", scratch.write("blank.yaml", workload)}).err,
                  "it loads x, for which the workload gives no");
}

TEST_F(Ascendc, TilingsAreFilledByName) {
  const std::string workload = source(R"(
    struct Own { uint8_t small; float scale; struct { int64_t sizes[2]; } inner; };
    __global__ void generated(__gm__ float* z, GM_ADDR tiling) {
      GET_TILING_DATA(t, tiling);
      if (TILING_KEY_IS(7)) z[0] = t.small * t.scale + t.inner.sizes[1];
    }
    template <int times> __global__ void by_value(__gm__ float* z, Own t) { z[0] = times * (t.small * t.scale + t.inner.sizes[1]); })") +
                               "tiling_key: 7\nblocks: 1\narguments:\n- {tensor: z, dtype: fp32, shape: 1, save: "
                               "z.bin}\n- tiling: {small: 3, scale: 0.5, inner: {sizes: [1, -10]}}";
  scratch.run(workload, {"--set", "workload.entry=generated"});
  EXPECT_EQ(saved<float>("z.bin"), std::vector{-8.5F});
  scratch.run(workload, {"--set", "workload.entry=by_value<2>"});
  EXPECT_EQ(saved<float>("z.bin"), std::vector{-17.0F});
  EXPECT_CONTAINS(scratch.refusal(workload, {"--set", "workload.entry=by_value<2>", "--set",
                                             "workload.arguments.1.tiling.small=256"}),
                  "does not fit its field");
  EXPECT_CONTAINS(scratch.refusal(workload), "the source defines generated, by_value");
}

TEST_F(Ascendc, HostMainGivesTheLaunchOrIsPassedOver) {
  scratch.write("k.asc", R"(
    #include "acl/acl.h"
    #include "kernel_operator.h"
    template <class T> struct Box { T by; };
    template <class B> __cube__ __global__ void grow(__gm__ int* z, B step) { z[block_idx] += step.by; }
    __vector__ __global__ void twice(__gm__ int* z) { z[block_idx] *= 2; }
    int main(int, char** argv) {
      int* z;  // No launch is here: grow<<<1>>>
      aclrtMalloc((void**)&z, 8, ACL_MEM_MALLOC_HUGE_FIRST);
      grow<Box<int>><<<2, nullptr, aclrtStream()>>>(z, Box<int>{20});
    #if 1
      twice<<<1, 0, nullptr>>>(z);
    #endif
      std::cout << "} holds " << z[0] << ' ' << z[1] << std::endl;
      return argv[1] != nullptr;
    })");
  const std::string workload = scratch.write("w.yaml", "{kernel: ascendc, source: k.asc}");
  EXPECT_EQ(scratch.run(workload)["ascendc"].dump(), R"({"blocks":2,"core":"cube"})");
  EXPECT_CONTAINS(read_text(scratch / "run/msprof/OpBasicInfo.csv"), "\ngrow,");
  EXPECT_CONTAINS(scratch.atlasim({"run", workload, "--set", "workload.entry=twice"}).out,
                  "} holds 40 20\ntwice on atlas-a2");
  EXPECT_CONTAINS(
      scratch.refusal(workload, {"--set", "workload.entry=twice", "--set", "workload.main_arguments=fail"}, 3),
      "main returned 1");
  scratch.run(workload, {"--set", "workload.entry=twice", "--set", "workload.blocks=2", "--set",
                         "workload.arguments=[{tensor: z, dtype: int32, values: [1, 2, 3], save: z.bin}]"});
  EXPECT_EQ(saved<int>("z.bin"), (std::vector{2, 4, 3}));
}

TEST_F(Ascendc, ALaunchThroughAPointerRunsOnItsKernelsCores) {
  const Json result = scratch.run(source(R"(
    __vector__ __global__ void other(GM_ADDR x) {}
    namespace ops { template <int n> __cube__ __global__ void product(GM_ADDR matrix) {} }
    int main() {
      auto chosen = ops::product<2>;
      chosen<<<3, 0, nullptr>>>(atlasim_host->allocate(64));
    })") + "entry: product");
  EXPECT_EQ(result["ascendc"].dump(), R"({"blocks":3,"core":"cube"})");
  EXPECT_EQ(at(result, "tensors.matrix.bytes"), 64);
}

TEST_F(Ascendc, VectorInstructionsGiveTheirValues) {
  scratch.run(source(R"(
    // Checks elements.
    #define EACH(count, condition) for (int i = 0; i < count; ++i) assert(condition)
    __global__ void k(__gm__ half* memory) {
      LocalMemAllocator<> ub;
      auto x = ub.Alloc<float, 128>(), y = ub.Alloc<float, 128>(), z = ub.Alloc<float, 256>();
      auto whole = ub.Alloc<int32_t, 128>(); auto h = ub.Alloc<half, 128>(); auto bits = ub.Alloc<uint8_t, 32>();
      ArithProgression(x, -2.5f, 0.5f, 128), Duplicate(y, 3.0f, 128);
      auto low = z; low.SetSize(128), low = x * y, Adds(z, z, 1.0f, 100);
      EACH(128, z(i) == (i * 0.5f - 2.5f) * 3 + (i < 100));
      Exp(z, x, 16), Ln(z, z, 16), Sqrt(z[16], x[8], 8);
      EACH(16, std::abs(z(i) - x(i)) < 1e-6 && z(21) == 2);
      uint64_t odd[] = {0xAAAAAAAAAAAAAAAA, 0};
      Duplicate(z, 0.0f, 256), Sub(z, x, y, odd, 2, {2, 1, 0, 16, 8, 0});
      EACH(128, z(i / 8 * 16 + i % 8) == (i % 2 ? x(i) - 3 : 0));
      const RoundMode modes[] = {RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL, RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC};
      const int rounded[][2] = {{-2, 2}, {-3, 1}, {-2, 2}, {-3, 2}, {-2, 1}};
      for (int m = 0; m < 5; ++m) Cast(whole, x, modes[m], 16), assert(whole(0) == rounded[m][0] && whole(8) == rounded[m][1]);
      Duplicate(z, 2049.0f, 8), Cast(h, z, RoundMode::CAST_NONE, 8), assert(h(0) == 2048), Cast(h, z, RoundMode::CAST_CEIL, 8), assert(h(0) == 2050);
      Compare(bits, x, y, CMPMODE::LT, 128), Select(z, bits, x, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128);
      EACH(128, z(i) == (x(i) < 3 ? x(i) : -1));
      ReduceSum(z, x, y, 101), assert(z(0) == 101 * 22.5f);
      ReduceMax(z, x, y, 70, true), assert(z(0) == 32 && z.ReinterpretCast<int>()(1) == 69);
      WholeReduceMin(z, x, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE), assert(z(0) == -2.5f && z(1) == 29.5f);
      BlockReduceSum(z, x, 2, 64, 1, 1, 8);
      EACH(16, z(i) == 32 * i - 6);
      Brcb(z, x, 1, {1, 8});
      EACH(64, z(i) == x(i / 8));
      ArithProgression(whole, 508, -4, 128), Gather(z, x, whole.ReinterpretCast<uint32_t>(), 0, 128);
      EACH(128, z(i) == x(127 - i));
      uint64_t kept; GatherMask(z, x, 2, false, 0, {1, 2, 8, 0}, kept);
      EACH(64, kept == 64 && z(i) == x(2 * i + 1));
      Sort<float, true>(z, x, whole.ReinterpretCast<uint32_t>(), y, 4), Extract(y, whole.ReinterpretCast<uint32_t>(), z, 4);
      EACH(128, y(i) == x(127 - i) && whole(i) == 4 * i);
      SoftMax(z, x, SoftMaxTiling{}, {2, 8, 2, 2}), Sigmoid(y, x, 8);
      assert(std::abs(z(9) - y(6)) < 1e-6);
      GlobalTensor<half> g; g.SetGlobalBuffer(memory);
      DataCopyPad(h, g, DataCopyExtParams{2, 6, 2, 1, 0}, {true, 1, 2, half(9)});
      assert(h(0) == 9 && h(1) == 1 && h(3) == 3 && h(4) == 9 && h(32) == 9 && h(33) == 5 && h(35) == 7);
      DataCopyPad(g, h, DataCopyParams{2, 4, 1, 2});
      const half stored[] = {9, 1, 3, 9, 5, 6};
      EACH(6, g.GetValue(i) == stored[i]);
    })") + "blocks: 1\narguments: [{tensor: g, dtype: fp16, values: [1, 2, 3, 4, 5, 6, 7, 8]}]");
}

/// The operands of the tests of products, in small integers, and what C must be.
class AscendcProduct : public Ascendc {
 protected:
  static constexpr int kM = 48, kN = 96, kK = 64;

  std::string operands() {
    std::string a;
    std::string b;
    for (int i = 0; i < kM * kK; ++i) a += fmt::format("{},", element(i));
    for (int i = 0; i < kK * kN; ++i) b += fmt::format("{},", element(i + 5));
    return fmt::format(
        "arguments:\n- {{tensor: a, dtype: fp16, values: [{}]}}\n- {{tensor: b, dtype: fp16, values: [{}]}}\n"
        "- {{tensor: c, dtype: fp32, shape: [{}, {}], save: c.bin}}\n",
        a, b, kM, kN);
  }
  static std::vector<float> product(float floor) {
    std::vector<float> c(std::size_t{kM} * kN);
    for (int i = 0; i < kM * kN; ++i) {
      for (int k = 0; k < kK; ++k) c[i] += static_cast<float>(element(i / kN * kK + k) * element(k * kN + i % kN + 5));
      c[i] = std::max(c[i], floor);
    }
    return c;
  }

 private:
  static int element(int index) { return index * index % 11 - 4; }
};

TEST_F(AscendcProduct, ByLoadDataMmadAndFixpipe) {
  const Json result = scratch.run(source(R"(
    __global__ __cube__ void k(__gm__ half* a, __gm__ half* b, __gm__ float* c) {
      GlobalTensor<half> ga, gb; GlobalTensor<float> gc;
      ga.SetGlobalBuffer(a), gb.SetGlobalBuffer(b), gc.SetGlobalBuffer(c);
      LocalTensor<half> a1(TPosition::A1, 0, 48 * 64), b1(TPosition::B1, 8192, 64 * 96), a2(TPosition::A2, 0, 48 * 32), b2(TPosition::B2, 0, 32 * 96);
      LocalTensor<float> sums(TPosition::CO1, 0, 48 * 96);
      DataCopy(a1, ga, Nd2NzParams{1, 48, 64, 0, 64, 48, 1, 0});
      DataCopy(b1, gb, Nd2NzParams{1, 64, 96, 0, 96, 64, 1, 0});
      for (uint16_t half_of_k = 0; half_of_k < 2; ++half_of_k) {
        PipeBarrier<PIPE_ALL>();
        LoadData3DParamsV2<half> p;
        p.l1H = 1, p.l1W = p.mExtension = 48, p.channelSize = 64, p.kExtension = 32, p.kStartPt = 32 * half_of_k;
        LoadData(a2, a1, p);
        for (uint16_t i = 0; i < 2; ++i) LoadData(b2[i * 16 * 96], b1, LoadData2DParams(2 * half_of_k + i, 6, 4, 0, 0, true, 0));
        SetFlag<HardEvent::MTE1_M>(0), WaitFlag<HardEvent::MTE1_M>(0);
        Mmad(sums, a2, b2, MmadParams(48, 96, 32, 2 + half_of_k, false, half_of_k == 0));
      }
      Fixpipe(gc, sums, FixpipeParamsV220(96, 48, 48, 96, true, NoQuant, 0, 1, 0, 0, 3));
    })") + "blocks: 1\n" + operands(),
                                  {"--check-data"});
  EXPECT_TRUE(saved<float>("c.bin") == product(0));
  EXPECT_EQ(at(result, "check.compared_bytes"), kM * kN * 4);
}

TEST_F(AscendcProduct, ByVectorCoresThatCallOnTheirCube) {
  const Json result = scratch.run(
      source(R"(
    template <class T, TPosition at = TPosition::GM> using Type = MatmulType<at, CubeFormat::ND, T>;
    __global__ void k(__gm__ half* a, __gm__ half* b, __gm__ float* c, TCubeTiling t) {
      TPipe pipe; TQue<TPosition::VECOUT, 1> out;
      Matmul<Type<half>, Type<half>, Type<float, TPosition::VECIN>> mm;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t);
      GlobalTensor<half> ga, gb; GlobalTensor<float> gc;
      ga.SetGlobalBuffer(a), gb.SetGlobalBuffer(b + 48 * GetBlockIdx()), gc.SetGlobalBuffer(c + 48 * GetBlockIdx());
      pipe.InitBuffer(out, 1, 16 * 48 * 4);
      mm.SetTensorA(ga), mm.SetTensorB(gb);
      for (int row = 0; mm.Iterate(); row += 16) {
        auto block = out.AllocTensor<float>();
        mm.GetTensorC(block, 0, true);
        Maxs(block, block, 20.0f, 16 * 48);
        out.EnQue(block), block = out.DeQue<float>();
        DataCopy(gc[row * 96], block, {16, 6, 0, 6});
        out.FreeTensor(block);
      }
    })") + "blocks: 1\n" +
          operands() + "- tiling: {M: 48, N: 96, Ka: 64, singleCoreM: 48, singleCoreN: 48, baseM: 16, baseN: 48}",
      {"--check-data"});
  EXPECT_EQ(result["ascendc"]["core"], "mix");
  EXPECT_TRUE(saved<float>("c.bin") == product(20));
}

TEST_F(Ascendc, CubeAndVectorCoresMeetAtCrossCoreFlags) {
  scratch.run(source(R"(
    __global__ __mix__(1, 2) void k(__gm__ int* z) {
      GlobalTensor<int> g; g.SetGlobalBuffer(z + block_idx * 3);
      if ASCEND_IS_AIV {
        g.SetValue(GetSubBlockIdx(), GetBlockIdx() + 1);
        CrossCoreSetFlag<2, PIPE_MTE3>(5);
      }
    #ifdef __DAV_C220_CUBE__
      CrossCoreWaitFlag(5);
      g.SetValue(2, g.GetValue(0) * g.GetValue(1));
    #endif
    })") + "blocks: 2\narguments: [{tensor: z, dtype: int32, shape: 6, save: z.bin}]");
  EXPECT_EQ(saved<int>("z.bin"), (std::vector{1, 2, 2, 3, 4, 12}));
}

}  // namespace
}  // namespace atlasim::test
