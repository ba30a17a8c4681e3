// The on-die network: a crossbar from the cores to the L2 banks.
#pragma once

#include <deque>

#include "models/common/context.h"

namespace atlasim {

/// A request whose output is blocked holds up its own input, and is served in order of arrival.
class Fabric : public sc_core::sc_module {
 public:
  /// The output for an address, asked from the given half.
  using Route = std::function<Count(Address, Count half)>;

  Fabric(const sc_core::sc_module_name& name, Context& context, Cycle latency, Route route);

  /// Call these during elaboration. Outputs are numbered as they are added.
  Responder& add_input(Count half);
  Requester& add_output();

 private:
  Wheel& wheel_;
  Cycle latency_;
  Route route_;
  std::deque<Responder> inputs_;
  std::vector<std::unique_ptr<Requester>> outputs_;
};

}  // namespace atlasim
