#include "models/fabric/link.h"

#include <fmt/core.h>

namespace atlasim {

Link::Lane::Lane(Wheel& wheel, const std::string& name, Bus& out, Bus& back, Cycle latency)
    : entrance((name + "_entrance").c_str(), wheel,
               [this](Transaction& transaction, Cycle& at) { return enter(transaction, at); }),
      exit((name + "_exit").c_str(), wheel, [this](Transaction& transaction, Cycle at) { pass_back(transaction, at); }),
      wheel_(wheel),
      out_(out),
      back_(back),
      latency_(latency) {
  entrance.on_debug = [this](Transaction& transaction) { exit.debug(transaction); };
}

Reception Link::Lane::enter(Transaction& transaction, Cycle at) {
  const Cycle start = transaction.is_write() ? out_.take(at, transaction.bytes()) : at;
  last_exit_ = std::max(last_exit_, start + latency_);
  wheel_.schedule<&Requester::send_now>(&exit, transaction, last_exit_);
  return Reception::accepted;
}

void Link::Lane::pass_back(Transaction& transaction, Cycle at) {
  // The bus is booked in the order of the calls, so that an answer dated far ahead holds up no other.
  if (transaction.is_read()) at = std::max(at, back_.take(wheel_.now(), transaction.bytes()));
  Responder::reply(transaction, at + latency_);
}

Link::Link(const sc_core::sc_module_name& name, Context& context, double width, Cycle latency)
    : sc_module(name), wheel_(context.wheel), latency_(latency), buses_{Bus(width), Bus(width)} {}

Link::Lane& Link::add_lane(Count side) {
  return lanes_.emplace_back(wheel_, fmt::format("{}_lane{}", basename(), lanes_.size()), buses_.at(side),
                             buses_.at(1 - side), latency_);
}

void Link::reset_counters() {
  for (Bus& bus : buses_) bus.reset_counters();
}

}  // namespace atlasim
