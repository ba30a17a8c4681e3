// The Matmul class. It runs on the simulator's own schedules, as `kernel: matmul` does.
#pragma once

#include "ascendc_cube.h"
#include "ascendc_matmul_config.h"

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& configuration = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<nullptr, nullptr, nullptr>>
class Matmul {
  static_assert(std::is_same_v<Callbacks, MatmulCallBackFunc<nullptr, nullptr, nullptr>>,
                "atlasim: Matmul's callbacks are not supported");
  static_assert(A::format != CubeFormat::NZ && C::format != CubeFormat::NZ,
                "atlasim: of Matmul's operands, only B may be NZ");
  static_assert(A::pos != TPosition::TSCM && B::pos != TPosition::TSCM,
                "atlasim: Matmul's operands in TSCM are not supported");
  using Size = Sim::Size;
  using Out = typename C::T;

 public:
  void Init(const TCubeTiling* given, TPipe* = nullptr, Sim::At at = {}) {
    constexpr const MatmulConfig& config = Sim::config_of(configuration);
    static_assert(!config.isPartialOutput && !config.isEnableChannelSplit,
                  "atlasim: partial output and channel split are not supported");
    tiling_ = given != nullptr ? *given : TCubeTiling{};
    job_ = {};
    if constexpr (std::is_base_of_v<TCubeTiling, std::decay_t<decltype(configuration)>>) {
      TCubeTiling fixed = configuration;
      fixed.M = tiling_.M, fixed.N = tiling_.N, fixed.Ka = tiling_.Ka, fixed.Kb = tiling_.Kb,
      fixed.isBias = tiling_.isBias;
      if (fixed.singleCoreM == 0) {
        fixed.singleCoreM = tiling_.singleCoreM, fixed.singleCoreN = tiling_.singleCoreN,
        fixed.singleCoreK = tiling_.singleCoreK;
      }
      tiling_ = fixed, job_.is_constant = true;
    }
    Sim::read_tiling(job_, tiling_);
    job_.is_norm = !config.doMultiDataLoad && !config.doSpecialMDL, job_.is_special = config.doSpecialMDL;
    job_.preload = config.doMTE2Preload, job_.unit_flag = config.enUnitFlag,
    job_.staggers_k = config.enableKdimReorderLoad;
    if (config.iterateOrder != IterateOrder::UNDEF) job_.walks_n = config.iterateOrder == IterateOrder::ORDER_N;
    SetSingleShape(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
    SetOrgShape(tiling_.M, tiling_.N, tiling_.Ka, tiling_.Kb);
    Sim::core().start_matmul(at, job_);
  }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
    whole_m_ = m, whole_n_ = n, ka_ = ka, kb_ = kb, kc_ = kc;
  }
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    if (m >= 0) job_.m = m;
    if (n >= 0) job_.n = n;
    if (k >= 0) job_.k = k;
    restart();
  }
  void SetTensorA(const GlobalTensor<typename A::T>& a, bool transposed = false) {
    job_.a = matrix(a, transposed), restart();
  }
  void SetTensorB(const GlobalTensor<typename B::T>& b, bool transposed = false) {
    job_.b = matrix(b, transposed), restart();
  }
  void SetBias(const GlobalTensor<typename Bias::T>& bias) { job_.bias = matrix(bias, false); }
  // The cube reaches a vector core's data only through global memory.
  void SetTensorA(const LocalTensor<typename A::T>& a, bool transposed = false, Sim::At at = {}) {
    SetTensorA(staged(at, 0, a), transposed);
  }
  void SetTensorB(const LocalTensor<typename B::T>& b, bool transposed = false, Sim::At at = {}) {
    SetTensorB(staged(at, 1, b), transposed);
  }
  void SetBias(const LocalTensor<typename Bias::T>& bias, Sim::At at = {}) { SetBias(staged(at, 2, bias)); }
  void DisableBias() { job_.bias = {}; }
  void ClearBias() { DisableBias(); }

  template <bool = true>
  void IterateAll(const GlobalTensor<Out>& c, uint8_t atomic = 0, bool sequential = false, bool = false, bool = false,
                  Sim::At at = {}) {
    run(at, c, sequential ? job_.n : c_pitch(), {0, 0, job_.m, job_.n}, atomic);
  }
  template <bool = true>
  void IterateAll(const LocalTensor<Out>& c, uint8_t = 0, Sim::At at = {}) {
    fetch(at, c, c_pitch(), {0, 0, job_.m, job_.n});
  }

  /// Moves on to the next block of C. It is computed when `GetTensorC` asks for it.
  template <bool = true>
  bool Iterate(bool keepsSum = false, Sim::At at = {}) {
    Sim::require(at, !keepsSum, "Iterate with enPartialSum is not supported");
    Sim::require(at, job_.base_m > 0 && job_.base_n > 0, "Iterate needs a tiling with baseM and baseN");
    return iterated_++ < Sim::divide_up(job_.m, job_.base_m) * Sim::divide_up(job_.n, job_.base_n);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<Out>& c, uint8_t atomic = 0, bool sequential = false, Sim::At at = {}) {
    const Block part = next_block<sync>(at);
    run(at, sequential ? c : c[part.row * c_pitch() + part.column], sequential ? part.columns : c_pitch(), part,
        atomic);
  }
  template <bool sync = true>
  void GetTensorC(const LocalTensor<Out>& c, uint8_t = 0, bool sequential = false, Sim::At at = {}) {
    const Block part = next_block<sync>(at);
    sequential |= !sync;
    fetch(at, sequential ? c : c[part.row * c_pitch() + part.column], sequential ? part.columns : c_pitch(), part);
  }
  /// Matrices one after another or, in BSNGD and SBNGD, side by side. The operand with fewer is used again.
  template <bool = true, bool = false>
  void IterateBatch(const GlobalTensor<Out>& c, uint32_t countA, uint32_t countB, bool sequential, uint32_t strideA = 0,
                    uint32_t strideB = 0, uint32_t strideC = 0, bool = false, uint8_t atomic = 0, Sim::At at = {}) {
    const TCubeTiling& t = tiling_;
    const auto abreast = [](LayoutMode layout, Size batches, Size heads) {
      return layout == LayoutMode::BSNGD ? heads : layout == LayoutMode::SBNGD ? batches * heads : 1;
    };
    const Size in_a = abreast(A::layout, t.ALayoutInfoB, t.ALayoutInfoN * t.ALayoutInfoG);
    const Size in_b = abreast(B::layout, t.BLayoutInfoB, t.BLayoutInfoN * t.BLayoutInfoG);
    const Size in_c = sequential ? 1 : abreast(C::layout, t.CLayoutInfoB, t.CLayoutInfoN * t.CLayoutInfoG);
    const Size count = Sim::most(countA, countB), m = job_.m, n = job_.n, k = job_.k;
    Sim::require(at, in_a * in_b * in_c * countA * countB > 0,
                 "IterateBatch needs counts, and the layouts of its tiling");
    for (Size i = 0; i < count; ++i) {
      Matmul one = *this;
      one.SetOrgShape(m * in_a, n * in_b, k * in_a, k * in_b);
      one.job_.a.start += i * countA / count * sizeof(typename A::T) *
                          (strideA != 0           ? strideA
                           : in_a == 1            ? m * k
                           : job_.a.is_transposed ? m
                                                  : k);
      one.job_.b.start += i * countB / count * sizeof(typename B::T) *
                          (strideB != 0           ? strideB
                           : in_b == 1            ? k * n
                           : job_.b.is_transposed ? k
                                                  : n);
      if (job_.bias.start != nullptr && Sim::config_of(configuration).isBiasBatch) {
        one.job_.bias.start += i * n * sizeof(typename Bias::T);
      }
      one.run(at, c[i * (strideC != 0 ? strideC : in_c == 1 ? m * n : n)], n * in_c, {0, 0, m, n}, atomic);
    }
  }
  void End() { restart(); }

  // Every call is finished when it returns, and needs no space of the kernel's.
  void WaitIterateAll() {}
  void WaitIterateBatch() {}
  void WaitGetTensorC() {}
  template <class... Space>
  void SetWorkspace(const Space&...) {}
  void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}
  void SetSubBlockIdx(uint8_t) {}
  void SetHF32(bool = false, int32_t = 0) {}

 private:
  struct Block {
    Size row, column, rows, columns;
  };

  template <class T>
  static Sim::Matrix matrix(const GlobalTensor<T>& tensor, bool transposed) {
    return {tensor.raw_(), tensor.skips_l2_, Sim::type_of<T>(), 0, transposed};
  }
  template <class T>
  static GlobalTensor<T> staged(Sim::At at, unsigned slot, const LocalTensor<T>& tensor) {
    const GlobalTensor<T> copy{reinterpret_cast<T*>(Sim::core().staging(at, slot, tensor.bytes_))};
    Sim::order(at, Sim::Unit::vector, Sim::Unit::mte3);
    Sim::order(at, Sim::Unit::mte2, Sim::Unit::mte3);
    Sim::store_rows(at, copy, 0, tensor, 0, tensor.bytes_, 1);
    return copy;
  }
  void restart() { iterated_ = taken_ = 0; }
  Size c_pitch() const {
    return Sim::align(kc_ != 0 ? kc_ : whole_n_, C::format == CubeFormat::ND_ALIGN ? 32 / sizeof(Out) : 1);
  }

  template <bool sync>
  Block next_block(Sim::At at) {
    const Size high = Sim::divide_up(job_.m, job_.base_m), wide = Sim::divide_up(job_.n, job_.base_n);
    const Size index = sync ? iterated_ - 1 : taken_++;
    Sim::require(at, iterated_ > 0 && index < high * wide, "GetTensorC with no block left: is an Iterate missing?");
    const Size row = (job_.walks_n ? index / wide : index % high) * job_.base_m;
    const Size column = (job_.walks_n ? index % wide : index / high) * job_.base_n;
    return {row, column, Sim::least(job_.base_m, job_.m - row), Sim::least(job_.base_n, job_.n - column)};
  }

  void run(Sim::At at, const GlobalTensor<Out>& c, Size pitch, Block part, uint8_t atomic) const {
    Sim::require(at, job_.a.start != nullptr && job_.b.start != nullptr,
                 "Matmul needs SetTensorA and SetTensorB first");
    Sim::MatmulJob job = job_;
    job.m = part.rows, job.n = part.columns, job.combine = Sim::Combine(atomic & 3);
    job.c = matrix(c, false), job.c.pitch = pitch;
    job.a.pitch = job.a.is_transposed ? whole_m_ : ka_;
    job.a.start += part.row * (job.a.is_transposed ? 1 : ka_) * sizeof(typename A::T);
    job.b.is_fractal = B::format == CubeFormat::NZ;
    job.b.pitch = job.b.is_fractal ? Sim::align(kb_, 16) : job.b.is_transposed ? kb_ : whole_n_;
    job.b.start += part.column * (job.b.is_transposed || job.b.is_fractal ? job.b.pitch : 1) * sizeof(typename B::T);
    if (job.bias.start != nullptr) job.bias.start += part.column * sizeof(typename Bias::T);
    Sim::core().matmul(at, job);
  }
  void fetch(Sim::At at, const LocalTensor<Out>& c, Size pitch, Block part) const {
    const Size bytes = part.columns * sizeof(Out);
    const GlobalTensor<Out> copy{reinterpret_cast<Out*>(Sim::core().staging(at, 3, part.rows * bytes))};
    run(at, copy, part.columns, part, 0);
    Sim::order(at, Sim::Unit::vector, Sim::Unit::mte2);
    Sim::order(at, Sim::Unit::mte3, Sim::Unit::mte2);
    if (Sim::core().load(at, c.runs_(bytes, part.rows, pitch * sizeof(Out)), copy.rows_(bytes, part.rows, bytes))) {
      Sim::copy_rows(c.raw_(), pitch * sizeof(Out), copy.raw_(), bytes, bytes, part.rows);
    }
    Sim::order(at, Sim::Unit::mte2, Sim::Unit::scalar);
  }

  TCubeTiling tiling_;
  Sim::MatmulJob job_;
  Size whole_m_ = 0, whole_n_ = 0, ka_ = 0, kb_ = 0, kc_ = 0, iterated_ = 0, taken_ = 0;
};
template <class A, class B, class C, class Bias = C, const auto& configuration = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<nullptr, nullptr, nullptr>>
using MatmulImpl = Matmul<A, B, C, Bias, configuration, Callbacks>;

namespace Sim {
inline void register_matmuls(At, TPipe*) {}
/// Objects, each followed by its tiling or not.
template <class Object, class... Rest>
void register_matmuls(At at, TPipe* pipe, Object& object, Rest&&... rest) {
  if constexpr (std::is_class_v<Object>) object.Init(nullptr, pipe, at);
  register_matmuls(at, pipe, rest...);
}
template <class Object, class Tiling, class... Rest>
auto register_matmuls(At at, TPipe* pipe, Object& object, Tiling* tiling, Rest&&... rest)
    -> decltype(object.Init(tiling)) {
  object.Init(tiling, pipe, at);
  register_matmuls(at, pipe, static_cast<Rest&&>(rest)...);
}
}  // namespace Sim
}  // namespace AscendC

namespace matmul {
using namespace AscendC;
}

// In a kernel for both kinds of core, the vector cores make the calls and the cube core serves them.
#define ATLASIM_TEXT(...) #__VA_ARGS__
#define ATLASIM_IS_DEFINED(name) (sizeof ATLASIM_TEXT(name) != sizeof #name)
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                            \
  AscendC::Sim::register_matmuls({}, pipe, __VA_ARGS__);                                                   \
  if (AscendC::Sim::core().is_mix && g_coreType == AscendC::AIC && !ATLASIM_IS_DEFINED(ASCENDC_CUBE_ONLY)) \
  return AscendC::Sim::core().serve_matmuls({})
