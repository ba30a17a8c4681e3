// Static re-reference interval prediction with two bits a line (Jaleel et al., ISCA 2010).
#include <bit>

#include "models/l2/replacement.h"

namespace atlasim {
namespace {

/// A hit predicts reuse at 0 and a new line at 2; victims are the lines that have aged to 3.
/// So a scan passes through without pushing out lines that have been used twice.
class Rrip final : public ReplacementPolicy {
 public:
  Rrip(Count sets, Count /*ways*/) : sets_(sets) {}

  void inserted(Count set, Count way) override {
    used(set, way);
    sets_[set].high |= std::uint64_t{1} << way;
  }
  void used(Count set, Count way) override {
    sets_[set].high &= ~(std::uint64_t{1} << way);
    sets_[set].low &= ~(std::uint64_t{1} << way);
  }
  Count victim(Count set, std::uint64_t candidates) override {
    auto& [high, low] = sets_[set];
    // NOLINTNEXTLINE(bugprone-infinite-loop): the check does not see through structured bindings.
    while ((high & low & candidates) == 0) {
      high |= low & candidates;
      low ^= candidates;
    }
    return static_cast<Count>(std::countr_zero(high & low & candidates));
  }

 private:
  /// The two bits of every way's prediction, so that a set ages in two operations.
  struct Predictions {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
  };

  std::vector<Predictions> sets_;
};

const ReplacementPolicies::Registration<Rrip> kRrip("rrip");

}  // namespace
}  // namespace atlasim
