// An AI Core's queues and flags, driven through the instruction API.
#include <fmt/core.h>

#include "platforms/chip.h"
#include "platforms/platform.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// Runs `kernel` on one vector core, and returns what `report` says of the core, or else the fault.
std::string on_one_core(
    const std::function<void(Program&)>& kernel,
    const std::function<std::string(const AiCore&)>& report = [](const AiCore&) { return "done"; }) {
  return in_child([&] {
    const Platform platform("atlas-a2");
    Chip chip("chip", platform.config());
    chip.launch(CoreKind::vector, 1, [&](Program& program, Count) {
      program.at({"kernel.cpp", 7});
      kernel(program);
    });
    try {
      chip.run();
    } catch (const WorkloadFault& fault) {
      return std::string(fault.what());
    }
    return report(chip.cores(CoreKind::vector)[0]);
  });
}

TEST(Core, AWaitWithNoSetIsADeadlockThatNamesWhoWaits) {
  EXPECT_EQ(on_one_core([](Program& program) { program.wait_flag(Pipe::mte2, Pipe::vector, 3); }),
            "deadlock:\n  kernel.cpp:7: vector0: vector waits for flag 3 from mte2");
}

TEST(Core, FlagsMustBalanceForAnyLoopCount) {
  for (const int loops : {0, 1, 2, 5}) {
    const auto with_last_wait = [loops](bool waits) {
      return on_one_core([=](Program& program) {
        program.set_flag(Pipe::vector, Pipe::mte2, 0);
        for (int i = 0; i < loops; ++i) {
          program.wait_flag(Pipe::vector, Pipe::mte2, 0);
          program.set_flag(Pipe::vector, Pipe::mte2, 0);
        }
        if (waits) program.wait_flag(Pipe::vector, Pipe::mte2, 0);
      });
    };
    EXPECT_EQ(with_last_wait(true), "done");
    EXPECT_EQ(with_last_wait(false),
              "kernel.cpp:7: vector0: unbalanced flag: vector sets flag 0 for mte2, which never waits for it");
  }
}

TEST(Core, ASecondSetWithNoWaitIsAFault) {
  EXPECT_CONTAINS(on_one_core([](Program& program) {
                    program.set_flag(Pipe::mte2, Pipe::vector, 1);
                    program.set_flag(Pipe::mte2, Pipe::vector, 1);
                  }),
                  "mte2 sets flag 1 for vector again");
}

TEST(Core, AFullQueueHoldsUpIssueToEveryPipe) {
  // The set that would release the vector pipe comes after all that is queued behind its wait.
  const auto with_queued = [](int instructions) {
    return on_one_core([=](Program& program) {
      program.wait_flag(Pipe::mte2, Pipe::vector, 0);
      for (int i = 1; i < instructions; ++i) program.barrier(Pipe::vector);
      program.set_flag(Pipe::mte2, Pipe::vector, 0);
    });
  };
  EXPECT_EQ(with_queued(32), "done");
  EXPECT_CONTAINS(with_queued(33), "deadlock");
}

TEST(Core, BackToBackInstructionsShareOneLatency) {
  const auto busy_cycles = [](bool has_barriers) {
    return on_one_core(
        [=](Program& program) {
          for (int i = 0; i < 4; ++i) {
            program.vector("abs", {Buffer::ub, 0, 2560}, {{Buffer::ub, 4096, 2560}}, {1280, 2});
            if (has_barriers) program.barrier(Pipe::vector);
          }
        },
        [](const AiCore& core) { return std::to_string(core.cycles_in(Pipe::vector, PipeState::busy)); });
  };
  EXPECT_EQ(busy_cycles(false), std::to_string(4 * 10 + 22));
  EXPECT_EQ(busy_cycles(true), std::to_string(4 * (10 + 22)));
}

TEST(Core, ALongComputationIsProgressButRefreshAloneIsNot) {
  const auto end = [](const AiCore& core) { return fmt::format("done at {}", core.end()); };
  EXPECT_CONTAINS(on_one_core([](Program& program) { program.work({1e12}); }, end), "done at 10000000");
  EXPECT_CONTAINS(on_one_core([](Program& program) { program.wait_flag(Pipe::mte2, Pipe::scalar, 0); }), "deadlock");
}

TEST(Core, AnAccessPastABufferIsAFault) {
  const auto reaching = [](Bytes end) {
    return on_one_core([=](Program& program) { program.touch({Buffer::ub, end - 4, 4}, true); });
  };
  EXPECT_EQ(reaching(192 * kKiB), "done");
  EXPECT_CONTAINS(reaching(192 * kKiB + 1), "reaches byte 196609 of UB, which holds 196608 B");
}

}  // namespace
}  // namespace atlasim::test
