#include "models/fabric/gateway.h"

#include <utility>

namespace atlasim {
namespace {

/// Initiators often leave the streaming width at 0, and mean none.
Bytes beat_bytes(const tlm::tlm_generic_payload& payload) {
  const unsigned width = payload.get_streaming_width();
  return width == 0 ? payload.get_data_length() : std::min(width, payload.get_data_length());
}

bool is_byte_enabled(const tlm::tlm_generic_payload& payload, Bytes offset) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  return enables == nullptr || enables[offset % payload.get_byte_enable_length()] != TLM_BYTE_DISABLED;
}

}  // namespace

Gateway::Gateway(const sc_core::sc_module_name& name, Context& context, const GatewayConfig& config)
    : sc_module(name),
      socket("socket"),
      port("port", context.wheel,
           [this](Transaction& transaction, Cycle at) {
             context_.wheel.schedule<&Gateway::finish_piece>(this, transaction, at);
           }),
      context_(context),
      config_(config) {
  if (config.width == 0 || config.requests == 0 || config.piece_bytes == 0 ||
      kMaxTransactionBytes % config.piece_bytes != 0) {
    throw std::invalid_argument("a Gateway needs a width, a count of requests, and a piece size that divides 4096");
  }
  socket.bind(*this);
  port.on_ready = [this] { context_.wheel.wake<&Gateway::pump>(this, pump_, context_.wheel.now()); };
}

bool Gateway::answer_at_once(tlm::tlm_generic_payload& payload) const {
  const Address address = payload.get_address();
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else if (payload.get_data_length() == 0 || payload.get_data_ptr() == nullptr) {
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  } else if (address >= config_.memory_bytes || beat_bytes(payload) > config_.memory_bytes - address) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else {
    return false;
  }
  return true;
}

void Gateway::take(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay, sc_core::sc_event* done) {
  Wheel& wheel = context_.wheel;
  const auto job = jobs_.insert(jobs_.end(), {&payload, wheel.cycle_after(delay), done});
  job->self = job;
  // Blocking callers may be ahead of time by different amounts.
  auto place = unsent_.end();
  while (place != unsent_.begin() && (*std::prev(place))->arrival > job->arrival) --place;
  unsent_.insert(place, &*job);
  wheel.wake<&Gateway::pump>(this, pump_, job->arrival);
}

tlm::tlm_sync_enum Gateway::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                            sc_core::sc_time& delay) {
  context_.wheel.synchronise();
  if (phase == tlm::END_RESP) {
    end_response(context_.wheel.cycle_after(delay));
    return tlm::TLM_COMPLETED;
  }
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;  // An ignorable phase.
  if (answer_at_once(payload)) return tlm::TLM_COMPLETED;
  if (payload.has_mm()) payload.acquire();
  take(payload, delay, nullptr);
  return tlm::TLM_ACCEPTED;
}

void Gateway::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  context_.wheel.synchronise();
  if (answer_at_once(payload)) return;
  sc_core::sc_event done;
  take(payload, delay, &done);
  sc_core::wait(done);
  delay = sc_core::SC_ZERO_TIME;
}

unsigned Gateway::transport_dbg(tlm::tlm_generic_payload& payload) {
  const Address start = payload.get_address();
  if (!context_.carries_data || payload.get_command() == tlm::TLM_IGNORE_COMMAND || start >= config_.memory_bytes) {
    return 0;
  }
  const Bytes bytes = std::min<Bytes>(payload.get_data_length(), config_.memory_bytes - start);
  for (Bytes done = 0; done < bytes;) {
    const Bytes piece = std::min(bytes - done, config_.piece_bytes - (start + done) % config_.piece_bytes);
    Transaction& transaction = context_.transactions.make(payload.get_command(), start + done, piece, {});
    transaction.set_data_ptr(payload.get_data_ptr() + done);
    port.debug(transaction);
    transaction.release();
    done += piece;
  }
  return static_cast<unsigned>(bytes);
}

bool Gateway::get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.init();  // Refused for every address.
  return false;
}

/// The next run of enabled bytes that one transaction can carry; empty if there is none.
Span Gateway::next_piece(const tlm::tlm_generic_payload& payload, Bytes from) const {
  const Bytes length = payload.get_data_length();
  while (from < length && !is_byte_enabled(payload, from)) ++from;
  const Bytes in_beat = from % beat_bytes(payload);
  const Bytes room = std::min<Bytes>(beat_bytes(payload) - in_beat,
                                     config_.piece_bytes - (payload.get_address() + in_beat) % config_.piece_bytes);
  const Bytes limit = std::min(length, from + room);
  Bytes end = payload.get_byte_enable_ptr() == nullptr ? limit : from;
  while (end < limit && is_byte_enabled(payload, end)) ++end;
  return {from, end};
}

void Gateway::pump() {
  Wheel& wheel = context_.wheel;
  while (!unsent_.empty() && port.ready() && open_pieces_ < config_.requests) {
    Job& job = *unsent_.front();
    tlm::tlm_generic_payload& payload = *job.payload;
    if (const Cycle start = std::max(job.arrival, free_at_); start > wheel.now()) {
      return wheel.wake<&Gateway::pump>(this, pump_, start);
    }
    const Span piece = next_piece(payload, job.sent);
    job.sent = piece.end;
    if (piece.size() > 0) {
      Transaction& transaction =
          context_.transactions.make(payload.get_command(), payload.get_address() + piece.begin % beat_bytes(payload),
                                     piece.size(), config_.attributes);
      transaction.set_data_ptr(payload.get_data_ptr() + piece.begin);
      transaction.cookie = &job;
      ++job.open_pieces;
      ++open_pieces_;
      free_at_ = wheel.now() + ceil_div(piece.size(), config_.width);
      port.send(transaction, wheel.now());
    }
    if (job.sent < payload.get_data_length()) continue;
    unsent_.pop_front();
    job.is_sent = true;
    if (job.done == nullptr) {
      tlm::tlm_phase phase = tlm::END_REQ;
      sc_core::sc_time delay = wheel.delay_until(wheel.now());
      socket->nb_transport_bw(payload, phase, delay);
    }
    finish_if_done(job);
  }
}

void Gateway::finish_piece(Transaction& transaction) {
  Job& job = *static_cast<Job*>(transaction.cookie);
  transaction.release();
  --job.open_pieces;
  --open_pieces_;
  finish_if_done(job);
  context_.wheel.wake<&Gateway::pump>(this, pump_, context_.wheel.now());
}

void Gateway::finish_if_done(Job& job) {
  if (!job.is_sent || job.open_pieces > 0) return;
  Wheel& wheel = context_.wheel;
  job.payload->set_response_status(tlm::TLM_OK_RESPONSE);
  if (job.done != nullptr) {
    job.done->notify(wheel.delay_until(wheel.now()));
  } else {
    responses_.push_back(job.payload);
    if (may_respond_at_ != kNever) wheel.wake<&Gateway::respond>(this, respond_, may_respond_at_);
  }
  jobs_.erase(job.self);
}

void Gateway::respond() {
  if (responses_.empty()) return;
  Wheel& wheel = context_.wheel;
  may_respond_at_ = kNever;
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay = wheel.delay_until(wheel.now());
  // An initiator with no memory manager may destroy the payload as soon as it has the response.
  tlm::tlm_generic_payload& payload = *responses_.front();
  held_ = payload.has_mm() ? &payload : nullptr;
  responses_.pop_front();
  if (socket->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) end_response(wheel.cycle_after(delay));
}

void Gateway::end_response(Cycle at) {
  if (held_ != nullptr) std::exchange(held_, nullptr)->release();
  may_respond_at_ = at;
  context_.wheel.wake<&Gateway::respond>(this, respond_, at);
}

}  // namespace atlasim
