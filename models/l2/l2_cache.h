// The L2 of one die: its banks, in one or two halves, and the link between the halves.
#pragma once

#include <deque>

#include "models/fabric/link.h"
#include "models/l2/cache_bank.h"

namespace atlasim {

class L2Cache : public sc_core::sc_module, public CacheCommons {
 public:
  L2Cache(const sc_core::sc_module_name& name, Context& the_context, const CacheConfig& the_config);

  std::deque<CacheBank> banks;  ///< Half 0's, then half 1's. Their owner binds `from_cores` and `to_dram`.
  std::optional<Link> link;

  /// The bank that a core in `half` asks for `address`.
  [[nodiscard]] Count bank_for(Address address, Count half) const {
    return half * map.banks_per_half() + map.bank(address);
  }
  void reset_counters();
};

}  // namespace atlasim
