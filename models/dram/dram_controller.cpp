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
      timebase_(context.wheel.clock().hertz, config.hertz),
      burst_(config.burst_size),
      latency_(context.cycles(config.latency)),
      posts_writes_(config.write_response == WriteResponse::accepted),
      held_(config.buses()) {
  for (std::uint32_t bus = 0; bus < config.buses(); ++bus) {
    channels_.emplace_back(context.wheel, config, bus).on_issued = [this](DramRequest& request, DramClock end) {
      issued(request, end);
    };
  }
}

Responder& DramController::add_port() {
  Responder& port = ports_.emplace_back(fmt::format("{}_port{}", basename(), ports_.size()).c_str(), context_.wheel);
  port.on_request = [this](Transaction& transaction, Cycle& at) { return receive(transaction, at); };
  port.on_debug = [this](Transaction& transaction) { move_data(transaction); };
  return port;
}

void DramController::watch_commands(std::function<void(const DramCommand&)> observer) {
  on_command_ = std::move(observer);
  for (DramChannel& channel : channels_) {
    if (!on_command_ && !channel.is_watched()) continue;
    channel.device.on_command = [this, &channel](const DramCommand& command) {
      channel.show(command);
      if (on_command_) on_command_(command);
    };
  }
}

Reception DramController::receive(Transaction& transaction, Cycle& at) {
  if (std::exchange(was_exposed_, false)) watch_commands(on_command_);
  if (context_.carries_data) move_data(transaction);
  if (on_arrival) [[unlikely]]
    on_arrival(transaction, timebase_.clock_at(at));
  (transaction.is_write() ? counters.write_bytes : counters.read_bytes)[transaction.attributes.tensor] +=
      transaction.bytes();
  transaction.scratch = 1;  // Parts under way; admission itself counts as one.
  transaction.ready = at;
  const Address address = transaction.address() - base_;
  Admission admission{&transaction, address, map_.locate(address), at};
  if (!admit(admission)) return Reception::held;
  --transaction.scratch;
  if (!is_posted(transaction)) return Reception::accepted;
  ++at;
  return Reception::completed;
}

bool DramController::admit(Admission& admission) {
  Transaction& transaction = *admission.transaction;
  const bool is_write = transaction.is_write();
  const Address end = transaction.address() - base_ + transaction.bytes();
  for (;;) {
    const DramLocation& location = admission.location;
    DramChannel& channel = channels_[location.bus];
    if (!channel.queue.has_room(is_write)) {
      held_[location.bus][is_write ? 1 : 0].push_back(admission);
      return false;
    }
    const Address run_end = std::min(end, (admission.next | (map_.run_size() - 1)) + 1);
    DramRequest& request = requests_.take();
    request.location = location;
    request.bursts = static_cast<std::uint32_t>(burst_.quotient(run_end - 1) - burst_.quotient(admission.next) + 1);
    request.is_write = is_write;
    request.arrival = timebase_.clock_at(std::max(admission.at, context_.wheel.now())) + 1;
    request.transaction = is_posted(transaction) ? nullptr : &transaction;
    if (request.transaction != nullptr) ++transaction.scratch;
    channel.add(request);
    if (run_end == end) return true;
    admission.next = run_end;
    admission.location = map_.locate(run_end);
  }
}

void DramController::issued(DramRequest& request, DramClock data_end) {
  if (!request.is_write) counters.read_latency.add(static_cast<Count>(data_end - request.arrival + 1));
  if (request.transaction != nullptr) finish_part(*request.transaction, timebase_.cycle_at(data_end) + latency_);
  const bool is_write = request.is_write;
  const DramQueue& queue = channels_[request.location.bus].queue;
  std::deque<Admission>& held = held_[request.location.bus][is_write ? 1 : 0];
  requests_.give_back(request);
  while (!held.empty() && queue.has_room(is_write)) {
    Admission admission = held.front();
    held.pop_front();
    if (!admit(admission)) continue;
    admission.transaction->entrance().accept(*admission.transaction);
    finish_part(*admission.transaction, context_.wheel.now() + 1);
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
