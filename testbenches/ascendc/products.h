// The values of matrix products.
#pragma once

#include <functional>

#include "testbenches/ascendc/elements.h"

namespace atlasim::ascendc {

/// `Mmad`, on operands as they lie in L0. `bias` may be null.
void multiply_fractals(char* c, const char* a, const char* b, const char* bias, const device::Multiply& shape);

/// The Matmul class's product, on operands in global memory. `put` takes each row of C.
void multiply_matrices(const device::MatmulJob& job, const std::function<void(Count row, const char* elements)>& put);

}  // namespace atlasim::ascendc
