#include "models/common/wheel.h"

#include <algorithm>
#include <bit>

#include "models/common/prefetch.h"

namespace atlasim {

Wheel::Wheel(const sc_core::sc_module_name& name, Clock clock)
    : sc_module(name), period_(sc_core::sc_time(1 / clock.hertz, sc_core::SC_SEC).value()), clock_(clock) {
  for (Slot& slot : slots_) slot = {&none_, &slot.first};
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.set_sensitivity(&wake_);
  sc_core::sc_spawn([this] { turn(); }, "turn", &options);
}

void Wheel::synchronise() {
  if (is_turning()) return;
  kernel_time_ = sc_core::sc_time_stamp().value();
  advance_to(std::max(now_, cycle_after(sc_core::SC_ZERO_TIME)));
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
  horizon_ = now_ + kSlots;
  try {
    run_cycles();
  } catch (...) {
    fail(std::current_exception());
  }
  horizon_ = 0;
}

void Wheel::add_step() { unused_ = &steps_.emplace_back(); }

void Wheel::insert_beyond_horizon(Step& step, Cycle at) {
  if (at - now_ < kSlots) {
    link(step, at);
  } else {
    distant_.emplace_back(at, &step);
    first_distant_ = std::min(first_distant_, at);
  }
  if (!is_turning()) wake_.notify(delay_until(at));
}

bool Wheel::run_steps() {
  Slot& slot = slots_[now_ % kSlots];
  Step* first = yielded_ == nullptr ? slot.first : std::exchange(yielded_, nullptr)->next;
  for (Step* step = first; step != &none_; step = step->next) {
    prefetch<1>(step->next->next);
    prefetch<3>(step->next->item);
    step->run(step->owner, step->item);
    if (yielding_) [[unlikely]] {
      yielding_ = false;
      yielded_ = step;
      return false;
    }
  }
  *slot.end = unused_;
  unused_ = std::exchange(slot, {&none_, &slot.first}).first;
  occupied_[now_ % kSlots / 64] &= ~(std::uint64_t{1} << (now_ % 64));
  return true;
}

void Wheel::run_cycles() {
  while (run_steps()) {
    const Cycle next = next_due();
    if (next == kNever) return;
    if (!running_ahead_) return wake_.notify(delay_until(next));
    while (alarm_at_ <= next) {
      now_ = std::max(now_, alarm_at_);
      alarm_at_ = std::max(alarm_(), now_ + 1);
    }
    advance_to(next);
  }
  wake_.notify(delay_until(now_));
}

void Wheel::advance_to(Cycle cycle) {
  now_ = cycle;
  if (is_turning()) horizon_ = now_ + kSlots;
  if (first_distant_ - now_ >= kSlots) [[likely]] {
    return;
  }
  first_distant_ = kNever;
  for (const auto& [at, step] : std::exchange(distant_, {})) insert(*step, at);
}

Cycle Wheel::next_due() const {
  for (Cycle cycle = now_; cycle < now_ + kSlots; cycle = (cycle | 63) + 1) {
    const std::uint64_t later = occupied_[cycle % kSlots / 64] >> (cycle % 64);
    if (later != 0) return cycle + static_cast<Cycle>(std::countr_zero(later));
  }
  return first_distant_;
}

}  // namespace atlasim
