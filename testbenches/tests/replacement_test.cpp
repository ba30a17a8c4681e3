// The replacement policies, each by its defining behaviour.
#include "models/l2/replacement.h"

#include <gtest/gtest.h>

#include <set>

namespace atlasim {
namespace {

std::unique_ptr<ReplacementPolicy> filled_policy(const std::string& name, Count ways) {
  auto policy = ReplacementPolicies::make(name, 2, ways);
  for (Count way = 0; way < ways; ++way) policy->inserted(1, way);
  return policy;
}

TEST(Replacement, EveryPolicyChoosesACandidateForAnyCountOfWays) {
  for (const std::string_view name : ReplacementPolicies::names()) {
    for (const Count ways : {1, 2, 3, 16, 24, 64}) {
      const auto policy = filled_policy(std::string(name), ways);
      for (Count i = 0; i < 500; ++i) {
        policy->used(1, random_at(1, i) % ways);
        const Count candidates = (random_at(2, i) & random_at(3, i) & low_bits(ways)) | Count{1} << (i % ways);
        const Count victim = policy->victim(1, candidates);
        ASSERT_TRUE(victim < ways && (candidates >> victim & 1) == 1) << name << ", " << ways << " ways";
        policy->inserted(1, victim);
      }
    }
  }
}

TEST(Replacement, LruTakesTheOldestAndPseudoLruTheOtherSubtree) {
  for (const auto& [name, victim] : {std::pair{"lru", 1U}, {"plru", 2U}}) {
    const auto policy = filled_policy(name, 4);
    policy->used(1, 0);
    EXPECT_EQ(policy->victim(1, 0b1111), victim) << name;
  }
}

TEST(Replacement, PseudoLruGoesRoundAllTheWaysUnderAScan) {
  const auto policy = filled_policy("plru", 16);
  std::set<Count> victims;
  for (Count i = 0; i < 16; ++i) {
    const Count victim = policy->victim(1, low_bits(16));
    victims.insert(victim);
    policy->inserted(1, victim);
  }
  EXPECT_EQ(victims.size(), 16);
}

TEST(Replacement, RripKeepsAReusedLineThroughAScanLongerThanTheSet) {
  const auto policy = filled_policy("rrip", 4);
  policy->used(1, 0);
  for (Count i = 0; i < 6; ++i) {
    const Count victim = policy->victim(1, 0b1111);
    EXPECT_NE(victim, 0);
    policy->inserted(1, victim);
  }
}

TEST(Replacement, RandomIsEven) {
  const auto policy = filled_policy("random", 4);
  std::array<double, 4> picks{};
  for (Count i = 0; i < 3000; ++i) ++picks.at(policy->victim(1, 0b1011));
  for (const Count way : {0, 1, 3}) EXPECT_NEAR(picks.at(way), 1000, 100);  // Four standard deviations.
}

}  // namespace
}  // namespace atlasim
