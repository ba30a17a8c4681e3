#include "testbenches/ascendc/products.h"

#include <algorithm>
#include <vector>

#include "testbenches/kernels/matmul/plan.h"

namespace atlasim::ascendc {
namespace {

void decode_run(Type type, const char* elements, Count first, double* values, Count count) {
  decode(static_cast<DataType>(type), reinterpret_cast<const std::byte*>(elements) + first * facts(type).bytes,
         {values, count});
}

/// A row-major copy of a matrix whose elements lie together in runs of `run` along a row or, if
/// `is_transposed`, down a column. `place` gives the start of a run from its row and column.
template <class Place>
std::vector<double> unpack(Type type, const char* elements, Count rows, Count columns, bool is_transposed, Count run,
                           Place place) {
  std::vector<double> matrix(rows * columns);
  std::vector<double> values(run);
  const Count lines = is_transposed ? columns : rows;
  const Count length = is_transposed ? rows : columns;
  for (Count line = 0; line < lines; ++line) {
    for (Count start = 0; start < length; start += run) {
      const Count count = std::min(run, length - start);
      decode_run(type, elements, is_transposed ? place(start, line) : place(line, start), values.data(), count);
      for (Count i = 0; i < count; ++i) {
        matrix[is_transposed ? (start + i) * columns + line : line * columns + start + i] = values[i];
      }
    }
  }
  return matrix;
}

/// C += A x B, in panels of B that stay in the host's cache. Not `multiply_add`, whose sums `--check-data` holds to
/// these.
void accumulate(std::vector<double>& c, const std::vector<double>& a, const std::vector<double>& b, Count m, Count n,
                Count k) {
  constexpr Count kPanel = 128;
  for (Count left = 0; left < n; left += kPanel) {
    const Count width = std::min(kPanel, n - left);
    for (Count top = 0; top < k; top += kPanel) {
      for (Count row = 0; row < m; ++row) {
        double* sums = &c[row * n + left];
        for (Count step = top; step < std::min(top + kPanel, k); ++step) {
          const double factor = a[row * k + step];
          const double* terms = &b[step * n + left];
          for (Count i = 0; i < width; ++i) sums[i] += factor * terms[i];
        }
      }
    }
  }
}

std::vector<double> unpack(const device::Matrix& matrix, Count rows, Count columns) {
  const Count width = kStripBytes / facts(matrix.type).bytes;
  const Count run = matrix.is_fractal ? width : matrix.is_transposed ? rows : columns;
  return unpack(matrix.type, matrix.start, rows, columns, matrix.is_transposed, run, [&](Count row, Count column) {
    if (matrix.is_transposed) std::swap(row, column);
    return matrix.is_fractal ? column * matrix.pitch + row * width : row * matrix.pitch + column;
  });
}

}  // namespace

void multiply_fractals(char* c, const char* a, const char* b, const char* bias, const device::Multiply& shape) {
  const Count width = kStripBytes / facts(shape.type).bytes;
  const Count depth = round_up(shape.k, shape.aligns_k ? kFractalRows : width);
  const Type sum_type = shape.type == Type::int8 ? Type::int32 : Type::fp32;
  // A single row of A is a plain vector.
  const auto in_a = [&](Count row, Count k) {
    return shape.m == 1 ? k : round_down(row, kFractalRows) * depth + k * kFractalRows + row % kFractalRows * width;
  };
  const auto in_b = [&](Count k, Count column) { return k * round_up(shape.n, kFractalRows) + column * width; };
  const auto in_c = [&](Count row, Count column) {
    return column * round_up(shape.m, kFractalRows) + row * kFractalRows;
  };
  const auto in_bias = [](Count /*row*/, Count column) { return column; };

  std::vector<double> sums = bias != nullptr     ? unpack(sum_type, bias, shape.m, shape.n, false, shape.n, in_bias)
                             : shape.accumulates ? unpack(sum_type, c, shape.m, shape.n, false, kFractalRows, in_c)
                                                 : std::vector<double>(shape.m * shape.n);
  accumulate(sums, unpack(shape.type, a, shape.m, shape.k, false, width, in_a),
             unpack(shape.type, b, shape.k, shape.n, true, width, in_b), shape.m, shape.n, shape.k);
  for (Count row = 0; row < shape.m; ++row) {
    for (Count column = 0; column < shape.n; column += kFractalRows) {
      set_values(sum_type, {&sums[row * shape.n + column], std::min(kFractalRows, shape.n - column)},
                 c + in_c(row, column) * kSumBytes);
    }
  }
}

void multiply_matrices(const device::MatmulJob& job, const std::function<void(Count row, const char* elements)>& put) {
  std::vector<double> sums =
      job.bias.start != nullptr ? unpack(job.bias, job.m, job.n) : std::vector<double>(job.m * job.n);
  accumulate(sums, unpack(job.a, job.m, job.k), unpack(job.b, job.k, job.n), job.m, job.n, job.k);
  std::vector<char> elements(job.n * facts(job.c.type).bytes);
  for (Count row = 0; row < job.m; ++row) {
    set_values(job.c.type, {&sums[row * job.n], job.n}, elements.data());
    put(row, elements.data());
  }
}

}  // namespace atlasim::ascendc
