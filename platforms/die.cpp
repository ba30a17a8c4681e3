#include "platforms/die.h"

namespace atlasim {

Die::Die(const sc_core::sc_module_name& name, Context& context, const PlatformConfig& config, Count index)
    : sc_module(name), dram("dram", context, config.dram, index * config.dram.capacity()), context_(context) {
  if (!config.has_l2()) return;
  l2.emplace("l2", context, config.l2);
  // The fabric's outputs are the banks, and then the link to the other die.
  const Bytes capacity = config.dram.capacity();
  fabric.emplace("fabric", context, context.cycles(config.fabric_latency),
                 [this, capacity, base = index * capacity](Address address, Count half) {
                   if (address - base >= capacity) return l2->banks.size();
                   return l2->bank_for(address, half == kHomeHalf ? l2->map.home(address) : half);
                 });
  for (CacheBank& bank : l2->banks) {
    context.connect(fabric->add_output(), bank.from_cores);
    context.connect(bank.to_dram, dram.add_port());
  }
}

void Die::attach(Requester& initiator, Count half) {
  context_.connect(initiator, fabric ? fabric->add_input(half) : dram.add_port());
}

}  // namespace atlasim
