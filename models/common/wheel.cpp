#include "models/common/wheel.h"

#include <algorithm>
#include <bit>

namespace atlasim {

Wheel::Wheel(const sc_core::sc_module_name& name, Clock clock)
    : sc_module(name), clock_(clock), period_(sc_core::sc_time(1 / clock.hertz, sc_core::SC_SEC).value()) {
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.set_sensitivity(&wake_);
  sc_core::sc_spawn([this] { turn(); }, "turn", &options);
}

void Wheel::synchronise() {
  if (turning_) return;
  kernel_time_ = sc_core::sc_time_stamp().value();
  advance_to(std::max(now_, ceil_div(kernel_time_, period_)));
}

void Wheel::fail(std::exception_ptr error) {
  if (!running_ahead_) std::rethrow_exception(error);
  if (!error_) error_ = std::move(error);
}

void Wheel::run() {
  running_ahead_ = true;
  if (sc_core::sc_start_of_simulation_invoked()) wake_.notify(delay_until(now_));  // SystemC warns of an idle start.
  sc_core::sc_start();
  synchronise();
  running_ahead_ = false;
  if (error_) std::rethrow_exception(error_);
}

void Wheel::turn() {
  if (error_) return;
  synchronise();
  turning_ = true;
  try {
    run_steps();
  } catch (...) {
    fail(std::current_exception());
  }
  turning_ = false;
}

void Wheel::run_steps() {
  for (;;) {
    Queue<Step>& slot = slots_[now_ % kSlots];
    while (!slot.empty()) {
      Step& step = slot.front();
      slot.pop_front();
      step.run_(step.owner_, step);
      if (yielding_) [[unlikely]] {
        yielding_ = false;
        wake_.notify(delay_until(now_));
        return;
      }
    }
    occupied_[now_ % kSlots / 64] &= ~(std::uint64_t{1} << (now_ % 64));
    const Cycle next = next_due();
    if (next == kNever) return;
    if (!running_ahead_) {
      wake_.notify(delay_until(next));
      return;
    }
    while (alarm_at_ <= next) [[unlikely]] {
        now_ = std::max(now_, alarm_at_);
        alarm_at_ = std::max(alarm_(), now_ + 1);
      }
    advance_to(next);
  }
}

void Wheel::advance_to(Cycle cycle) {
  now_ = cycle;
  if (first_distant_ - now_ >= kSlots) [[likely]]
    return;
  Queue<Step> steps;
  steps.swap(distant_);
  first_distant_ = kNever;
  while (!steps.empty()) {
    Step& step = steps.front();
    steps.pop_front();
    insert(step, step.due_);
  }
}

Cycle Wheel::next_due() const {
  for (Cycle cycle = now_; cycle < now_ + kSlots; cycle = (cycle | 63) + 1) {
    const std::uint64_t later = occupied_[cycle % kSlots / 64] >> (cycle % 64);
    if (later != 0) return cycle + static_cast<Cycle>(std::countr_zero(later));
  }
  return first_distant_;
}

}  // namespace atlasim
