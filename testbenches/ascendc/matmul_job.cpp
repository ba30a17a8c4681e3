#include "testbenches/ascendc/matmul_job.h"

#include <set>

namespace atlasim::ascendc {

MatmulPlan plan_of(const device::MatmulJob& job) {
  const auto own = [](const device::Matrix& matrix) { return modelled(matrix.type).value_or(DataType::int32); };
  return {.m = job.m,
          .n = job.n,
          .k = job.k,
          .a_type = own(job.a),
          .c_type = own(job.c),
          .a_is_transposed = job.a.is_transposed,
          .b_layout = job.b.is_fractal      ? Layout::zn
                      : job.b.is_transposed ? Layout::nk
                                            : Layout::kn,
          .has_bias = job.bias.start != nullptr,
          .bias_type = own(job.bias),
          .schedule = job.is_norm      ? MatmulTemplate::norm
                      : job.is_special ? MatmulTemplate::special_mdl
                                       : MatmulTemplate::mdl,
          .tiling = {job.single_m, job.single_n, job.base_m, job.base_n, job.base_k, job.step_m, job.step_n,
                     job.step_ka, job.step_kb, job.depth_a, job.depth_b, job.db_l0c},
          .order = job.walks_n ? Axis::n : Axis::m,
          .preload = static_cast<Preload>(std::min(job.preload, 3U)),
          .unit_flag = job.unit_flag,
          .constant_tiling = job.is_constant,
          .k_stagger = job.staggers_k};
}

void complete_tiling(device::MatmulJob& job, const CoreConfig& core, Count cores) {
  MatmulPlan plan = plan_of(job);
  plan.has_bias = job.bias.pitch != 0;
  // A kernel takes one rectangle on each core, so the shares are settled first: those that load least.
  const auto shares = [cores](Count given, Count whole, Count base) {
    std::set<Count> sizes;
    for (Count parts = 1; parts <= cores; ++parts) {
      sizes.insert(std::min(whole, round_up(ceil_div(whole, parts), std::max(base, kFractalRows))));
    }
    return given != 0 ? std::set{given} : sizes;
  };
  std::tuple best{kNever, kNever, kNever};
  for (const Count rows : shares(job.single_m, job.m, job.base_m)) {
    for (const Count columns : shares(job.single_n, job.n, job.base_n)) {
      // Many kernels take no care of a short last share, so even ones are preferred.
      const bool is_even = job.m % rows == 0 && job.n % columns == 0;
      const std::tuple cost{std::max(cores, ceil_div(job.m, rows) * ceil_div(job.n, columns)),
                            rows * columns * (is_even ? 2 : 3), rows + columns};
      if (cost >= best) continue;
      best = cost;
      plan.m = plan.tiling.single_m = rows;
      plan.n = plan.tiling.single_n = columns;
    }
  }
  plan.choose_tiling(core, 1);
  job.walks_n = plan.default_order() == Axis::n;
  const Tiling& t = plan.tiling;
  std::tie(job.single_m, job.single_n, job.base_m, job.base_n, job.base_k, job.step_m, job.step_n) =
      std::tie(t.single_m, t.single_n, t.base_m, t.base_n, t.base_k, t.step_m, t.step_n);
  std::tie(job.step_ka, job.step_kb, job.depth_a, job.depth_b, job.db_l0c) =
      std::tie(t.step_ka, t.step_kb, t.depth_a, t.depth_b, t.db_l0c);
}

}  // namespace atlasim::ascendc
