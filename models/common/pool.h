// Reusable objects with stable addresses, so that the hot path does not allocate.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace atlasim {

template <class Item>
class Pool {
 public:
  /// A new item, or a used one just as it was given back.
  Item& take() {
    if (free_count_ == 0) [[unlikely]] {
      grow();
    }
    return *free_[--free_count_];
  }
  void give_back(Item& item) { free_[free_count_++] = &item; }
  [[nodiscard]] std::size_t in_use() const { return free_.size() - free_count_; }

 private:
  using Block = std::array<Item, 32>;

  [[gnu::cold, gnu::noinline]] void grow() {
    Block& block = *blocks_.emplace_back(std::make_unique<Block>());
    free_.resize(free_.size() + block.size());
    for (auto item = block.rbegin(); item != block.rend(); ++item) give_back(*item);
  }

  std::size_t free_count_ = 0;
  std::vector<Item*> free_;  ///< With room for every item.
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace atlasim
