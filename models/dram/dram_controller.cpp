#include "models/dram/dram_controller.h"

#include <fmt/core.h>

#include <cstring>

namespace atlasim {

DramController::DramController(const sc_core::sc_module_name& name, Context& context, const DramConfig& config,
                               Address base)
    : sc_module(name),
      context_(context),
      base_(base),
      map_(config),
      commons_(context.wheel, config),
      burst_(config.burst_size),
      latency_(context.cycles(config.latency)),
      posts_writes_(config.write_response == WriteResponse::accepted) {
  for (std::uint32_t bus = 0; bus < config.buses(); ++bus) channels_.push_back(new DramChannel(commons_, bus));
  commons_.on_issued = [this](DramRequest& request, DramClock end) { issued(request, end); };
}

Responder& DramController::add_port() {
  Responder& port =
      ports_.emplace_back(fmt::format("{}_port{}", basename(), ports_.size()).c_str(), context_.wheel,
                          [this](Transaction& transaction, Cycle& at) { return receive(transaction, at); });
  port.on_debug = [this](Transaction& transaction) { move_data(transaction); };
  return port;
}

void DramController::watch_commands(std::function<void(const DramCommand&)> observer) {
  on_command_ = std::move(observer);
  was_exposed_ = false;
  if (!on_command_ && std::ranges::none_of(channels_, &DramChannel::is_watched)) return;
  commons_.on_command = [this](const DramCommand& command) {
    channels_[command.location.bus].show(command);
    if (on_command_) on_command_(command);
  };
}

Reception DramController::receive(Transaction& transaction, Cycle& at) {
  if (was_exposed_) [[unlikely]] {
    watch_commands(on_command_);
  }
  if (context_.carries_data) move_data(transaction);
  if (on_arrival) [[unlikely]] {
    on_arrival(transaction, commons_.timebase.clock_at(at));
  }
  (transaction.is_write() ? counters.write_bytes : counters.read_bytes)[transaction.attributes.tensor] +=
      transaction.bytes();
  transaction.scratch = 1;  // Parts under way; admission itself counts as one.
  transaction.ready = at;
  if (!admit(cut(transaction, transaction.address() - base_, commons_.timebase.clock_at(at) + 1))) {
    return Reception::held;
  }
  --transaction.scratch;
  if (!is_posted(transaction.is_write())) return Reception::accepted;
  ++at;
  return Reception::completed;
}

/// The part of a transaction that starts at `from` and lies in one run.
DramRequest& DramController::cut(Transaction& transaction, Address from, DramClock arrival) {
  DramRequest& request = requests_.take();
  request.location = map_.locate(from);
  request.end = std::min(transaction.address() - base_ + transaction.bytes(), (from | (map_.run_size() - 1)) + 1);
  request.bursts = static_cast<std::uint32_t>(burst_.quotient(request.end - 1) - burst_.quotient(from) + 1);
  request.is_write = transaction.is_write();
  request.arrival = arrival;
  request.transaction = &transaction;
  return request;
}

/// Queues `first` and the parts after it, or returns false with one of them held.
bool DramController::admit(DramRequest& first) {
  Transaction& transaction = *first.transaction;
  const Address end = transaction.address() - base_ + transaction.bytes();
  for (DramRequest* request = &first;; request = &cut(transaction, request->end, request->arrival)) {
    DramChannel& channel = channels_[request->location.bus];
    if (!channel.queue.has_room(request->is_write)) {
      channel.held[request->is_write].push_back(*request);
      return false;
    }
    transaction.scratch += !is_posted(request->is_write);
    channel.add(*request);
    if (request->end == end) return true;
  }
}

void DramController::issued(DramRequest& request, DramClock data_end) {
  const bool is_write = request.is_write;
  if (!is_write) counters.read_latency.add(static_cast<Count>(data_end - request.arrival + 1));
  if (!is_posted(is_write)) finish_part(*request.transaction, commons_.timebase.cycle_at(data_end) + latency_);
  DramChannel& channel = channels_[request.location.bus];
  requests_.give_back(request);
  if (!channel.held[is_write].empty()) admit_held(channel, is_write);
}

void DramController::admit_held(DramChannel& channel, bool is_write) {
  Queue<DramRequest>& held = channel.held[is_write];
  while (!held.empty() && channel.queue.has_room(is_write)) {
    DramRequest& next = held.front();
    held.pop_front();
    next.arrival = std::max(next.arrival, commons_.timebase.clock_at(context_.wheel.now()) + 1);
    if (!admit(next)) continue;
    Responder::accept(*next.transaction);
    finish_part(*next.transaction, context_.wheel.now() + 1);
  }
}

void DramController::finish_part(Transaction& transaction, Cycle at) const {
  transaction.ready = std::max({transaction.ready, at, context_.wheel.now()});
  if (--transaction.scratch == 0) Responder::reply(transaction, transaction.ready);
}

void DramController::move_data(Transaction& transaction) {
  std::byte* stored = memory_.at(transaction.address() - base_);
  if (transaction.is_read()) {
    std::memcpy(transaction.data(), stored, transaction.bytes());
  } else if (transaction.get_byte_enable_ptr() == nullptr) {
    std::memcpy(stored, transaction.data(), transaction.bytes());
  } else {
    for (Bytes i = 0; i < transaction.bytes(); ++i) {
      if (transaction.is_enabled(i)) stored[i] = transaction.data()[i];
    }
  }
}

void DramController::settle() {
  for (DramChannel& channel : channels_) channel.settle();
}

void DramController::reset_counters() {
  settle();
  counters = {};
  for (DramChannel& channel : channels_) {
    channel.counters = {};
    channel.device.counters = {};
  }
}

void DramController::expose(Probes& probes, const std::string& name) {
  was_exposed_ = true;
  for (std::size_t bus = 0; bus < channels_.size(); ++bus) {
    channels_[bus].expose(probes, fmt::format("{}.channel{}", name, bus));
  }
}

}  // namespace atlasim
