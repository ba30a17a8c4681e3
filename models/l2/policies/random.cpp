// Random replacement, from a fixed seed.
#include <bit>

#include "models/l2/replacement.h"

namespace atlasim {
namespace {

class RandomVictim final : public ReplacementPolicy {
 public:
  RandomVictim(Count /*sets*/, Count /*ways*/) {}

  void inserted(Count /*set*/, Count /*way*/) override {}
  void used(Count /*set*/, Count /*way*/) override {}
  Count victim(Count set, std::uint64_t candidates) override {
    const auto choices = static_cast<Count>(std::popcount(candidates));
    for (Count skip = random_at(set, draws_++) % choices; skip > 0; --skip) candidates &= candidates - 1;
    return static_cast<Count>(std::countr_zero(candidates));
  }

 private:
  Count draws_ = 0;
};

const ReplacementPolicies::Registration<RandomVictim> kRandom("random");

}  // namespace
}  // namespace atlasim
