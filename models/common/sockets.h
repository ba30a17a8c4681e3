// The two ends of a TLM-2.0 base-protocol connection, with the protocol's rules written once.
//
// A request that can be taken is answered with END_REQ on the return path, and every response with
// TLM_COMPLETED, so the rules cost no events. END_REQ comes later only under real back-pressure.
#pragma once

#include <functional>
#include <memory>
#include <tlm>

#include "models/common/transaction.h"

namespace atlasim {

using InitiatorSocket = tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using TargetSocket = tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

// Each end implements its TLM interface around the handler that it is given, so a hop is one indirect call.

/// The initiator's end. Requests that the target cannot take yet wait here, in order.
class alignas(kHostLine) Requester {
  Wheel& wheel_;
  tlm::tlm_fw_nonblocking_transport_if<>* target_ = nullptr;
  std::unique_ptr<tlm::tlm_bw_transport_if<>> backward_;
  bool blocked_ = false;

 public:
  /// `on_response` is told the cycle at which a response arrives. It must not send; it schedules a step.
  template <std::invocable<Transaction&, Cycle> OnResponse>
  Requester(const char* name, Wheel& wheel, OnResponse on_response)
      : wheel_(wheel), backward_(std::make_unique<Backward<OnResponse>>(*this, on_response)), socket(name) {
    socket.bind(*backward_);
  }

  Queue<Transaction> waiting;
  /// A request that had to wait has gone out.
  std::function<void(Transaction&)> on_waited = [](Transaction&) {};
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
  void send_now(Transaction& transaction) { send(transaction, wheel_.now()); }
  void debug(Transaction& transaction) { socket->transport_dbg(transaction); }

 private:
  template <class OnResponse>
  class alignas(kHostLine) Backward final : public tlm::tlm_bw_transport_if<> {
   public:
    Backward(Requester& requester, OnResponse on_response)
        : requester_(requester), wheel_(requester.wheel_), on_response_(on_response) {}

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
      const Cycle at = wheel_.cycle_after(delay);
      if (phase == tlm::END_REQ) {
        // The protocol forbids a forward call from inside a backward one.
        wheel_.schedule<&Requester::resume>(&requester_, at);
        return tlm::TLM_ACCEPTED;
      }
      on_response_(static_cast<Transaction&>(payload), at);
      return tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

   private:
    Requester& requester_;
    Wheel& wheel_;
    OnResponse on_response_;
  };

  [[gnu::noinline]] void begin_request(Transaction& transaction, Cycle at);
  void resume();
};

/// What a target does with a new request.
enum class Reception : std::uint8_t {
  accepted,  ///< `Responder::reply` follows.
  held,      ///< Back-pressure: `Responder::accept` follows, and then the reply.
  completed  ///< Finished on the spot, as of the cycle that the handler leaves in its argument.
};

/// The target's end.
class Responder {
 public:
  /// `on_request` is told the cycle at which a request arrives. It must not accept or reply; a later step does.
  template <std::invocable<Transaction&, Cycle&> OnRequest>
  Responder(const char* name, Wheel& wheel, OnRequest on_request)
      : socket(name),
        entrance(add_way_back(wheel, socket)),
        forward_(std::make_unique<Forward<OnRequest>>(*this, wheel, on_request)) {
    socket.bind(*forward_);
  }

  std::function<void(Transaction&)> on_debug;
  TargetSocket socket;
  const Entrance entrance;

  /// Ends the back-pressure of a held request.
  static void accept(Transaction& transaction);
  /// Sends the response back through the socket by which the request came.
  [[gnu::noinline]] static void reply(Transaction& transaction, Cycle at);

 private:
  /// What a call back needs. All lie in one table, which stays in the host's cache.
  struct WayBack {
    Wheel* wheel;
    TargetSocket* socket;
    tlm::tlm_bw_nonblocking_transport_if<>* initiator = nullptr;
    Cycle held_since = 0;

    void call(Transaction& transaction, tlm::tlm_phase phase, Cycle at);
  };

  template <class OnRequest>
  class alignas(kHostLine) Forward final : public tlm::tlm_fw_transport_if<> {
   public:
    Forward(Responder& responder, Wheel& wheel, OnRequest on_request)
        : wheel_(wheel), entrance_(responder.entrance), on_request_(on_request), responder_(responder) {}

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
      auto& transaction = static_cast<Transaction&>(payload);
      transaction.way_back[transaction.hops++] = entrance_;
      Cycle at = wheel_.cycle_after(delay);
      switch (on_request_(transaction, at)) {
        case Reception::accepted: phase = tlm::END_REQ; return tlm::TLM_UPDATED;
        case Reception::held: ways_back_[entrance_].held_since = at; return tlm::TLM_ACCEPTED;
        case Reception::completed: break;
      }
      --transaction.hops;
      transaction.set_response_status(tlm::TLM_OK_RESPONSE);
      delay = wheel_.delay_until(at);
      return tlm::TLM_COMPLETED;
    }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override {
      responder_.on_debug(static_cast<Transaction&>(payload));
      return payload.get_data_length();
    }
    void b_transport(tlm::tlm_generic_payload& /*payload*/, sc_core::sc_time& /*delay*/) override {
      SC_REPORT_ERROR("atlasim", "inner sockets are non-blocking: attach blocking initiators to a Gateway");
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }

   private:
    Wheel& wheel_;
    Entrance entrance_;
    OnRequest on_request_;
    Responder& responder_;
  };

  static Entrance add_way_back(Wheel& wheel, TargetSocket& socket);

  static inline std::vector<WayBack> ways_back_;  ///< By entrance. SystemC elaborates once in a process.
  std::unique_ptr<tlm::tlm_fw_transport_if<>> forward_;
};

/// Joins two sockets. A test may supply one that puts a monitor between them.
using Binder = std::function<void(InitiatorSocket&, TargetSocket&)>;
inline void bind_directly(InitiatorSocket& initiator, TargetSocket& target) { initiator.bind(target); }

}  // namespace atlasim
