// The parameters of the L2 of one die.
#pragma once

#include <string>

#include "models/common/address_hash.h"
#include "models/common/clock.h"

namespace atlasim {

class Schema;

enum class FarCopy : std::uint8_t { always, evict_first, never };

struct CacheConfig {
  Bytes capacity = 0;
  Count ways = 0;
  Count banks = 0;
  Count bank_groups = 1;
  Count halves = 1;
  FarCopy far_copy{};
  bool copies_outlive_home = true;
  bool evict_first_crosses_link = true;
  std::string replacement = "lru";
  Bytes line_size = 0;
  Bytes sector_size = 0;
  Bytes fetch_size = 0;
  Bytes home_unit = 0;
  Bytes bank_unit = 0;
  AddressHash bank_hash{};

  double bank_width = 0;
  Duration latency;
  Duration line_hold;
  Duration bypass_hold;
  Duration atomic_time;
  Duration atomic_word_hold;
  Count queue_depth = 0;
  Count misses = 0;
  Count far_requests = 0;
  double link_width = 0;
  Duration link_latency;

  void declare(Schema& schema);
  void check(const Schema& schema, Bytes memory_size) const;
};

}  // namespace atlasim
