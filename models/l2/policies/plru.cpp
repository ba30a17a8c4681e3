// Tree pseudo-LRU: each node of a binary tree over the ways points away from its last use.
#include "models/common/prefetch.h"
#include "models/l2/replacement.h"

namespace atlasim {
namespace {

/// A node halves a range of ways, so any count of ways works. Its bit is that of the way at which it splits.
class TreePlru final : public ReplacementPolicy {
 public:
  TreePlru(Count sets, Count ways) : ways_(ways), points_up_(sets), paths_(ways) {
    for (Count way = 0; way < ways; ++way) {
      descend([&](Count split) {
        paths_[way].nodes |= bit(split);
        if (way < split) paths_[way].away |= bit(split);
        return way >= split;
      });
    }
  }

  void inserted(Count set, Count way) override { used(set, way); }
  void used(Count set, Count way) override {
    points_up_[set] = (points_up_[set] & ~paths_[way].nodes) | paths_[way].away;
  }
  Count victim(Count set, std::uint64_t candidates) override {
    return descend([&](Count split) {
      const std::uint64_t lower = candidates & (bit(split) - 1);
      const std::uint64_t upper = candidates ^ lower;
      const bool goes_up = (upper != 0) & ((lower == 0) | ((points_up_[set] & bit(split)) != 0));
      candidates = pick(goes_up, upper, lower);
      return goes_up;
    });
  }
  void expect(Count set) override { prefetch<1>(&points_up_[set]); }

 private:
  /// The nodes above a way, and their values when they all point away from it.
  struct Path {
    std::uint64_t nodes = 0;
    std::uint64_t away = 0;
  };

  static std::uint64_t bit(Count way) { return std::uint64_t{1} << way; }

  template <class Choice>
  Count descend(Choice goes_up) const {
    Span range{0, ways_};
    while (range.size() > 1) {
      const Count split = range.begin + range.size() / 2;
      const bool is_up = goes_up(split);
      range = {pick(is_up, split, range.begin), pick(is_up, range.end, split)};
    }
    return range.begin;
  }

  Count ways_;
  std::vector<std::uint64_t> points_up_;  ///< For each set.
  std::vector<Path> paths_;
};

const ReplacementPolicies::Registration<TreePlru> kPlru("plru");

}  // namespace
}  // namespace atlasim
