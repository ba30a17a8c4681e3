// The Matmul class, on the cube core itself or at a vector core's request.
#include "testbenches/ascendc/device_core.h"
#include "testbenches/ascendc/matmul_job.h"
#include "testbenches/ascendc/products.h"
#include "testbenches/kernels/matmul/schedule.h"

namespace atlasim::ascendc {
namespace {

/// The rows of a matrix as it is stored.
device::Rows stored_rows(const device::Matrix& matrix, Count rows, Count columns) {
  const Bytes element = facts(matrix.type).bytes;
  if (matrix.is_transposed) std::swap(rows, columns);
  if (matrix.is_fractal) {
    return {matrix.start, matrix.skips_l2, rows * kStripBytes, ceil_div(columns * element, kStripBytes),
            matrix.pitch * kStripBytes};
  }
  return {matrix.start, matrix.skips_l2, columns * element, rows, matrix.pitch * element};
}

}  // namespace

void DeviceCore::start_matmul(At at, const device::MatmulJob& job) {
  const Call call(*this, at);
  if (is_cube()) return atlasim::start_matmul(program_, plan_of(job));
  if (!is_mix) fault("Matmul needs a cube core: set `core: cube` or `core: mix`");
  has_matmul_client_ = true;
}

void DeviceCore::matmul(At at, const device::MatmulJob& job) {
  const Call call(*this, at);
  if (job.m * job.n * job.k == 0) return;
  if (job.a.type != job.b.type || job.a.type > Type::int8 || !modelled(job.c.type)) {
    fault("Matmul takes A and B of one type: half, bfloat16_t, float or int8_t");
  }
  if (job.b.is_fractal && job.b.is_transposed) fault("a B that is both NZ and transposed is not supported");
  if (is_cube()) return run_matmul(job);
  if (!has_matmul_client_) fault("Matmul is used before REGIST_MATMUL_OBJ");
  ask_cube(job);
  program_.await(grid_.meeting(Grid::Meeting::reply, number_, 0, 1, 1), 0);
  program_.catch_up();
}

void DeviceCore::run_matmul(const device::MatmulJob& job) {
  MatmulPlan plan = plan_of(job);
  plan.tiling.single_m = job.m;
  plan.tiling.single_n = job.n;
  plan.choose_tiling(program_.config(), 1);
  if (const auto objection = plan.objection(program_.config())) {
    fault(fmt::format("Matmul: {}: {}", objection->key, objection->reason));
  }

  const auto operand = [this](const device::Matrix& matrix, Count rows, Count columns, bool is_write) {
    const Transfer whole = transfer(stored_rows(matrix, rows, columns), is_write);
    return MatrixInMemory{whole.address, whole.pitch, whole.attributes};
  };
  MatmulOperands operands{operand(job.a, job.m, job.k, false), operand(job.b, job.k, job.n, false),
                          operand(job.c, job.m, job.n, true), operand(job.bias, plan.has_bias ? 1 : 0, job.n, false)};
  const device::Combine combine_by = job.combine != device::Combine::none ? job.combine : registers.combine;
  operands.c.attributes.atomic = static_cast<Atomic>(combine_by);
  operands.c.attributes.atomic_type = plan.c_type;
  if (grid_.has_data) {
    multiply_matrices(job, [&](Count row, const char* elements) {
      Rows target = stored_rows(job.c, 1, job.n);
      target.start += row * target.pitch;
      put(target, elements, job.c.type, combine_by);
    });
  }
  std::optional<Rectangle> whole = Rectangle{{0, job.m}, {0, job.n}};
  issue_matmul(program_, plan, operands, number_, [&] { return std::exchange(whole, std::nullopt); });
}

void DeviceCore::ask_cube(const std::optional<device::MatmulJob>& job) {
  // The cube may read what this core has just stored.
  order(Pipe::mte3, Pipe::scalar);
  program_.catch_up();
  grid_.requests[group_].push_back({number_, job, program_.where()});
  program_.signal(Pipe::scalar, grid_.meeting(Grid::Meeting::request, group_, 0, 1, 1), 0);
}

void DeviceCore::serve_matmuls(At at) {
  const Call call(*this, at);
  std::deque<Grid::Request>& requests = grid_.requests[group_];
  for (Count clients = grid_.vectors; clients > 0; requests.pop_front()) {
    program_.at({at.file, at.line});
    program_.await(grid_.meeting(Grid::Meeting::request, group_, 0, 1, 1), 0);
    program_.catch_up();
    const Grid::Request& request = requests.front();
    program_.at(request.where);
    if (request.job) {
      run_matmul(*request.job);
      program_.signal(Pipe::fixpipe, grid_.meeting(Grid::Meeting::reply, request.from, 0, 1, 1), 0);
    } else {
      --clients;
    }
  }
}

char* DeviceCore::staging(At at, unsigned slot, Size bytes) {
  const Call call(*this, at);
  Allocation*& space = staging_.at(slot);
  if (space == nullptr || space->bytes < bytes) {
    space = &grid_.memory.allocate("Matmul's workspace", std::max(bytes, kMiB));
  }
  return space->start();
}

}  // namespace atlasim::ascendc
