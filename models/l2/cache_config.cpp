#include "models/l2/cache_config.h"

#include "models/common/schema.h"
#include "models/l2/cache_set.h"
#include "models/l2/replacement.h"

namespace atlasim {
namespace {

constexpr std::array<std::string_view, 3> kFarCopyNames{"always", "evict_first", "never"};

}  // namespace

void CacheConfig::declare(Schema& schema) {
  schema.size("l2.capacity", capacity, {kKiB, 8 * kGiB}, "Of one die, both halves together");
  schema.count("l2.ways", ways, {1, kMaxWays}, "Lines in a set");
  schema.count("l2.banks", banks, {1, 1024}, "Of one die, both halves together");
  schema.count("l2.halves", halves, {1, 2}, "With 2, each address has a home half, and a link joins them");
  schema.choice("l2.far_copy", far_copy, kFarCopyNames, "Whether a far line is copied into the user's half");
  schema.flag("l2.copies_outlive_home", copies_outlive_home, "A copy stays when its home line is evicted");
  schema.flag("l2.evict_first_crosses_link", evict_first_crosses_link,
              "An evict_first access marks a far home line too, and not only its copy");
  schema.named("l2.replacement", replacement, ReplacementPolicies::names(), "Choice of a victim");
  schema.size("l2.line_size", line_size, {32, kMaxTransactionBytes}, "Bytes under one tag").power_of_two();
  schema.size("l2.sector_size", sector_size, {16, kMaxSectorBytes}, "Unit that is valid or dirty").power_of_two();
  schema.size("l2.fetch_size", fetch_size, {16, kMaxTransactionBytes}, "Least that a miss fetches").power_of_two();
  schema.size("l2.home_unit", home_unit, {32, kGiB}, "Aligned range that has one home half").power_of_two();
  schema.size("l2.bank_unit", bank_unit, {32, kGiB}, "Aligned range that lies in one bank").power_of_two();
  schema.choice("l2.bank_hash", bank_hash, kAddressHashNames, "How upper address bits stir the bank");
  schema.count("l2.bank_groups", bank_groups, {1, 512},
               "Groups of a half's banks, which a hash of their own picks; as many as divide the banks evenly");
  schema.width("l2.bank_width", bank_width, "Data rate of one bank");
  schema.duration("l2.latency", latency, "From lookup to data, for a core");
  schema.duration("l2.line_hold", line_hold, "Time between two requests to one line");
  schema.duration("l2.bypass_hold", bypass_hold, "The same, after a request that passes by to DRAM");
  schema.duration("l2.atomic_time", atomic_time, "Time of a bank's atomic unit for one 4 B word");
  schema.duration("l2.atomic_word_hold", atomic_word_hold, "Time between two atomics on one word");
  schema.count("l2.queue_depth", queue_depth, {1, 4096}, "Requests from cores that wait at one bank");
  schema.count("l2.misses", misses, {1, 4096}, "Lines for which one bank can wait on DRAM");
  schema.count("l2.far_requests", far_requests, {1, 4096}, "Lines for which one bank can wait on the other half");
  schema.width("l2.link_width", link_width, "Link between the halves, each way");
  schema.duration("l2.link_latency", link_latency, "Link between the halves, one way");
}

void CacheConfig::check(const Schema& schema, Bytes memory_size) const {
  const auto require = [&](bool holds, std::initializer_list<std::string> keys, const std::string& rule) {
    if (!holds) schema.refuse(schema.culprit(keys), "{}", rule);
  };
  require(banks % halves == 0, {"l2.banks", "l2.halves"}, "two halves need an even number of banks");
  require(sector_size <= line_size && line_size <= kMaxSectors * sector_size, {"l2.sector_size", "l2.line_size"},
          fmt::format("a line must hold 1 to {} sectors", kMaxSectors));
  require(sector_size <= fetch_size && fetch_size <= line_size, {"l2.fetch_size", "l2.sector_size", "l2.line_size"},
          "l2.fetch_size must lie between l2.sector_size and l2.line_size");
  require(line_size <= bank_unit, {"l2.bank_unit", "l2.line_size"}, "l2.bank_unit must be at least l2.line_size");
  require(line_size <= home_unit, {"l2.home_unit", "l2.line_size"}, "l2.home_unit must be at least l2.line_size");
  require(capacity % line_size == 0, {"l2.capacity", "l2.line_size"},
          fmt::format("{} B is not a whole number of {} B lines (MB is 10^6 B; MiB is 2^20)", capacity, line_size));
  require(capacity / line_size >= banks * ways, {"l2.capacity", "l2.banks", "l2.ways", "l2.line_size"},
          fmt::format("{} banks of one {}-way set need at least {} B", banks, ways, banks * ways * line_size));
  require(capacity / line_size <= kMaxLines, {"l2.capacity", "l2.line_size"},
          fmt::format("at most {} lines are allowed", kMaxLines));
  require(memory_size / line_size < kNoTag, {"l2.line_size", "dram.stacks", "dram.rows"},
          "memory must hold fewer than 2^32 lines");
}

}  // namespace atlasim
