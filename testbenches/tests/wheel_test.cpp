// The timing wheel, and the arithmetic that stands in for the host's divider.
#include "models/common/wheel.h"

#include <fmt/core.h>

#include <random>

#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

TEST(Radix, DividesAsTheHostDoes) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const Count base = std::max<Count>(1, random() >> (1 + random() % 63));
    const Radix radix(base);
    const Count any = random() >> random() % 64;
    for (const Count value : {any, any / base * base, any / base * base - 1, Count{0}, kNever}) {
      ASSERT_EQ(radix.quotient(value), value / base) << value << " / " << base;
      ASSERT_EQ(radix.remainder(value), value % base) << value << " % " << base;
    }
  }
}

/// Writes down which steps run, and when.
struct StepDiary {
  struct Entry : Timer {
    char name;
  };

  void note(const Entry& entry) { text += fmt::format("{}{} ", entry.name, wheel.now()); }
  void note_and_yield(Entry& entry) {
    note(entry);
    wheel.schedule<&StepDiary::note>(this, entry, wheel.now());
    wheel.yield();
  }

  Wheel wheel{"wheel", {}};
  Entry a{{}, 'a'};
  Entry b{{}, 'b'};
  Entry c{{}, 'c'};
  std::string text;
};

TEST(Wheel, RunsTheStepsOfACycleInOrderAcrossAYield) {
  const std::string text = in_child([] {
    StepDiary diary;
    diary.wheel.schedule<&StepDiary::note>(&diary, diary.c, 4096 + 7);  // One turn of the ring later.
    diary.wheel.schedule<&StepDiary::note_and_yield>(&diary, diary.a, 7);
    diary.wheel.schedule<&StepDiary::note>(&diary, diary.b, 7);
    diary.wheel.run();
    return diary.text;
  });
  EXPECT_EQ(text, "a7 b7 a7 c4103 ");
}

TEST(Wheel, RingsATimerOnce) {
  const std::string text = in_child([] {
    StepDiary diary;
    for (const Cycle at : {100'000, 20, 30}) diary.wheel.wake<&StepDiary::note>(&diary, diary.a, at);
    for (const Cycle at : {5, 50'000}) diary.wheel.reschedule<&StepDiary::note>(&diary, diary.b, at);
    diary.wheel.wake<&StepDiary::note>(&diary, diary.c, kNever);
    diary.wheel.run();
    return diary.text;
  });
  EXPECT_EQ(text, "a20 b50000 ");
}

TEST(Wheel, RoundsATimeUpToACycle) {
  const std::string text = in_child([] {
    Wheel wheel("wheel", {});
    const sc_core::sc_time tick = sc_core::sc_get_time_resolution();
    const sc_core::sc_time time = wheel.delay_until(12);
    return fmt::format("{}: {} {} {}", time.to_string(), wheel.cycle_after(time - tick), wheel.cycle_after(time),
                       wheel.cycle_after(time + tick));
  });
  EXPECT_EQ(text, "12 ns: 12 12 13");
}

}  // namespace
}  // namespace atlasim::test
