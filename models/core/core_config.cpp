#include "models/core/core_config.h"

#include <boost/algorithm/string/case_conv.hpp>

#include "models/common/schema.h"

namespace atlasim {
namespace {

void declare_engine(Schema& schema, CopyEngineConfig& engine, const std::string& name, const std::string& what) {
  engine.declare(schema, name, what);
  schema.duration(name + ".latency", engine.latency, what + ": to the fabric and back");
}

void declare_unit(Schema& schema, const std::string& name, UnitTiming& timing) {
  schema.duration(name + ".gap", timing.gap, "Between back-to-back instructions");
  schema.duration(name + ".latency", timing.latency, "From the end of an instruction's work to its result");
}

void declare_matmul(Schema& schema, const std::string& name, const std::string& what, MatmulScalarCost& cost) {
  schema.duration(name + ".start", cost.start, what + ": scalar code before the first block");
  schema.duration(name + ".block", cost.block, what + ": scalar code for each block");
  schema.duration(name + ".fetch", cost.fetch, what + ": scalar code for each fetch into L1");
  schema.duration(name + ".step", cost.step, what + ": scalar code for each step");
}

}  // namespace

void CoreConfig::declare(Schema& schema) {
  schema.count("core.count", ai_cores, {1, 256}, "AI Cores of one die; each is one cube core and its vector cores");
  schema.count("core.vectors", vectors_per_core, {1, 4}, "Vector cores of one AI Core");
  for (std::size_t buffer = 0; buffer < kBuffers; ++buffer) {
    const std::string name(kBufferNames[buffer]);
    schema.size("core.buffers." + boost::to_lower_copy(name), buffer_sizes[buffer], {512, 16 * kMiB},
                "Capacity of " + name);
  }
  schema.count("core.queue_depth", queue_depth, {1, 4096}, "Instructions that wait in one pipe");
  schema.duration("core.issue_time", issue_time, "Scalar time for a flag or a computation");
  schema.duration("core.copy_issue_time", copy_issue_time, "Scalar time for a copy to or from global memory");
  for (const CoreKind kind : {CoreKind::vector, CoreKind::cube}) {
    schema.duration(fmt::format("core.{}.start_time", name_of(kind)), start_times[static_cast<std::size_t>(kind)],
                    "A kernel's prologue on this kind of core, with a cold instruction cache");
  }
  schema.duration("core.sync_latency", sync_latency, "A signal from one core to others");
  schema.size("core.smallest_request", request_sizes.least, {32, kMaxTransactionBytes}, "Request of a misaligned row")
      .power_of_two();
  schema.size("core.largest_request", request_sizes.most, {32, kMaxTransactionBytes}, "Request of an aligned row")
      .power_of_two();

  declare_engine(schema, to_ub, "core.mte2.ub", "MTE2 of a vector core");
  declare_engine(schema, to_l1, "core.mte2.l1", "MTE2 of a cube core");
  schema.size("core.mte2.l1.nd2nz_buffer", to_l1.fractal_buffer, {512, 16 * kMiB},
              "MTE2 of a cube core: data of ND to NZ requests in flight");
  schema.count("core.mte2.l1.nd2nz_overlap", to_l1.fractal_overlap, {0, 4096},
               "MTE2 of a cube core: requests of earlier ND to NZ copies that may be open as the next starts");
  declare_engine(schema, mte3, "core.mte3", "MTE3");
  declare_engine(schema, fixpipe, "core.fixpipe", "Fixpipe");
  schema.width("core.mte1.l0a_width", l0a_width, "From L1 to L0A");
  schema.width("core.mte1.l0b_width", l0b_width, "From L1 to L0B");
  schema.width("core.mte1.bias_width", bias_width, "From L1 to the bias table");
  declare_unit(schema, "core.mte1", mte1);
  schema.width("core.vector.width", vector_width, "Of each operand of a plain vector operation");
  schema.count("core.vector.bank_groups", ub_bank_groups, {1, 64}, "Groups of 32 B banks in UB; one read each a cycle");
  declare_unit(schema, "core.vector", vector);
  schema.count("core.cube.macs", cube_macs, {1, 1 << 20}, "fp16 multiply-adds a cycle");
  declare_unit(schema, "core.cube", cube);

  declare_matmul(schema, "matmul.library", "Matmul API", matmul_library);
  declare_matmul(schema, "matmul.constant", "Matmul API with constant tiling", matmul_constant);
  declare_matmul(schema, "matmul.manual", "Hand-written matmul", matmul_manual);
}

}  // namespace atlasim
