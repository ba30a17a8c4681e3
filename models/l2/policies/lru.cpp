// Least recently used.
#include <bit>

#include "models/common/prefetch.h"
#include "models/l2/replacement.h"

namespace atlasim {
namespace {

/// Each set is a ring of its ways, oldest first, closed by one more link that stands for its ends.
class Lru : public ReplacementPolicy {
 public:
  Lru(Count sets, Count ways)
      : ends_(static_cast<std::uint8_t>(ways)), stride_(std::bit_ceil(ways + 1)), links_(sets * stride_) {
    for (Count way = 0; way <= ways; ++way) {
      links_[way] = {static_cast<std::uint8_t>((way + ways) % (ways + 1)),
                     static_cast<std::uint8_t>((way + 1) % (ways + 1))};
    }
    for (Count i = stride_; i < links_.size(); ++i) links_[i] = links_[i - stride_];
  }

  void inserted(Count set, Count way) override { used(set, way); }

  void used(Count set, Count way) override {
    Link* ring = ring_of(set);
    const Link old = ring[way];
    ring[old.older].newer = old.newer;
    ring[old.newer].older = old.older;
    const std::uint8_t newest = ring[ends_].older;
    ring[way] = {newest, ends_};
    ring[newest].newer = ring[ends_].older = static_cast<std::uint8_t>(way);
  }

  Count victim(Count set, std::uint64_t candidates) override {
    const Link* ring = ring_of(set);
    Count way = ring[ends_].newer;
    while ((candidates >> way & 1) == 0) way = ring[way].newer;
    return way;
  }

  void expect(Count set) override { prefetch<1>(ring_of(set)); }

 private:
  struct Link {
    std::uint8_t older;
    std::uint8_t newer;
  };

  Link* ring_of(Count set) { return &links_[set * stride_]; }

  std::uint8_t ends_;
  Count stride_;  ///< So that a ring lies in as few lines of the host's cache as can be.
  AlignedVector<Link> links_;
};

const ReplacementPolicies::Registration<Lru> kLru("lru");

}  // namespace
}  // namespace atlasim
