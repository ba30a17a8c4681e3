// The order in which one cube core issues a matmul. All templates share it.
#pragma once

#include "models/core/program.h"
#include "testbenches/kernels/matmul/plan.h"

namespace atlasim {

/// A matrix in global memory: the address of its first element, and the bytes from row to row as stored.
struct MatrixInMemory {
  Address address = 0;
  Bytes pitch = 0;
  Attributes attributes{};  ///< For C, `atomic` makes the stores accumulate.
};

struct MatmulOperands {
  MatrixInMemory a;
  MatrixInMemory b;
  MatrixInMemory c;
  MatrixInMemory bias;
};

/// A part of C, in elements.
struct Rectangle {
  Span rows;
  Span columns;
};

/// The scalar time that a matmul takes to set itself up, once a kernel.
void start_matmul(Program& program, const MatmulPlan& plan);

/// Issues the rectangles that `next` yields, until it yields none. `plan` must have no objection. It
/// uses L1, L0 and the flags between the cube core's pipes from their start, leaves those flags
/// balanced, and computes C if the run carries data. `core` is the core's number, for the K stagger.
void issue_matmul(Program& program, const MatmulPlan& plan, const MatmulOperands& operands, Count core,
                  const std::function<std::optional<Rectangle>()>& next);

}  // namespace atlasim
