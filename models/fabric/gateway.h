// The way into the memory system for initiators that send plain TLM-2.0 generic payloads.
#pragma once

#include <deque>
#include <list>

#include "models/common/context.h"

namespace atlasim {

struct GatewayConfig {
  Bytes memory_bytes = 0;  ///< Addresses are physical, and run from 0 to this.
  Bytes piece_bytes = 0;   ///< No request crosses a multiple of this: an L2 line.
  Bytes width = 128;       ///< Bytes a cycle.
  Count requests = 64;     ///< Pieces in flight.
  Attributes attributes{};
};

/// Cuts payloads of any length, alignment, byte enables and streaming width into the models' transactions.
/// It keeps to the base protocol, and needs a plain `sc_start`.
class Gateway : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  Gateway(const sc_core::sc_module_name& name, Context& context, const GatewayConfig& config);

  tlm::tlm_target_socket<> socket;
  Requester port;  ///< For `Die::attach`.

 private:
  /// A payload that has not been answered yet.
  struct Job {
    tlm::tlm_generic_payload* payload;
    Cycle arrival;
    sc_core::sc_event* done;  ///< For a blocking call; else null.
    Bytes sent = 0;
    Count open_pieces = 0;
    bool is_sent = false;
    std::list<Job>::iterator self{};
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override;

  /// Answers a payload that needs no request, being wrong or ignorable, and says whether it did.
  bool answer_at_once(tlm::tlm_generic_payload& payload) const;
  void take(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay, sc_core::sc_event* done);
  [[nodiscard]] Span next_piece(const tlm::tlm_generic_payload& payload, Bytes from) const;
  void pump();
  void finish_piece(Transaction& transaction);
  void finish_if_done(Job& job);
  void respond();
  void end_response(Cycle at);

  Context& context_;
  GatewayConfig config_;
  std::list<Job> jobs_;
  std::deque<Job*> unsent_;
  std::deque<tlm::tlm_generic_payload*> responses_;
  tlm::tlm_generic_payload* held_ = nullptr;  ///< The open response, if it is to be released.
  Count open_pieces_ = 0;
  Cycle free_at_ = 0;
  Cycle may_respond_at_ = 0;  ///< Never, while a response is open.
  Timer pump_;
  Timer respond_;
};

}  // namespace atlasim
