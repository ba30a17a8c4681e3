// Reusable objects with stable addresses, so that the hot path does not allocate.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

namespace atlasim {

template <class Item>
class Pool {
 public:
  /// A new item, or a used one just as it was given back.
  Item& take() {
    if (free_.empty()) return grow();
    Item* item = free_.back();
    free_.pop_back();
    return *item;
  }
  void give_back(Item& item) { free_.push_back(&item); }
  [[nodiscard]] std::size_t in_use() const { return items_.size() - free_.size(); }

 private:
  [[gnu::cold, gnu::noinline]] Item& grow() { return items_.emplace_back(); }

  std::deque<Item> items_;
  std::vector<Item*> free_;
};

}  // namespace atlasim
