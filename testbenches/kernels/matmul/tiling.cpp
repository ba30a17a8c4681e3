// Chooses a tiling: the legal candidate that a rough estimate ranks first. The estimate only ranks;
// every time that a run reports comes from the simulation.
#include <limits>

#include "testbenches/kernels/matmul/plan.h"

namespace atlasim {
namespace {

using Candidates = std::vector<MatmulPlan>;

constexpr double kTypicalLatencyCycles = 400;

/// Replaces each candidate whose `field` is open with one for each of `values(candidate)`.
template <class Values>
void branch(Candidates& candidates, Count Tiling::*field, Values values) {
  Candidates branched;
  for (MatmulPlan& plan : candidates) {
    const std::vector<Count> choices = plan.tiling.*field != 0 ? std::vector{plan.tiling.*field} : values(plan);
    for (const Count choice : choices) {
      plan.tiling.*field = choice;
      branched.push_back(plan);
    }
  }
  candidates = std::move(branched);
}

/// Powers of two from `least` to `most`, cut down to the extent that they must cover.
std::vector<Count> sizes_for(Count extent, Count least, Count most) {
  std::vector<Count> sizes;
  for (Count size = least; size <= most && (sizes.empty() || size / 2 < extent); size *= 2) {
    sizes.insert(sizes.begin(), std::min(size, round_up(std::max<Count>(extent, 1), least)));
  }
  return sizes;
}

/// Cycles for one step's share of an operand's fetches, which requests in flight limit.
double fetch_cycles(const MatmulPlan& plan, const CoreConfig& core, Axis axis, Count reuse) {
  const OperandLayout layout = plan.layout(axis);
  const Count outer = axis == Axis::m ? plan.tiling.base_m : plan.tiling.base_n;
  const bool rows_run_along_k = axis == Axis::m ? !plan.a_is_transposed : plan.b_layout != Layout::kn;
  const Bytes row = (rows_run_along_k ? layout.chunk_steps * plan.tiling.base_k : outer) * size_of(plan.a_type);
  const double requests =
      ratio(outer * plan.tiling.base_k * size_of(plan.a_type), std::min(row, core.request_sizes.most));
  // Each fetch also waits once for its last answer.
  const double latencies = ratio(requests, core.to_l1.requests) + ratio(1, layout.chunk_steps);
  return ratio(latencies * kTypicalLatencyCycles, layout.holds_all_k ? reuse : 1);
}

double estimate(const MatmulPlan& plan, const CoreConfig& core, Count cores) {
  const Tiling& t = plan.tiling;
  const Bytes element = size_of(plan.a_type);
  const Count rows = ceil_div(std::min(plan.m, t.single_m), t.base_m);
  const Count columns = ceil_div(std::min(plan.n, t.single_n), t.base_n);
  const bool along_n = plan.default_order() == Axis::n;
  const double fetch =
      fetch_cycles(plan, core, Axis::m, along_n ? columns : 1) + fetch_cycles(plan, core, Axis::n, along_n ? 1 : rows);
  const double cube = ratio(t.base_m * t.base_n * t.base_k, core.cube_macs_of(plan.a_type));
  const double mte1 =
      ratio(t.base_m * t.base_k * element, core.l0a_width) + ratio(t.base_n * t.base_k * element, core.l0b_width);
  const bool l0_overlaps = 2 * std::max(t.base_m, t.base_n) * t.base_k * element <= core.size_of(Buffer::l0b);
  const double inside =
      std::max(l0_overlaps ? std::max(cube, mte1) : cube + mte1, Clock{2e9}.exact_cycles(plan.scalar_cost(core).step));
  const auto overlaps = [&](Axis axis) {
    return plan.layout(axis).rotating_slots != 1 || (plan.layout(axis).holds_all_k && along_n == (axis == Axis::m));
  };
  // Even with overlap, the lesser of the two shows a little, which also settles ties.
  const double step =
      std::max(fetch, inside) + std::min(fetch, inside) * (overlaps(Axis::m) && overlaps(Axis::n) ? 0.1 : 1);
  const double store = kTypicalLatencyCycles + ratio(t.base_m * t.base_n * size_of(plan.c_type), core.fixpipe.width);
  const double block = step * static_cast<double>(plan.steps()) + ratio(store, t.db_l0c);
  const Count waves = ceil_div(ceil_div(plan.m, t.single_m) * ceil_div(plan.n, t.single_n), cores);
  return block * static_cast<double>(waves * rows * columns) +
         fetch * static_cast<double>(std::min(t.step_ka, t.step_kb));
}

}  // namespace

void MatmulPlan::choose_tiling(const CoreConfig& core, Count cores) {
  // With the block given, the rest has Ascend C's defaults; else it is chosen too.
  const bool is_open = tiling.base_m == 0 || tiling.base_n == 0 || tiling.base_k == 0;
  const bool is_norm = schedule == MatmulTemplate::norm;
  const auto one = [](const MatmulPlan&) { return std::vector<Count>{1}; };
  const auto steps_in_k = [&](const MatmulPlan& plan) {
    if (!is_open || is_norm) return one(plan);
    return plan.steps() <= 8 ? std::vector{plan.steps(), ceil_div(plan.steps(), 2)}
                             : std::vector<Count>{8, 4, 1, plan.steps()};
  };
  const auto depths = [&](Count chunk) { return is_norm ? std::vector<Count>{2, 1} : std::vector{2 * chunk, chunk}; };
  const auto singles = [&](Count extent, Count base, Count other_blocks) {
    return std::vector{base, base * ceil_div(ceil_div(extent, base), std::max<Count>(1, cores / other_blocks))};
  };

  const auto within = [](Count extent, Count single) { return single == 0 ? extent : std::min(extent, single); };

  Candidates candidates{*this};
  branch(candidates, &Tiling::base_m,
         [&](const MatmulPlan&) { return sizes_for(within(m, tiling.single_m), kFractalRows, 256); });
  branch(candidates, &Tiling::base_n,
         [&](const MatmulPlan&) { return sizes_for(within(n, tiling.single_n), kFractalRows, 256); });
  branch(candidates, &Tiling::base_k,
         [&](const MatmulPlan&) { return sizes_for(k, strip_width(a_type), 256 / size_of(a_type)); });
  branch(candidates, &Tiling::step_m, one);
  branch(candidates, &Tiling::step_n, one);
  branch(candidates, &Tiling::db_l0c, [&](const MatmulPlan& plan) {
    return is_open ? std::vector<Count>{1, 2} : one(plan);
  });
  branch(candidates, &Tiling::step_ka, steps_in_k);
  branch(candidates, &Tiling::step_kb, steps_in_k);
  branch(candidates, &Tiling::depth_a,
         [&](const MatmulPlan& plan) { return depths(plan.tiling.step_m * plan.tiling.step_ka); });
  branch(candidates, &Tiling::depth_b,
         [&](const MatmulPlan& plan) { return depths(plan.tiling.step_n * plan.tiling.step_kb); });
  // If none is legal, the smallest stays, and its objection tells the user why.
  MatmulPlan smallest = candidates.back();
  if (tiling.db_l0c == 0) smallest.tiling.db_l0c = 1;
  std::erase_if(candidates, [&](const MatmulPlan& plan) { return plan.objection(core).has_value(); });
  if (candidates.empty()) candidates = {smallest};
  branch(candidates, &Tiling::single_m,
         [&](const MatmulPlan& plan) { return singles(m, plan.tiling.base_m, ceil_div(n, plan.tiling.base_n)); });
  branch(candidates, &Tiling::single_n,
         [&](const MatmulPlan& plan) { return singles(n, plan.tiling.base_n, ceil_div(m, plan.tiling.single_m)); });

  double best = std::numeric_limits<double>::infinity();
  for (const MatmulPlan& plan : candidates) {
    const double cycles = estimate(plan, core, cores);
    if (cycles < best) std::tie(best, tiling) = std::pair(cycles, plan.tiling);
  }
}

}  // namespace atlasim
