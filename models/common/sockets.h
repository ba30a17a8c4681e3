// The two ends of a TLM-2.0 base-protocol connection, with the protocol's rules written once.
//
// A request that can be taken is answered with END_REQ on the return path, and every response with
// TLM_COMPLETED, so the rules cost no events. END_REQ comes later only under real back-pressure.
#pragma once

#include <functional>
#include <tlm>

#include "models/common/transaction.h"

namespace atlasim {

using InitiatorSocket = tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using TargetSocket = tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

// Each end has what a call needs in its first line of the host's cache, ahead of SystemC's large socket.

/// The initiator's end. Requests that the target cannot take yet wait here, in order.
class alignas(kHostLine) Requester final : public tlm::tlm_bw_transport_if<> {
  Wheel& wheel_;
  tlm::tlm_fw_nonblocking_transport_if<>* target_ = nullptr;
  bool blocked_ = false;

 public:
  Requester(const char* name, Wheel& wheel);

  /// The response arrives at the given cycle. The handler must not send; it schedules a step.
  std::function<void(Transaction&, Cycle)> on_response;
  /// A request that had to wait has gone out.
  std::function<void(Transaction&)> on_waited = [](Transaction&) {};
  Queue<Transaction> waiting;
  /// The socket is `ready` again after back-pressure.
  std::function<void()> on_ready = [] {};
  InitiatorSocket socket;

  /// Whether a request would go out at once.
  [[nodiscard]] bool ready() const { return !blocked_; }

  void send(Transaction& transaction, Cycle at) {
    if (blocked_) [[unlikely]] {
      transaction.ready = at;
      waiting.push_back(transaction);
    } else {
      begin_request(transaction, at);
    }
  }
  void debug(Transaction& transaction) { socket->transport_dbg(transaction); }

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

 private:
  void begin_request(Transaction& transaction, Cycle at);
  void resume();
};

/// What a target does with a new request.
enum class Reception : std::uint8_t {
  accepted,  ///< `Responder::reply` follows.
  held,      ///< Back-pressure: `Responder::accept` follows, and then the reply.
  completed  ///< Finished on the spot, as of the cycle that the handler leaves in its argument.
};

/// The target's end.
class alignas(kHostLine) Responder final : public tlm::tlm_fw_transport_if<> {
  Wheel& wheel_;
  tlm::tlm_bw_nonblocking_transport_if<>* initiator_ = nullptr;
  Cycle held_since_ = 0;

 public:
  Responder(const char* name, Wheel& wheel);

  /// The request arrives at the given cycle. The handler must not accept or reply; a later step does.
  std::function<Reception(Transaction&, Cycle&)> on_request;
  std::function<void(Transaction&)> on_debug;
  TargetSocket socket;

  /// Ends the back-pressure of a held request.
  void accept(Transaction& transaction);
  /// Sends the response back through the socket by which the request came.
  static void reply(Transaction& transaction, Cycle at);

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }

 private:
  void call_back(Transaction& transaction, tlm::tlm_phase phase, Cycle at);
};

/// Joins two sockets. A test may supply one that puts a monitor between them.
using Binder = std::function<void(InitiatorSocket&, TargetSocket&)>;
inline void bind_directly(InitiatorSocket& initiator, TargetSocket& target) { initiator.bind(target); }

}  // namespace atlasim
