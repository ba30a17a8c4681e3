#include "models/fabric/fabric.h"

namespace atlasim {

Fabric::Fabric(const sc_core::sc_module_name& name, Context& context, Cycle latency, Route route)
    : sc_module(name), wheel_(context.wheel), latency_(latency), route_(std::move(route)) {}

Responder& Fabric::add_input(Count half) {
  const auto pass_on = [this, half](Transaction& transaction, Cycle& at) {
    Requester& output = *outputs_[route_(transaction.address(), half)];
    const Reception reception = output.ready() ? Reception::accepted : Reception::held;
    output.send(transaction, at + latency_);
    return reception;
  };
  Responder& input = inputs_.emplace_back(sc_core::sc_gen_unique_name("fabric_input"), wheel_, pass_on);
  input.on_debug = [this, half](Transaction& transaction) {
    outputs_[route_(transaction.address(), half)]->debug(transaction);
  };
  return input;
}

Requester& Fabric::add_output() {
  const auto pass_back = [latency = latency_](Transaction& transaction, Cycle at) {
    Responder::reply(transaction, at + latency);
  };
  Requester& output = *outputs_.emplace_back(
      std::make_unique<Requester>(sc_core::sc_gen_unique_name("fabric_output"), wheel_, pass_back));
  output.on_waited = Responder::accept;
  return output;
}

}  // namespace atlasim
