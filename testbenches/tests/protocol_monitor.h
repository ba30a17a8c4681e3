// A pass-through module that checks the rules of the TLM-2.0 base protocol (IEEE 1666-2011, 15.2) on one connection.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <unordered_map>

#include "models/common/sockets.h"

namespace atlasim::test {

struct ProtocolReport {
  Count sockets = 0;
  Count transactions = 0;
  Count open = 0;  ///< Begun, and not yet ended.
  Count held = 0;  ///< Requests that met back-pressure.
  Count violations = 0;
  std::string first_violation;
};

class ProtocolMonitor final : public sc_core::sc_module, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
 public:
  ProtocolMonitor(const sc_core::sc_module_name& name, InitiatorSocket& initiator, TargetSocket& target,
                  ProtocolReport& report)
      : sc_module(name), watched_(initiator.name()), report_(report) {
    in_.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
    out_.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    initiator.bind(in_);
    out_.bind(target);
    ++report.sockets;
  }

 private:
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  struct State {
    tlm::tlm_phase phase;
    Time at;
    Address address;
    unsigned length;
    tlm::tlm_command command;
  };

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, Time& delay) override {
    require(!in_backward_call_, "nb_transport_fw was called from inside nb_transport_bw");
    require(phase == tlm::BEGIN_REQ || phase == tlm::END_RESP, "the phase is illegal on the forward path");
    const bool is_request = phase == tlm::BEGIN_REQ;
    return pass_on(payload, phase, delay, in_forward_call_, [&] {
      const tlm::tlm_sync_enum status = out_->nb_transport_fw(payload, phase, delay);
      if (is_request && status == tlm::TLM_ACCEPTED) ++report_.held;
      if (is_request && status == tlm::TLM_COMPLETED) require_response(payload);
      return status;
    });
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, Time& delay) override {
    require(!in_forward_call_, "nb_transport_bw was called from inside nb_transport_fw");
    require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP, "the phase is illegal on the backward path");
    return pass_on(payload, phase, delay, in_backward_call_,
                   [&] { return in_->nb_transport_bw(payload, phase, delay); });
  }

  /// Checks what goes into `call`, which may change `phase` and `delay`, and what comes out.
  template <class Call>
  tlm::tlm_sync_enum pass_on(Payload& payload, const tlm::tlm_phase& phase, const Time& delay, bool& in_call,
                             Call call) {
    enter(payload, phase, delay);
    const std::pair sent(phase, delay);
    in_call = true;
    const tlm::tlm_sync_enum status = call();
    in_call = false;
    leave(payload, status, phase, delay, phase == sent.first && delay == sent.second);
    return status;
  }

  void enter(Payload& payload, tlm::tlm_phase phase, const Time& delay) {
    if (phase == tlm::BEGIN_REQ) return begin(payload, delay);
    const auto found = states_.find(&payload);
    if (!require(found != states_.end(), "a transaction that is not open changed its phase")) return;
    State& state = found->second;
    require(payload.get_ref_count() > 0, "an open transaction was freed");
    require(payload.get_address() == state.address && payload.get_data_length() == state.length &&
                payload.get_command() == state.command,
            "an attribute changed on the way");
    require(phase == tlm::END_RESP ? state.phase == tlm::BEGIN_RESP : state.phase < phase, "phases are out of order");
    advance(state, delay);
    state.phase = phase;
    if (request_ == &payload) request_ = nullptr;  // BEGIN_RESP implies END_REQ.
    if (phase == tlm::BEGIN_RESP) {
      require(std::exchange(response_, &payload) == nullptr, "the response exclusion rule was broken");
      require_response(payload);
    }
    if (phase == tlm::END_RESP) close(payload);
  }

  void begin(Payload& payload, const Time& delay) {
    require(std::exchange(request_, &payload) == nullptr, "the request exclusion rule was broken");
    require(payload.has_mm() && payload.get_ref_count() > 0, "a transaction has no memory manager, or no holder");
    require(payload.get_data_ptr() != nullptr && payload.get_data_length() > 0, "a transaction has no data");
    require(payload.get_streaming_width() > 0, "a transaction has no streaming width");
    require(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() > 0, "byte enables are empty");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE, "a request already has a response");
    require(!payload.is_dmi_allowed(), "a request has the DMI hint set");
    const State state{tlm::BEGIN_REQ, sc_core::sc_time_stamp() + delay, payload.get_address(),
                      payload.get_data_length(), payload.get_command()};
    require(states_.emplace(&payload, state).second, "an open transaction began again");
    ++report_.transactions;
    ++report_.open;
  }

  void leave(Payload& payload, tlm::tlm_sync_enum status, tlm::tlm_phase phase, const Time& delay, bool is_unchanged) {
    if (status == tlm::TLM_ACCEPTED) require(is_unchanged, "TLM_ACCEPTED came with a new phase or time");
    if (status == tlm::TLM_UPDATED) enter(payload, phase, delay);
    if (status == tlm::TLM_COMPLETED && states_.contains(&payload)) {
      advance(states_.at(&payload), delay);
      close(payload);
    }
  }

  void advance(State& state, const Time& delay) {
    const Time at = sc_core::sc_time_stamp() + delay;
    require(std::exchange(state.at, at) <= at, "a transaction went back in time");
  }

  void close(Payload& payload) {
    if (request_ == &payload) request_ = nullptr;
    if (response_ == &payload) response_ = nullptr;
    report_.open -= states_.erase(&payload);
  }

  void require_response(const Payload& payload) {
    require(payload.is_response_ok(), "a response is not TLM_OK_RESPONSE");
  }

  bool require(bool holds, const char* complaint) {
    if (!holds && report_.violations++ == 0) report_.first_violation = fmt::format("{}: {}", watched_, complaint);
    return holds;
  }

  void b_transport(Payload& payload, Time& delay) override { out_->b_transport(payload, delay); }
  unsigned transport_dbg(Payload& payload) override { return out_->transport_dbg(payload); }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return out_->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) override {
    in_->invalidate_direct_mem_ptr(start, end);
  }

  TargetSocket in_{"in"};
  InitiatorSocket out_{"out"};
  std::string watched_;
  ProtocolReport& report_;
  std::unordered_map<const Payload*, State> states_;
  const Payload* request_ = nullptr;
  const Payload* response_ = nullptr;
  bool in_forward_call_ = false;
  bool in_backward_call_ = false;
};

/// Puts a monitor on every connection that its `binder` makes.
struct ProtocolMonitors {
  ProtocolReport report;
  std::deque<ProtocolMonitor> monitors;

  Binder binder() {
    return [this](InitiatorSocket& initiator, TargetSocket& target) {
      monitors.emplace_back(sc_core::sc_gen_unique_name("monitor"), initiator, target, report);
    };
  }
};

}  // namespace atlasim::test
