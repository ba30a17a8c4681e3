#include "models/common/wheel.h"

#include <algorithm>
#include <cstring>

#include "models/common/prefetch.h"

namespace atlasim {

Wheel::Wheel(const sc_core::sc_module_name& name, Clock clock)
    : sc_module(name), period_(sc_core::sc_time(1 / clock.hertz, sc_core::SC_SEC).value()), clock_(clock) {
  for (Slot& slot : slots_) slot = {&none_, &slot.first};
  add_spare_step();
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.set_sensitivity(&wake_);
  sc_core::sc_spawn([this] { turn(); }, "turn", &options);
}

void Wheel::synchronise() {
  if (is_turning()) return;
  kernel_time_ = sc_core::sc_time_stamp().value();
  annotated_ = {kNever, kNever};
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

void Wheel::add(void* owner, void* item, Cycle at, Step::Action action) {
  Step& step = *std::exchange(unused_, unused_->next);
  step = {&none_, action, owner, item};
  insert(step, std::max(at, now_));
  if (unused_ == nullptr) add_spare_step();
}

void Wheel::set(void* owner, Timer& timer, Cycle at, Step::Action action) {
  if (timer.due_ != kNever) timer.step_->run = [](void* /*owner*/, void* /*item*/) {};
  timer.due_ = std::max(at, now_);
  timer.step_ = unused_;
  add(owner, &timer, at, action);
}

inline void Wheel::insert(Step& step, Cycle at) {
  if (at >= horizon_) return insert_beyond_horizon(step, at);
  link(step, at);
}

inline void Wheel::link(Step& step, Cycle at) {
  *std::exchange(slots_[at % kSlots].end, &step.next) = &step;
  occupied_[at % kSlots] = Mark::set;
}

void Wheel::add_spare_step() { unused_ = &steps_.emplace_back(); }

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
  prefetch<1>(slots_[(now_ + 1) % kSlots].first);
  Step* step = slot.first;
  while (step != &none_ && !yielding_) {
    prefetch<1>(step->next->next);
    prefetch<3>(step->next->item);
    step->run(step->owner, step->item);
    // The next to be scheduled reuses this step, while it is in the host's cache.
    step = std::exchange(step->next, std::exchange(unused_, step));
  }
  slot.first = step;
  if (step == &none_) {
    slot.end = &slot.first;
    occupied_[now_ % kSlots] = Mark::clear;
  }
  return !std::exchange(yielding_, false);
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
  if (occupied_[(now_ + 1) % kSlots] == Mark::set) return now_ + 1;
  for (const Cycle from : {now_, round_up(now_ + 1, kSlots)}) {
    const Mark* first = &occupied_[from % kSlots];
    if (const void* found = std::memchr(first, static_cast<int>(Mark::set), kSlots - from % kSlots)) {
      return from + static_cast<Cycle>(static_cast<const Mark*>(found) - first);
    }
  }
  return first_distant_;
}

}  // namespace atlasim
