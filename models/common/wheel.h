// The timing wheel on which every timed step of every model runs.
#pragma once

#include <array>
#include <boost/intrusive/list.hpp>
#include <exception>
#include <functional>
#include <systemc>
#include <type_traits>

#include "models/common/clock.h"

namespace atlasim {

/// Something that can be due at a cycle. While it is not on the wheel, it may wait in one `Queue`.
class Step : public boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
  friend class Wheel;
  Cycle due_ = 0;
  void* owner_ = nullptr;
  void (*run_)(void*, Step&) = nullptr;
};

template <class Item>
using Queue = boost::intrusive::list<Item, boost::intrusive::constant_time_size<false>>;

/// A SystemC event costs as much as a whole request, so steps go on a ring of lists that one
/// SC_METHOD turns. Steps of one cycle run in the order in which they were scheduled.
class Wheel : public sc_core::sc_module {
 public:
  Wheel(const sc_core::sc_module_name& name, Clock clock);

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }

  /// Calls `Method` on `owner` at cycle `at`, with `step` as its argument if it takes one.
  template <auto Method, class Owner, class Item>
  void schedule(Owner* owner, Item& step, Cycle at) {
    Step& base = step;
    base.owner_ = owner;
    base.run_ = [](void* self, [[maybe_unused]] Step& due) {
      if constexpr (std::is_invocable_v<decltype(Method), Owner*, Item&>) {
        (static_cast<Owner*>(self)->*Method)(static_cast<Item&>(due));
      } else {
        (static_cast<Owner*>(self)->*Method)();
      }
    };
    insert(base, at);
  }

  /// As `schedule`, for a step that may be on the wheel already: the earlier time wins.
  template <auto Method, class Owner, class Item>
  void wake(Owner* owner, Item& step, Cycle at) {
    if (step.is_linked()) {
      if (step.due_ <= at) return;
      step.unlink();
    }
    schedule<Method>(owner, step, at);
  }

  /// The TLM timing annotation that stands for cycle `at`, and back.
  [[nodiscard]] sc_core::sc_time delay_until(Cycle at) const {
    // `from_value` is a slow library call; a product is inline, and exact while a double holds it.
    const Count ticks = at * period_ - kernel_time_;
    return ticks < Count{1} << 52 ? tick_ * static_cast<double>(static_cast<std::int64_t>(ticks))
                                  : sc_core::sc_time::from_value(ticks);
  }
  [[nodiscard]] Cycle cycle_after(const sc_core::sc_time& delay) const {
    return ceil_div(kernel_time_ + delay.value(), period_);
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

  void insert(Step& step, Cycle at) {
    step.due_ = at = std::max(at, now_);
    if (at - now_ < kSlots) [[likely]] {
      slots_[at % kSlots].push_back(step);
      occupied_[at % kSlots / 64] |= std::uint64_t{1} << (at % 64);
    } else {
      distant_.push_back(step);
      first_distant_ = std::min(first_distant_, at);
    }
    if (!turning_) [[unlikely]]
      wake_.notify(delay_until(at));
  }

  void turn();
  void run_steps();
  void advance_to(Cycle cycle);
  [[nodiscard]] Cycle next_due() const;

  Clock clock_;
  sc_core::sc_time tick_ = sc_core::sc_get_time_resolution();
  Count period_;  ///< In the kernel's time resolution, as is `kernel_time_`.
  Count kernel_time_ = 0;
  Cycle now_ = 0;
  Cycle first_distant_ = kNever;
  Cycle alarm_at_ = kNever;
  bool turning_ = false;
  bool yielding_ = false;
  bool running_ahead_ = false;
  std::array<std::uint64_t, kSlots / 64> occupied_{};
  std::array<Queue<Step>, kSlots> slots_;
  Queue<Step> distant_;  ///< Steps more than one turn of the ring away.
  sc_core::sc_event wake_;
  std::function<Cycle()> alarm_;
  std::exception_ptr error_;
};

}  // namespace atlasim
