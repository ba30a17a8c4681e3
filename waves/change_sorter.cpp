#include "waves/change_sorter.h"

#include <algorithm>
#include <span>
#include <utility>

#include "models/common/probes.h"

namespace atlasim {

void ChangeSorter::release(Cycle end, const Sink& sink) {
  std::ranges::stable_sort(changes_, {}, &Change::at);
  auto first = changes_.begin();
  while (first != changes_.end() && first->at < end) {
    const Cycle at = first->at;
    const auto last = std::find_if(first, changes_.end(), [&](const Change& change) { return change.at != at; });
    for (const Change& change : std::span(first, last)) {
      std::uint64_t& next = next_values_[change.signal];
      if (change.value != Signal::kPulseEnd) {
        next = change.value;
      } else if (next == kUnset) {
        next = 0;
      }
    }
    for (const Change& change : std::span(first, last)) {
      const std::uint64_t next = std::exchange(next_values_[change.signal], kUnset);
      if (next != kUnset && next != std::exchange(values_[change.signal], next)) sink(at, change.signal, next);
    }
    first = last;
  }
  changes_.erase(changes_.begin(), first);
  released_ = std::max(released_, end);
}

}  // namespace atlasim
