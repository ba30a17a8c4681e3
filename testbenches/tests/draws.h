// Seeded choices, the same with every standard library.
#pragma once

#include <initializer_list>

#include "models/common/numbers.h"

namespace atlasim::test {

class Draws {
 public:
  explicit Draws(Count seed) : seed_(seed) {}

  Count below(Count bound) { return random_at(seed_, drawn_++) % bound; }
  /// From 1 to `most`.
  Count up_to(Count most) { return 1 + below(most); }
  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

 private:
  Count seed_;
  Count drawn_ = 0;
};

}  // namespace atlasim::test
