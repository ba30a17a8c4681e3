#include "models/common/sockets.h"

#include <boost/numeric/conversion/cast.hpp>

namespace atlasim {

void Requester::begin_request(Transaction& transaction, Cycle at) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = wheel_.delay_until(at);
  if (target_ == nullptr) [[unlikely]] {
    target_ = socket.operator->();
  }
  const tlm::tlm_sync_enum status = target_->nb_transport_fw(transaction, phase, delay);
  blocked_ = status == tlm::TLM_ACCEPTED;
  if (status != tlm::TLM_COMPLETED) return;
  phase = tlm::BEGIN_RESP;
  backward_->nb_transport_bw(transaction, phase, delay);
}

void Requester::resume() {
  blocked_ = false;
  while (!blocked_ && !waiting.empty()) {
    Transaction& transaction = waiting.front();
    waiting.pop_front();
    if (!waiting.empty()) prefetch<3>(&waiting.front());
    on_waited(transaction);
    begin_request(transaction, std::max(transaction.ready, wheel_.now()));
  }
  if (!blocked_) on_ready();
}

Entrance Responder::add_way_back(Wheel& wheel, TargetSocket& socket) {
  ways_back_.push_back({&wheel, &socket});
  return boost::numeric_cast<Entrance>(ways_back_.size() - 1);
}

void Responder::accept(Transaction& transaction) {
  WayBack& way = ways_back_[transaction.entrance()];
  way.call(transaction, tlm::END_REQ, std::max(way.held_since, way.wheel->now()));
}

void Responder::reply(Transaction& transaction, Cycle at) {
  WayBack& way = ways_back_[transaction.entrance()];
  --transaction.hops;
  transaction.set_response_status(tlm::TLM_OK_RESPONSE);
  way.call(transaction, tlm::BEGIN_RESP, at);
}

void Responder::WayBack::call(Transaction& transaction, tlm::tlm_phase phase, Cycle at) {
  sc_core::sc_time delay = wheel->delay_until(at);
  if (initiator == nullptr) [[unlikely]] {
    initiator = socket->operator->();
  }
  initiator->nb_transport_bw(transaction, phase, delay);
}

}  // namespace atlasim
