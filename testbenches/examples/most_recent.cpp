// A replacement policy in one file: evict the line that was used last, which keeps part of a loop that is too large.
#include <bit>

#include "models/l2/replacement.h"

namespace {

using atlasim::Count;

class MostRecent final : public atlasim::ReplacementPolicy {
 public:
  MostRecent(Count sets, Count /*ways*/) : last_(sets) {}

  void inserted(Count set, Count way) override { last_[set] = way; }
  void used(Count set, Count way) override { last_[set] = way; }
  Count victim(Count set, std::uint64_t candidates) override {
    return (candidates >> last_[set] & 1) != 0 ? last_[set] : std::countr_zero(candidates);
  }

 private:
  std::vector<Count> last_;
};

const atlasim::ReplacementPolicies::Registration<MostRecent> kRegistration("most_recent");

}  // namespace
