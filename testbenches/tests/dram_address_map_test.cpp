#include "models/dram/dram_address_map.h"

#include <gmock/gmock.h>

#include <set>

#include "models/common/errors.h"

namespace atlasim {
namespace {

DramConfig mapped_device(const std::string& map, AddressHash hash, Count stacks, Count groups, Count rows) {
  DramConfig config;
  config.stacks = stacks;
  config.channels = 1;
  config.pseudo_channels = config.banks_per_group = 2;
  config.bank_groups = groups;
  config.rows = rows;
  config.row_size = 1024;
  config.burst_size = 64;
  config.address_map = map;
  config.address_hash = hash;
  return config;
}

TEST(DramAddressMap, IsOneToOneForAnyCount) {
  for (const char* name : {"dramsim3", "ramulator", "fine", "chunk512",
                           "row:1 column:2 bank channel column row bank_group pseudo_channel"}) {
    for (const AddressHash hash : {AddressHash::none, AddressHash::fold, AddressHash::mix}) {
      for (const Count stacks : {1, 3, 12}) {
        const DramConfig config = mapped_device(name, hash, stacks, 3, 6);
        const DramAddressMap map(config);
        for (Address address = 0; address < config.capacity(); address += config.burst_size) {
          const DramLocation at = map.locate(address);
          ASSERT_TRUE(at.bus < config.buses() && at.bank < config.banks() && at.row < config.rows && at.column < 16);
          ASSERT_EQ(map.address_of(at), address) << name << " with " << stacks << " stacks";
        }
      }
    }
  }
}

TEST(DramAddressMap, KeepsBitsAboveThe32nd) {
  const DramConfig config = mapped_device("dramsim3", AddressHash::none, 32, 4, 1 << 20);
  EXPECT_EQ(DramAddressMap(config).locate(config.capacity() - 1), (DramLocation{63, 3, 7, (1 << 20) - 1, 15}));
}

TEST(DramAddressMap, AHashSpreadsAStrideOverTheChannels) {
  const auto used = [](AddressHash hash, Count buses_per_unit) {
    const DramAddressMap map(mapped_device("chunk512", hash, 4, 4, 1024));
    std::set<Count> units;
    for (Count i = 0; i < 256; ++i) units.insert(map.locate(i * 64 * kKiB).bus / buses_per_unit);
    return units.size();
  };
  EXPECT_EQ(used(AddressHash::none, 1), 1U);
  EXPECT_EQ(used(AddressHash::mix, 1), 8U);
  // Each field has its own XOR tree, so this reaches every channel but not both pseudo-channels of each.
  EXPECT_EQ(used(AddressHash::fold, 2), 4U);
}

TEST(DramAddressMap, RefusesAMapThatDoesNotFitTheDevice) {
  for (const auto& [text, message] : {std::pair{"column channel pseudo_channel bank row", "all of bank_group"},
                                      {"column:5 channel", "more bits"},
                                      {"rank column", "'rank' is unknown"}}) {
    const auto build = [text = text] { return DramAddressMap(mapped_device(text, AddressHash::none, 1, 4, 4)); };
    EXPECT_THAT(build, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace atlasim
