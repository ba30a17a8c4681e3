// A matmul's shape, tiling and options, with the rules that they must obey.
#pragma once

#include <optional>

#include "models/core/core_config.h"

namespace atlasim {

inline constexpr Bytes kSumBytes = 4;  ///< An element of L0C or of the bias table.

/// The elements in a row of a fractal.
constexpr Count strip_width(DataType type) { return kStripBytes / size_of(type); }

enum class MatmulTemplate : std::uint8_t { mdl, norm, special_mdl, manual };
enum class Layout : std::uint8_t { kn, nk, zn };
enum class Axis : std::uint8_t { m, n };
enum class Preload : std::uint8_t { none, m, n, k, k_across };

/// Ascend C's TCubeTiling. 0 stands for "not chosen yet".
struct Tiling {
  Count single_m = 0;
  Count single_n = 0;
  Count base_m = 0;
  Count base_n = 0;
  Count base_k = 0;
  Count step_m = 0;
  Count step_n = 0;
  Count step_ka = 0;
  Count step_kb = 0;
  Count depth_a = 0;
  Count depth_b = 0;
  Count db_l0c = 0;
};

/// A broken rule, and the workload key to blame.
struct MatmulObjection {
  std::string key;
  std::string reason;
};

/// How A or B lies in L1. "Outer" is the operand's axis that is not K.
struct OperandLayout {
  Count chunk_outer = 0;  ///< Elements that one fetch spans.
  Count chunk_steps = 0;
  Count held_slots = 0;  ///< Under norm: steps that stay, behind one "free" flag.
  Count rotating_slots = 0;
  Bytes slot_bytes = 0;
  bool holds_all_k = false;
};

struct MatmulPlan {
  Count m = 0;
  Count n = 0;
  Count k = 0;
  DataType a_type = DataType::fp16;  ///< B's too.
  DataType c_type = DataType::fp32;
  bool a_is_transposed = false;
  Layout b_layout{};
  bool has_bias = false;
  DataType bias_type = DataType::fp32;
  MatmulTemplate schedule{};
  Tiling tiling;
  Axis order{};
  Preload preload{};
  bool unit_flag = false;
  bool constant_tiling = false;
  bool k_stagger = false;

  [[nodiscard]] Count steps() const { return ceil_div(k, tiling.base_k); }
  /// Blocks side by side that L0C sums at once: more than one only under special_mdl.
  [[nodiscard]] Count blocks_at_once() const { return schedule == MatmulTemplate::special_mdl ? tiling.step_n : 1; }
  /// A's with `Axis::m`, and B's with `Axis::n`.
  [[nodiscard]] OperandLayout layout(Axis axis) const;
  [[nodiscard]] const MatmulScalarCost& scalar_cost(const CoreConfig& core) const;

  /// Fills in the parts of the tiling that are 0, so that `cores` cores finish soon.
  void choose_tiling(const CoreConfig& core, Count cores);
  /// The order that Ascend C takes when none is given.
  [[nodiscard]] Axis default_order() const;
  /// The first rule that the plan breaks on this core, if any.
  [[nodiscard]] std::optional<MatmulObjection> objection(const CoreConfig& core) const;
};

}  // namespace atlasim
