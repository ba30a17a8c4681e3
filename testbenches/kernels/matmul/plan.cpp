#include "testbenches/kernels/matmul/plan.h"

#include <fmt/core.h>

#include "testbenches/kernels/common_keys.h"

namespace atlasim {
namespace {

using Objection = std::optional<MatmulObjection>;

/// One operand's share of a tiling, with Ascend C's names for it.
struct OperandTiling {
  Count base;
  Count step;
  Count step_k;
  Count depth;
  const char* step_name;
  const char* step_k_name;
  const char* depth_name;
};

OperandTiling operand_tiling(const Tiling& t, Axis axis) {
  if (axis == Axis::m) return {t.base_m, t.step_m, t.step_ka, t.depth_a, "stepM", "stepKa", "depthA1"};
  return {t.base_n, t.step_n, t.step_kb, t.depth_b, "stepN", "stepKb", "depthB1"};
}

Objection shape_objection(const MatmulPlan& plan) {
  const Tiling& t = plan.tiling;
  for (const auto& [key, value, unit] : {std::tuple{"baseM", t.base_m, kFractalRows},
                                         {"baseN", t.base_n, kFractalRows},
                                         {"baseK", t.base_k, strip_width(plan.a_type)}}) {
    if (value % unit != 0) {
      return {{fmt::format("tiling.{}", key), fmt::format("must be a multiple of {}, the side of a fractal", unit)}};
    }
  }
  if (plan.schedule == MatmulTemplate::norm) return {};
  for (const Axis axis : {Axis::m, Axis::n}) {
    const OperandTiling o = operand_tiling(t, axis);
    if (o.depth < o.step * o.step_k) {
      return {{fmt::format("tiling.{}", o.depth_name), fmt::format("must hold one chunk: at least {} x {} = {}",
                                                                   o.step_name, o.step_k_name, o.step * o.step_k)}};
    }
  }
  const Count longer = std::max(t.step_ka, t.step_kb);
  if (longer < plan.steps() && longer % std::min(t.step_ka, t.step_kb) != 0) {
    return {{"tiling.stepKa", "one of stepKa and stepKb must divide the other, unless it covers all of K"}};
  }
  return {};
}

Objection buffer_objection(const MatmulPlan& plan, const CoreConfig& core) {
  const Tiling& t = plan.tiling;
  const Bytes a_slice = t.base_m * t.base_k * size_of(plan.a_type);
  const Bytes b_slice = t.base_n * t.base_k * size_of(plan.a_type);
  const Bytes bias = plan.has_bias ? t.base_n * kSumBytes : 0;
  struct Need {
    Buffer buffer;
    Bytes bytes;
    const char* key;
    const char* what;
  };
  for (const Need& need : {Need{Buffer::l0a, a_slice, "baseM", "baseM x baseK elements"},
                           Need{Buffer::l0b, b_slice, "baseN", "baseN x baseK elements"},
                           Need{Buffer::l0c, t.base_m * t.base_n * kSumBytes * t.db_l0c * plan.blocks_at_once(),
                                t.db_l0c > 1 ? "dbL0C" : "baseN",
                                plan.blocks_at_once() > 1 ? "dbL0C x stepN blocks of baseM x baseN sums"
                                                          : "dbL0C blocks of baseM x baseN sums"},
                           Need{Buffer::bias, bias, "baseN", "baseN bias values"},
                           Need{Buffer::l1, t.depth_a * a_slice + t.depth_b * b_slice + bias, "depthA1",
                                plan.has_bias ? "depthA1 slices of A, depthB1 of B and the bias"
                                              : "depthA1 slices of A and depthB1 of B"}}) {
    const auto reason = overflow_of(core, need.buffer, need.bytes, need.what);
    if (reason) return {{fmt::format("tiling.{}", need.key), *reason}};
  }
  return {};
}

Objection preload_objection(const MatmulPlan& plan) {
  if (plan.preload == Preload::none) return {};
  if (plan.preload == Preload::k || plan.preload == Preload::k_across) {
    if (plan.schedule == MatmulTemplate::norm) {
      return {{"preload", "preload in K needs the mdl, special_mdl or manual template"}};
    }
    if (plan.layout(Axis::m).rotating_slots + plan.layout(Axis::n).rotating_slots > 2) return {};
    return {{"preload",
             "preload in K needs a double-buffered operand: depthA1 = stepM x stepKa x 2, or depthB1 = stepN x stepKb "
             "x 2"}};
  }
  if (plan.schedule != MatmulTemplate::mdl && plan.schedule != MatmulTemplate::special_mdl) {
    return {{"preload", "preload in M or N needs the MDL template (mdl or special_mdl)"}};
  }
  const OperandTiling o = operand_tiling(plan.tiling, plan.preload == Preload::m ? Axis::m : Axis::n);
  if (plan.k > plan.tiling.base_k * o.step_k) {
    return {{"preload", fmt::format("preload needs all of K in L1: K <= baseK x {}, but {} > {} x {}", o.step_k_name,
                                    plan.k, plan.tiling.base_k, o.step_k)}};
  }
  if (o.depth != o.step * o.step_k * 2) {
    return {{"preload", fmt::format("preload needs its operand double buffered: {} = {} x {} x 2 = {}, not {}",
                                    o.depth_name, o.step_name, o.step_k_name, o.step * o.step_k * 2, o.depth)}};
  }
  return {};
}

}  // namespace

OperandLayout MatmulPlan::layout(Axis axis) const {
  const OperandTiling o = operand_tiling(tiling, axis);
  const Bytes slice = o.base * tiling.base_k * size_of(a_type);
  if (schedule == MatmulTemplate::norm) {
    if (o.depth >= steps()) return {o.base, 1, steps(), 0, slice, true};
    return {o.base, 1, o.depth - std::min<Count>(o.depth, 2), std::min<Count>(o.depth, 2), slice, false};
  }
  // A chunk spans several blocks only if it is still there when the walk reaches them.
  const bool holds_all_k = o.step_k >= steps();
  const Count blocks = holds_all_k ? o.step : axis == Axis::n ? blocks_at_once() : 1;
  const Count chunk = o.step * o.step_k;
  return {blocks * o.base, std::min(o.step_k, steps()), 0, o.depth >= 2 * chunk ? 2U : 1U, chunk * slice, holds_all_k};
}

const MatmulScalarCost& MatmulPlan::scalar_cost(const CoreConfig& core) const {
  if (schedule == MatmulTemplate::manual) return core.matmul_manual;
  return constant_tiling ? core.matmul_constant : core.matmul_library;
}

Axis MatmulPlan::default_order() const {
  if (!layout(Axis::m).holds_all_k) return Axis::m;
  if (!layout(Axis::n).holds_all_k) return Axis::n;
  // The operand that changes along the walk is fetched again for each line of the walk.
  const Count rows = std::min(m, tiling.single_m);
  const Count columns = std::min(n, tiling.single_n);
  const Count row_chunks = ceil_div(rows, layout(Axis::m).chunk_outer);
  const Count column_chunks = ceil_div(columns, layout(Axis::n).chunk_outer);
  const Count along_m = columns + rows * (row_chunks > 1 ? column_chunks : 1);
  const Count along_n = rows + columns * (column_chunks > 1 ? row_chunks : 1);
  return along_n < along_m ? Axis::n : Axis::m;
}

std::optional<MatmulObjection> MatmulPlan::objection(const CoreConfig& core) const {
  if (auto found = shape_objection(*this)) return found;
  if (auto found = buffer_objection(*this, core)) return found;
  return preload_objection(*this);
}

}  // namespace atlasim
