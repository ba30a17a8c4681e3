// The memory system of one die: fabric, L2 and DRAM.
#pragma once

#include <deque>
#include <optional>

#include "models/dram/dram_controller.h"
#include "models/fabric/fabric.h"
#include "models/l2/l2_cache.h"
#include "platforms/platform_config.h"

namespace atlasim {

class Die : public sc_core::sc_module {
 public:
  /// For `attach`: an initiator that lies in neither half, and goes straight to the home of each address.
  static constexpr Count kHomeHalf = 2;

  Die(const sc_core::sc_module_name& name, Context& context, const PlatformConfig& config, Count index);

  /// Connects an initiator that lies in the given half: to the fabric or, with no L2, to the DRAM.
  /// Through an L2, a transaction must stay within one line, and have no byte enables.
  void attach(Requester& initiator, Count half);

  DramController dram;
  std::optional<L2Cache> l2;
  std::optional<Fabric> fabric;

 private:
  Context& context_;
};

}  // namespace atlasim
