#include "models/mte/copy_engine.h"

#include "models/common/schema.h"

namespace atlasim {

void CopyEngineConfig::declare(Schema& schema, const std::string& name, const std::string& what) {
  schema.width(name + ".width", width, what + ": port");
  schema.count(name + ".requests", requests, {1, 4096}, what + ": requests in flight");
  schema.count(name + ".copies", copies, {1, 4096}, what + ": instructions under way at once");
  schema.duration(name + ".copy_time", copy_time, what + ": from the last request of a copy to the first of the next");
  schema.duration(name + ".request_time", request_time, what + ": between requests");
}

CopyEngine::CopyEngine(const sc_core::sc_module_name& name, Context& context, const CopyEngineConfig& config,
                       RequestSizes sizes)
    : sc_module(name),
      port(
          "port", context.wheel,
          [this, &wheel = context.wheel, latency = context.cycles(config.latency)](Transaction& transaction, Cycle at) {
            prefetch<2>(transaction.cookie);
            wheel.schedule<&CopyEngine::arrive>(this, transaction, at + latency);
          }),
      context_(context),
      sizes_(sizes),
      max_requests_(config.requests),
      max_copies_(config.copies),
      fractal_overlap_(config.fractal_overlap),
      fractal_buffer_(config.fractal_buffer),
      copy_cycles_(context.cycles(config.copy_time)),
      bus_(config.width),
      issue_(Bus::with_unit_time(context.wheel.clock().exact_cycles(config.request_time))) {
  port.on_ready = [this] { pump(); };
}

void CopyEngine::submit(Copy& copy) {
  copy.open_requests = 1;  // Until its last request has gone out.
  queue_.push_back(copy);
  context_.wheel.wake<&CopyEngine::pump>(this, pump_, context_.wheel.now());
}

void CopyEngine::pump() {
  while (!queue_.empty() && open_requests_ < max_requests_ && port.ready()) {
    Copy& copy = queue_.front();
    if (cursor_.sent == 0 && !has_room_for(copy)) return;
    if (copy.transfer.to_fractal && open_fractal_bytes_ >= fractal_buffer_) return;
    const Cycle at = std::max({next_copy_, issue_.free_at(), pick(copy.is_write, bus_.free_at(), 0)});
    if (at > context_.wheel.now()) {
      context_.wheel.wake<&CopyEngine::pump>(this, pump_, at);
      return;
    }
    send_request(copy);
  }
}

void CopyEngine::send_request(Copy& copy) {
  const Transfer& transfer = copy.transfer;
  const Cycle now = context_.wheel.now();
  const Address row = transfer.address + cursor_.plane * transfer.plane_pitch + cursor_.row * transfer.pitch;
  const Address address = row + cursor_.offset;
  // Only a row that starts on a boundary of the smallest request can use larger ones.
  const Bytes unit = (row & (sizes_.least - 1)) == 0 ? sizes_.most : sizes_.least;
  const Bytes bytes = std::min(transfer.row_bytes - cursor_.offset, unit - (address & (unit - 1)));

  Transaction& transaction = context_.transactions.make(copy.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
                                                        context_.pages.translate(address), bytes, transfer.attributes);
  transaction.cookie = &copy;
  if (copy.data != nullptr) transaction.set_data(copy.data + cursor_.sent);
  if (cursor_.sent == 0) ++open_copies_;
  if (transfer.to_fractal) {
    ++open_fractal_requests_;
    open_fractal_bytes_ += bytes;
  }
  ++copy.open_requests;
  ++open_requests_;
  ++counters.requests;
  counters.request_cycles -= now;
  (copy.is_write ? counters.write_bytes : counters.read_bytes) += bytes;
  issue_.take(now, 1);
  if (copy.is_write) bus_.take(now, bytes);
  request_signal_.set(now, transaction.address());
  open_signal_.set(now, open_requests_);
  port.send(transaction, now);

  cursor_.sent += bytes;
  cursor_.offset += bytes;
  if (cursor_.offset == transfer.row_bytes) finish_row(copy);
}

void CopyEngine::finish_row(Copy& copy) {
  cursor_.offset = 0;
  if (++cursor_.row < copy.transfer.rows) return;
  cursor_.row = 0;
  if (++cursor_.plane < copy.transfer.planes) return;
  cursor_ = {};
  queue_.pop_front();
  next_copy_ = context_.wheel.now() + copy_cycles_;
  ++counters.copies;
  --copy.open_requests;
  on_sent(copy);
}

void CopyEngine::arrive(Transaction& transaction) {
  const Cycle now = context_.wheel.now();
  const Cycle turn = transaction.is_read() ? bus_.take(now, transaction.bytes()) : now;
  if (turn == now) {
    finish_request(transaction);
  } else {
    context_.wheel.schedule<&CopyEngine::finish_request>(this, transaction, turn);
  }
}

void CopyEngine::finish_request(Transaction& transaction) {
  const Cycle now = context_.wheel.now();
  Copy& copy = *static_cast<Copy*>(transaction.cookie);
  counters.request_cycles += now;
  if (transaction.is_read()) {
    counters.read_bytes_by_served[static_cast<std::size_t>(transaction.served)] += transaction.bytes();
  }
  --open_requests_;
  if (copy.transfer.to_fractal) {
    --open_fractal_requests_;
    open_fractal_bytes_ -= transaction.bytes();
  }
  response_signal_.set(now, transaction.address());
  served_signal_.set(now, static_cast<Count>(transaction.served));
  open_signal_.set(now, open_requests_);
  context_.transactions.release(transaction);
  if (--copy.open_requests == 0) {
    --open_copies_;
    on_done(copy);
  }
  pump();
}

void CopyEngine::reset_counters() {
  counters = {};
  bus_.reset_counters();
}

void CopyEngine::expose(Probes& probes, const std::string& name) {
  constexpr auto kDetail = Probes::Detail::transaction;
  probes.signals.push_back({name + ".request", &request_signal_, Probes::Kind::address, kDetail});
  probes.signals.push_back({name + ".response", &response_signal_, Probes::Kind::address, kDetail});
  probes.signals.push_back({name + ".served", &served_signal_, Probes::Kind::state, kDetail, kServedNames});
  probes.signals.push_back({name + ".in_flight", &open_signal_, Probes::Kind::level, kDetail});
}

}  // namespace atlasim
