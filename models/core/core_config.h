// The parameters of an AI Core.
#pragma once

#include "models/core/instruction.h"

namespace atlasim {

/// A pipe that works inside the core.
struct UnitTiming {
  Duration gap;      ///< Between back-to-back instructions.
  Duration latency;  ///< Added once, from idle.
};

/// What a matmul's own scalar code costs between the instructions that it issues.
struct MatmulScalarCost {
  Duration start;
  Duration block;
  Duration fetch;
  Duration step;
};

struct CoreConfig {
  Count ai_cores = 0;
  Count vectors_per_core = 0;
  std::array<Bytes, kBuffers> buffer_sizes{};
  Count queue_depth = 0;
  Duration issue_time;
  Duration copy_issue_time;
  std::array<Duration, 2> start_times;  ///< By `CoreKind`.
  Duration sync_latency;
  RequestSizes request_sizes;

  CopyEngineConfig to_ub;
  CopyEngineConfig to_l1;
  CopyEngineConfig mte3;
  CopyEngineConfig fixpipe;
  double l0a_width = 0;
  double l0b_width = 0;
  double bias_width = 0;
  double vector_width = 0;
  Count cube_macs = 0;
  Count ub_bank_groups = 0;
  UnitTiming mte1;
  UnitTiming vector;
  UnitTiming cube;

  MatmulScalarCost matmul_library;
  MatmulScalarCost matmul_constant;
  MatmulScalarCost matmul_manual;

  void declare(Schema& schema);

  /// Multiply-adds a cycle. Against fp16, int8 goes twice as fast and fp32 a quarter as fast.
  [[nodiscard]] double cube_macs_of(DataType type) const {
    const Bytes element = atlasim::size_of(type);
    return static_cast<double>(cube_macs) * (element == 1 ? 2 : element == 2 ? 1 : 0.25);
  }
  /// Cores of one die.
  [[nodiscard]] Count cores(CoreKind kind) const { return ai_cores * (kind == CoreKind::cube ? 1 : vectors_per_core); }
  [[nodiscard]] Bytes size_of(Buffer buffer) const { return buffer_sizes[index(buffer)]; }
};

}  // namespace atlasim
