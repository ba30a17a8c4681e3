#include "models/common/sockets.h"

namespace atlasim {

Requester::Requester(const char* name, Wheel& wheel) : wheel_(wheel), socket(name) { socket.bind(*this); }

void Requester::begin_request(Transaction& transaction, Cycle at) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = wheel_.delay_until(at);
  if (target_ == nullptr) [[unlikely]] {
    target_ = socket.operator->();
  }
  const tlm::tlm_sync_enum status = target_->nb_transport_fw(transaction, phase, delay);
  blocked_ = status == tlm::TLM_ACCEPTED;
  if (status == tlm::TLM_COMPLETED) on_response(transaction, wheel_.cycle_after(delay));
}

tlm::tlm_sync_enum Requester::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  const Cycle at = wheel_.cycle_after(delay);
  if (phase == tlm::END_REQ) {
    // The protocol forbids a forward call from inside a backward one.
    wheel_.schedule<&Requester::resume>(this, at);
    return tlm::TLM_ACCEPTED;
  }
  on_response(static_cast<Transaction&>(payload), at);
  return tlm::TLM_COMPLETED;
}

void Requester::resume() {
  blocked_ = false;
  while (!blocked_ && !waiting.empty()) {
    Transaction& transaction = waiting.front();
    waiting.pop_front();
    on_waited(transaction);
    begin_request(transaction, std::max(transaction.ready, wheel_.now()));
  }
  if (!blocked_) on_ready();
}

Responder::Responder(const char* name, Wheel& wheel) : wheel_(wheel), socket(name) { socket.bind(*this); }

tlm::tlm_sync_enum Responder::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  auto& transaction = static_cast<Transaction&>(payload);
  transaction.way_back[transaction.hops++] = this;
  Cycle at = wheel_.cycle_after(delay);
  switch (on_request(transaction, at)) {
    case Reception::accepted: phase = tlm::END_REQ; return tlm::TLM_UPDATED;
    case Reception::held: held_since_ = at; return tlm::TLM_ACCEPTED;
    case Reception::completed: break;
  }
  --transaction.hops;
  transaction.set_response_status(tlm::TLM_OK_RESPONSE);
  delay = wheel_.delay_until(at);
  return tlm::TLM_COMPLETED;
}

void Responder::accept(Transaction& transaction) {
  call_back(transaction, tlm::END_REQ, std::max(held_since_, wheel_.now()));
}

void Responder::reply(Transaction& transaction, Cycle at) {
  Responder& entrance = transaction.entrance();
  --transaction.hops;
  transaction.set_response_status(tlm::TLM_OK_RESPONSE);
  entrance.call_back(transaction, tlm::BEGIN_RESP, at);
}

void Responder::call_back(Transaction& transaction, tlm::tlm_phase phase, Cycle at) {
  sc_core::sc_time delay = wheel_.delay_until(at);
  if (initiator_ == nullptr) [[unlikely]] {
    initiator_ = socket.operator->();
  }
  initiator_->nb_transport_bw(transaction, phase, delay);
}

unsigned Responder::transport_dbg(tlm::tlm_generic_payload& payload) {
  on_debug(static_cast<Transaction&>(payload));
  return payload.get_data_length();
}

void Responder::b_transport(tlm::tlm_generic_payload& /*payload*/, sc_core::sc_time& /*delay*/) {
  SC_REPORT_ERROR("atlasim", "inner sockets are non-blocking: attach blocking initiators to a Gateway");
}

}  // namespace atlasim
