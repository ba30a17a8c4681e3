// The timing wheel on which every timed step of every model runs.
#pragma once

#include <array>
#include <deque>
#include <exception>
#include <functional>
#include <systemc>
#include <type_traits>
#include <utility>
#include <vector>

#include "models/common/clock.h"
#include "models/common/radix.h"

namespace atlasim {

/// A call that is due at some cycle.
struct alignas(32) Step {
  using Action = void (*)(void* owner, void* item);

  Step* next;
  Action run;
  void* owner;
  void* item;
};

/// A step that is on the wheel once at most, and can be moved.
class Timer {
  friend class Wheel;
  Cycle due_ = kNever;
  Step* step_ = nullptr;
};

/// A SystemC event costs as much as a whole request, so steps go on a ring of lists that one
/// SC_METHOD turns. Steps of one cycle run in the order in which they were scheduled.
class Wheel : public sc_core::sc_module {
 public:
  Wheel(const sc_core::sc_module_name& name, Clock clock);

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }

  /// Calls `Method` on `owner` at cycle `at`, with `item` as its argument if it takes one.
  /// The start of `item` is loaded into the host's cache a step ahead.
  template <auto Method, class Owner, class Item>
  void schedule(Owner* owner, Item& item, Cycle at) {
    add(owner, &item, at, call<Method, Owner, Item>);
  }
  template <auto Method, class Owner>
  void schedule(Owner* owner, Cycle at) {
    schedule<Method>(owner, *owner, at);
  }

  /// As `schedule`, in place of whatever `timer` was set for.
  template <auto Method, class Owner, std::derived_from<Timer> Item>
  void reschedule(Owner* owner, Item& timer, Cycle at) {
    set(owner, timer, at, ring<Method, Owner, Item>);
  }

  /// As `reschedule`, but the earlier time wins.
  template <auto Method, class Owner, std::derived_from<Timer> Item>
  void wake(Owner* owner, Item& timer, Cycle at) {
    if (at < timer.due_) reschedule<Method>(owner, timer, at);
  }

  /// The TLM timing annotation that stands for cycle `at`, and back.
  [[nodiscard]] sc_core::sc_time delay_until(Cycle at) {
    // `sc_time::from_value` is a slow library call. A time is its count of ticks and nothing else.
    static_assert(std::is_standard_layout_v<sc_core::sc_time> && sizeof(sc_core::sc_time) == sizeof(Count));
    sc_core::sc_time delay;
    annotated_ = {at, at * period_.base() - kernel_time_};
    reinterpret_cast<sc_core::sc_time::value_type&>(delay) = annotated_.ticks;
    return delay;
  }
  [[nodiscard]] Cycle cycle_after(const sc_core::sc_time& delay) const {
    if (delay.value() == annotated_.ticks) [[likely]] {
      return annotated_.cycle;
    }
    return period_.quotient(kernel_time_ + delay.value() + period_.base() - 1);
  }

  /// Brings the wheel up to the kernel's time. Code that is called from outside the wheel starts with it.
  void synchronise();
  /// Lets the SystemC processes that the present step has woken run before the next step.
  void yield() { yielding_ = true; }
  /// Stops the wheel; `run` throws `error`.
  void fail(std::exception_ptr error);

  /// For observers: under `run`, calls `alarm` at cycle `at`, and then at the cycle that it returns,
  /// for as long as steps are left. Unlike a step, it cannot make a run longer.
  void set_alarm(Cycle at, std::function<Cycle()> alarm) {
    alarm_at_ = at;
    alarm_ = std::move(alarm);
  }

  /// Runs a platform that has no outside initiator until nothing is left to do. The wheel then runs
  /// ahead of the kernel's time, which is far faster. Under a plain `sc_start` it keeps in step.
  void run();

 private:
  static constexpr Cycle kSlots = 4096;

  enum class Mark : std::uint8_t { clear, set };
  struct Slot {
    Step* first;
    Step** end;  ///< Where the next step is linked in.
  };

  template <auto Method, class Owner, class Item>
  static void call(void* owner, [[maybe_unused]] void* item) {
    if constexpr (std::is_invocable_v<decltype(Method), Owner*, Item&>) {
      (static_cast<Owner*>(owner)->*Method)(*static_cast<Item*>(item));
    } else {
      (static_cast<Owner*>(owner)->*Method)();
    }
  }

  template <auto Method, class Owner, class Item>
  static void ring(void* owner, void* timer) {
    static_cast<Timer*>(timer)->due_ = kNever;
    call<Method, Owner, Item>(owner, static_cast<Item*>(static_cast<Timer*>(timer)));
  }

  [[gnu::noinline]] void add(void* owner, void* item, Cycle at, Step::Action action);
  [[gnu::noinline]] void set(void* owner, Timer& timer, Cycle at, Step::Action action);
  void insert(Step& step, Cycle at);
  void link(Step& step, Cycle at);
  [[gnu::cold, gnu::noinline]] void add_spare_step();
  [[gnu::cold, gnu::noinline]] void insert_beyond_horizon(Step& step, Cycle at);

  [[nodiscard]] bool is_turning() const { return horizon_ != 0; }
  void turn();
  void run_cycles();
  /// Runs what is left of the present cycle, and returns false if a step yields.
  bool run_steps();
  void advance_to(Cycle cycle);
  [[nodiscard]] Cycle next_due() const;

  Cycle now_ = 0;
  Cycle horizon_ = 0;       ///< The end of the ring while the wheel turns, and otherwise 0.
  Step* unused_ = nullptr;  ///< There is always one.
  Radix period_;            ///< In the kernel's time resolution, as is `kernel_time_`.
  Count kernel_time_ = 0;
  /// The latest annotation, which is nearly always the next to be read back.
  struct {
    Cycle cycle = 0;
    Count ticks = 0;
  } annotated_;
  Cycle first_distant_ = kNever;
  Cycle alarm_at_ = kNever;
  bool yielding_ = false;
  bool running_ahead_ = false;
  Clock clock_;
  Step none_{&none_, nullptr, nullptr, nullptr};  ///< Ends every list, so that looking ahead needs no test.
  std::array<Mark, kSlots> occupied_{};
  std::array<Slot, kSlots> slots_{};
  std::deque<Step> steps_;
  std::vector<std::pair<Cycle, Step*>> distant_;  ///< Steps more than one turn of the ring away.
  sc_core::sc_event wake_;
  std::function<Cycle()> alarm_;
  std::exception_ptr error_;
};

}  // namespace atlasim
