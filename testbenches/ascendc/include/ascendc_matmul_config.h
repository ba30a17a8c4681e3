// What a Matmul is told: its tiling, its configuration and its operands' types.
#pragma once

#include "ascendc_tensor.h"

// clang-format off
#define ATLASIM_TILING_FIELDS(X) \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
  X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) \
  X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) \
  X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) \
  X(ALayoutInfoG) X(ALayoutInfoD) X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on
#define ATLASIM_TILING_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
BEGIN_TILING_DATA_DEF(TCubeTiling)
ATLASIM_TILING_FIELDS(ATLASIM_TILING_FIELD)
END_TILING_DATA_DEF;

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_DEFAULT = 255
};

/// Kernels list its values in order. Those that matter here are the template, the shapes, `doMTE2Preload`,
/// `enUnitFlag`, `iterateOrder` and `enableKdimReorderLoad`.
struct MatmulConfig {
  bool doNorm, doBasicBlock, doMultiDataLoad;
  uint32_t basicM, basicN, basicK;
  bool intrinsicsCheck, isNBatch, enVecND2NZ, doSpecialBasicBlock;
  uint32_t doMTE2Preload, singleCoreM, singleCoreN, singleCoreK, stepM, stepN, baseMN, singleCoreMN;
  bool enUnitFlag = true, isPerTensor, hasAntiQuantOffset, doIBShareNorm, doSpecialMDL, enableInit;
  BatchMode batchMode;
  bool enableEnd, enableGetTensorC, enableSetOrgShape, enableSetBias, enableSetTail, enableQuantVector,
      enableSetDefineData;
  uint8_t iterateMode;
  bool enableReuse, enableUBReuse, enableL1CacheUB, intraBlockPartSum;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType;
  bool enableDoubleCache, isBiasBatch = true, enableStaticPadZeros, isPartialOutput, enableMixDualMaster, isA2B2Shared,
                          isEnableChannelSplit, enableKdimReorderLoad, isCO1Shared;
};
struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulFuncParams {
  bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
  uint32_t doMTE2Preload;
  IterateOrder iterateOrder;
  ScheduleType scheduleType;
  bool enableReuse = true, enableUBReuse, isPartialOutput = false, isA2B2Shared = false, isEnableChannelSplit = false,
       enableKdimReorderLoad = false;
};
struct MatmulBatchParams {
  bool isNBatch;
  BatchMode batchMode;
  bool isBiasBatch = true;
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};
/// A configuration whose tiling is known when the kernel is compiled, which saves scalar time.
struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg;
};

constexpr MatmulConfig GetNormalConfig(bool = false, bool = false, bool = false, BatchMode = {}, bool = true,
                                       IterateOrder order = IterateOrder::UNDEF, ScheduleType = {},
                                       bool unitFlag = true, bool = false) {
  return {.doNorm = true, .enUnitFlag = unitFlag, .iterateOrder = order};
}
constexpr MatmulConfig GetMDLConfig(bool = false, bool = false, uint32_t preload = 0, bool = false, bool = false,
                                    bool = false, bool unitFlag = false, bool = true, bool = true, bool = false,
                                    bool = false, bool reordersK = false, bool = false) {
  return {
      .doMultiDataLoad = true, .doMTE2Preload = preload, .enUnitFlag = unitFlag, .enableKdimReorderLoad = reordersK};
}
constexpr MatmulConfig GetSpecialMDLConfig(bool = false, bool = false, uint32_t preload = 0, bool = false, bool = false,
                                           bool = false) {
  return {.doMTE2Preload = preload, .enUnitFlag = false, .doSpecialMDL = true};
}
constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool = false, bool = false, BatchMode = {}) {
  return {.doBasicBlock = true, .basicM = m, .basicN = n, .basicK = k, .enUnitFlag = false};
}
inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(), CFG_IBSHARE_NORM = CFG_NORM;

namespace AscendC::Sim {
constexpr void configure(MatmulConfig& c, const MatmulShapeParams& p) {
  c.singleCoreM = p.singleCoreM, c.singleCoreN = p.singleCoreN, c.singleCoreK = p.singleCoreK;
  c.basicM = p.basicM, c.basicN = p.basicN, c.basicK = p.basicK;
}
constexpr void configure(MatmulConfig& c, const MatmulFuncParams& p) {
  c.doMTE2Preload = p.doMTE2Preload, c.iterateOrder = p.iterateOrder, c.enableKdimReorderLoad = p.enableKdimReorderLoad;
}
constexpr void configure(MatmulConfig& c, const MatmulBatchParams& p) { c.isBiasBatch = p.isBiasBatch; }
constexpr void configure(MatmulConfig&, const MatmulBiasParams&) {}
constexpr const MatmulConfig& config_of(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& config_of(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

inline void read_tiling(MatmulJob& job, const TCubeTiling& t) {
  job.base_m = t.baseM, job.base_n = t.baseN, job.base_k = t.baseK, job.step_m = t.stepM, job.step_n = t.stepN;
  job.step_ka = t.stepKa, job.step_kb = t.stepKb, job.depth_a = t.depthA1, job.depth_b = t.depthB1,
  job.db_l0c = t.dbL0C;
  job.single_m = t.singleCoreM, job.single_n = t.singleCoreN, job.walks_n = t.iterateOrder == 1;
}
/// Chooses the parts of a tiling that are 0, for `cores` cores.
inline void complete(TCubeTiling& t, Size cores, MatmulJob job = {}, bool chooses_order = false) {
  if (t.Kb == 0) t.Kb = t.Ka;
  if (t.singleCoreK == 0) t.singleCoreK = t.Ka;
  if (t.M <= 0 || t.N <= 0 || t.Ka <= 0) return;
  read_tiling(job, t);
  job.m = t.M, job.n = t.N, job.k = t.singleCoreK, job.bias.pitch = t.isBias;
  atlasim_host->choose_tiling(job, t.usedCoreNum > 0 ? t.usedCoreNum : cores);
  t.baseM = job.base_m, t.baseN = job.base_n, t.baseK = job.base_k, t.stepM = job.step_m, t.stepN = job.step_n;
  t.stepKa = job.step_ka, t.stepKb = job.step_kb, t.depthA1 = job.depth_a, t.depthB1 = job.depth_b,
  t.dbL0C = job.db_l0c;
  t.singleCoreM = job.single_m, t.singleCoreN = job.single_n, t.dbL0A = t.dbL0B = 2;
  if (chooses_order) t.iterateOrder = job.walks_n;
  if (t.usedCoreNum == 0) t.usedCoreNum = divide_up(t.M, t.singleCoreM) * divide_up(t.N, t.singleCoreN);
}
}  // namespace AscendC::Sim

template <MatmulConfigMode mode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  MatmulConfig config = mode == MatmulConfigMode::CONFIG_MDL          ? CFG_MDL
                        : mode == MatmulConfigMode::CONFIG_SPECIALMDL ? GetSpecialMDLConfig()
                                                                      : CFG_NORM;
  (AscendC::Sim::configure(config, params), ...);
  return config;
}

namespace AscendC {
using ::CubeFormat, ::MatmulConfig, ::TCubeTiling, ::CFG_NORM, ::CFG_MDL, ::GetMDLConfig, ::GetNormalConfig;
namespace tiling {
using ::TCubeTiling;
}

template <TPosition position, CubeFormat storage, class Element, bool transposable = false,
          LayoutMode batches = LayoutMode::NONE, bool = false, TPosition = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = storage;
  static constexpr LayoutMode layout = batches;
  static constexpr bool isTrans = transposable;
};
template <auto...>
struct MatmulCallBackFunc;

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t = 0) {
  MatmulApiStaticTiling tiling{};
  tiling.cfg = config;
  tiling.singleCoreM = config.singleCoreM, tiling.singleCoreN = config.singleCoreN,
  tiling.singleCoreK = config.singleCoreK;
  tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
  return tiling;
}

}  // namespace AscendC
