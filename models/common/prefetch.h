// A hint to the host's own cache.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <vector>

namespace atlasim {

inline constexpr std::size_t kHostLine = 64;

template <class Item>
using AlignedVector = std::vector<Item, boost::alignment::aligned_allocator<Item, kHostLine>>;

/// Starts to load the host's cache lines from `first` on. Any address is allowed.
template <std::size_t Lines>
[[gnu::always_inline]] inline void prefetch(const void* first) {
  for (std::size_t line = 0; line < Lines; ++line) {
    __builtin_prefetch(static_cast<const char*>(first) + line * kHostLine);
  }
}

}  // namespace atlasim
