// A hint to the host's own cache.
#pragma once

#include <cstddef>

namespace atlasim {

template <class Item>
void prefetch(const Item* first, std::size_t count) {
  constexpr std::size_t kHostLine = 64;
  const char* bytes = reinterpret_cast<const char*>(first);
  for (std::size_t offset = 0; offset < count * sizeof(Item); offset += kHostLine) __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + count * sizeof(Item) - 1);
}

}  // namespace atlasim
