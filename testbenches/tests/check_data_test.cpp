// --check-data: hazards between pipes, atomic stores, and real bytes through the GPUs.
#include <fmt/core.h>

#include "platforms/chip.h"
#include "platforms/platform.h"
#include "testbenches/kernels/test_data.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// Loads a tile, adds, stores, and loads over it again, with every flag but the one numbered `missing`.
std::string hazard_without_flag(int missing) {
  return in_child([missing] {
    const Platform platform("atlas-a2");
    Chip chip("chip", platform.config());
    chip.cores(CoreKind::vector)[0].check_hazards();
    const Transfer memory{chip.context.pages.allocate(kKiB, Placement::die0).value(), kKiB};
    chip.launch(CoreKind::vector, 1, [&](Program& program, Count /*core*/) {
      const Region in{Buffer::ub, 0, kKiB};
      const Region out{Buffer::ub, kKiB, kKiB};
      const auto then = [&](int flag, Pipe from, Pipe to) {
        if (flag != missing) {
          program.set_flag(from, to, 0);
          program.wait_flag(from, to, 0);
        }
        program.work({5000});  // So long that the order is right by luck, and the data too.
        program.at({"kernel.cpp", static_cast<unsigned>(11 + flag)});
      };
      program.at({"kernel.cpp", 10});
      program.load(in, memory);
      then(0, Pipe::mte2, Pipe::vector);
      program.vector("add", out, {in, in}, {256, 4});
      then(1, Pipe::vector, Pipe::mte3);
      program.store(memory, out);
      then(2, Pipe::mte3, Pipe::mte2);
      program.load(out, memory);
    });
    chip.run();
    return std::string("no hazard");
  });
}

TEST(CheckData, AMissingFlagIsAHazardThatNamesBothInstructions) {
  EXPECT_EQ(hazard_without_flag(-1), "no hazard");
  for (const int flag : {0, 1}) {
    const std::string message = hazard_without_flag(flag);
    EXPECT_CONTAINS(message, "hazard");
    EXPECT_CONTAINS(message, "add");
    EXPECT_CONTAINS(message, fmt::format("kernel.cpp:{}", 10 + flag));
    EXPECT_CONTAINS(message, fmt::format("kernel.cpp:{}", 11 + flag));
  }
  EXPECT_CONTAINS(hazard_without_flag(2), "kernel.cpp:13");
}

TEST(CheckData, AMismatchNamesTheFirstWrongAddress) {
  const std::string message = in_child([] {
    const Platform platform("h100");
    Chip chip("chip", platform.config(), {.carries_data = true, .has_cores = false});
    Tensor z{"z", DataType::fp32, kKiB};
    z.address = chip.context.pages.allocate(z.bytes, Placement::die0).value();
    chip.run();
    fill_tensor(chip, z, test_values(z));
    for (const Bytes offset : {0x102, 0x300}) chip.write(z.address + offset, std::array{std::byte{0x7F}});
    return std::to_string(compare_tensor(chip, z, test_values(z)));
  });
  EXPECT_CONTAINS(message, "wrong data at address 0x100: element 64 of z");
}

/// The L2 is so small that lines are evicted, dirty or partly written, all the time.
Json checked_run(const std::string& platform, const std::string& workload) {
  const Scratch scratch;
  const std::string text =
      fmt::format("{{platform: {{base: {}, l2: {{capacity: 96 KiB, banks: 4}}}}, {}}}", platform, workload);
  Json result = scratch.run(text, {"--check-data"});
  Json unchecked = result;
  unchecked.erase("check");
  EXPECT_EQ(unchecked, scratch.run(text)) << "checking changed the result of " << text;
  return result;
}

TEST(CheckData, GpuKernelsMoveTheRightBytes) {
  for (const char* platform : {"h100", "a800", "rtx-4060ti", "fermi"}) {
    for (const char* workload : {
             "kernel: add, dtype: fp16, shape: [70, 1503], x_columns: 501, cache: {y: evict_first}",
             "kernel: add, dtype: fp32, shape: [61, 700], grid: [2, 3], tile: [7, 90], cache: {z: disable}",
             "kernel: stream, op: copy, dtype: int8, shape: [33, 5001], tile: [3, 2500], column_slices: 2",
             "kernel: stream, op: write, dtype: bf16, shape: [3, 9001], cores: 5, share: rotated",
             "kernel: copy, bytes: 150001, element_size: 1, source_shift: 5, destination_shift: 70, prefetch: 256",
         }) {
      const Json result = checked_run(platform, workload);
      EXPECT_EQ(at(result, "check.compared_bytes"), at(result, "tensors.z.bytes")) << platform << ", " << workload;
    }
  }
}

TEST(CheckData, AtomicStoresOfAllCoresAddUp) {
  for (const char* platform : {"atlas-a2", "h100"}) {
    for (const char* workload : {
             "kernel: stream, op: write, atomic: true, dtype: fp32, shape: [20, 700], cores: 7, share: all, passes: 2",
             "kernel: stream, op: copy, atomic: true, dtype: bf16, shape: [20, 700], cores: 9, share: rotated",
             "kernel: add, atomic: true, dtype: fp16, shape: [64, 1000], warmup_passes: 2",
         }) {
      const Json result = checked_run(platform, workload);
      EXPECT_EQ(at(result, "check.compared_bytes"), at(result, "tensors.z.bytes")) << platform << ", " << workload;
      EXPECT_GT(at(result, "l2.atomics"), 0);
    }
  }
}

}  // namespace
}  // namespace atlasim::test
