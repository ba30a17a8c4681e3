// A bank's sockets and queues, and the answers that it sends. Lookups and misses are in cache_bank_lines.cpp.
#include "models/l2/cache_bank.h"

namespace atlasim {

CacheBank::CacheBank(const sc_core::sc_module_name& name, CacheCommons& commons, Place place)
    : sc_module(name),
      from_cores("from_cores", commons.context.wheel,
                 [this](Transaction& transaction, Cycle& at) { return receive_near(transaction, at); }),
      from_far("from_far", commons.context.wheel,
               [this](Transaction& transaction, Cycle& at) { return receive_far(transaction, at); }),
      to_far("to_far", commons.context.wheel,
             [this](Transaction& transaction, Cycle at) { await_answer<true>(transaction, at); }),
      to_dram("to_dram", commons.context.wheel,
              [this](Transaction& transaction, Cycle at) { await_answer<false>(transaction, at); }),
      invalidate("invalidate", commons.context.wheel,
                 [this](Transaction& /*transaction*/, Cycle at) { invalidated_at_ = at; }),
      invalidated("invalidated", commons.context.wheel,
                  [this](Transaction& transaction, Cycle& at) { return receive_invalidation(transaction, at); }),
      commons_(commons),
      wheel_(commons.context.wheel),
      bus_(config().bank_width),
      half_(static_cast<std::uint8_t>(place.half)),
      core_entrance_(from_cores.entrance),
      free_entries_{config().misses, config().far_requests},
      tags_(commons.sets, place.half, place.lines, config().replacement),
      atomic_unit_(Bus::with_unit_time(wheel_.clock().exact_cycles(config().atomic_time))) {
  misses_.reserve(config().misses + config().far_requests);
  from_cores.on_debug = from_far.on_debug = [this](Transaction& transaction) { debug(transaction); };
}

Reception CacheBank::receive_near(Transaction& transaction, Cycle at) {
  transaction.ready = at;
  if (cores_.size == config().queue_depth) {
    cores_.held = &transaction;
    return Reception::held;
  }
  return receive(cores_, transaction);
}

/// The twin's `far_requests` already bounds this queue.
Reception CacheBank::receive_far(Transaction& transaction, Cycle at) {
  transaction.ready = at;
  CacheMode& mode = transaction.attributes.cache;
  if (!config().evict_first_crosses_link && mode == CacheMode::evict_first) mode = CacheMode::normal;
  return receive(far_, transaction);
}

Reception CacheBank::receive_invalidation(const Transaction& transaction, Cycle& at) {
  if (const auto copy = find(transaction.address())) {
    drop(copy);
    ++commons_.counters.copies_invalidated;
    at += commons_.link_round_trip;
  }
  return Reception::completed;
}

Reception CacheBank::receive(Input& input, Transaction& transaction) {
  enqueue(input, transaction);
  if (input.size == 1) {
    input.ready = transaction.ready;
    await_next();
  }
  return Reception::accepted;
}

void CacheBank::enqueue(Input& input, Transaction& transaction) {
  const Target target{set_of(transaction.address()), is_far(transaction.address())};
  transaction.scratch = std::bit_cast<std::uint32_t>(target);
  tags_.expect(target.set);
  const bool is_write = transaction.is_write();
  if (commons_.has_copies) tags_.expect_twin(target.set, is_write & !target.is_far & (&input == &cores_));
  input.queue.push_back(transaction);
  ++input.size;
  queue_signal_.set(wheel_.now(), far_.size + cores_.size);
}

void CacheBank::await_next() {
  const Cycle ready = std::min(cores_.ready, far_.ready);
  wheel_.wake<&CacheBank::look_up_next>(this, look_up_, std::max(ready, bus_.free_at()));
}

void CacheBank::look_up_next() {
  Input& input = far_.ready <= cores_.ready ? far_ : cores_;
  if (std::max(input.ready, bus_.free_at()) <= wheel_.now()) {
    Transaction& transaction = input.queue.front();
    input.queue.pop_front();
    if (look_up(transaction)) {
      --input.size;
      queue_signal_.set(wheel_.now(), far_.size + cores_.size);
      if (Transaction* held = std::exchange(input.held, nullptr)) {
        enqueue(input, *held);
        Responder::accept(*held);
      }
      input.show_first();
      if (input.size > 0) expect_lookup(input.queue);
    } else {
      input.queue.push_front(transaction);
      input.ready = kNever;
      is_stalled_ = true;
    }
  }
  await_next();
}

/// What was loaded into the host's cache on arrival may have left it while the request queued.
void CacheBank::expect_lookup(const Queue<Transaction>& queue) const {
  tags_.expect(target_of(queue.front()).set);
  prefetch<1>(&queue.front());
  if (&queue.front() != &queue.back()) prefetch<3>(&*std::next(queue.begin()));
  if (!unused_misses_.empty()) prefetch<1>(unused_misses_.back());
}

void CacheBank::free_entry(bool is_far) {
  ++free_entries(is_far);
  if (!std::exchange(is_stalled_, false)) return;
  cores_.show_first();
  far_.show_first();
  await_next();
}

void CacheBank::serve(Transaction& transaction, Slot slot) {
  Cycle at = take_turn(transaction, bus_.take(wheel_.now(), std::max(transaction.bytes(), config().sector_size)));
  if (transaction.is_read()) {
    store().read(slot, transaction);
  } else {
    store().write(slot, transaction);
    if (is_from_core(transaction)) at = std::max(at, invalidate_copy(transaction.address()));
    if (transaction.attributes.cache == CacheMode::disable && !transaction.is_atomic() && slot.line().miss == 0) {
      write_back(slot, nullptr);
      drop(slot);
    }
  }
  answer(transaction, at);
}

Cycle CacheBank::take_turn(const Transaction& transaction, Cycle at) {
  const Cycle hold = pick(transaction.served == Served::bypass, commons_.bypass_hold, commons_.line_hold);
  if (hold != 0) at = line_turns_.take(tag_of(transaction.address()), at, hold);
  return transaction.is_atomic() ? take_atomic_turns(transaction, at) : at;
}

Cycle CacheBank::take_atomic_turns(const Transaction& transaction, Cycle at) {
  ++commons_.counters.atomics;
  Cycle done = at;
  for (Count word = transaction.address() / 4; word * 4 < transaction.address() + transaction.bytes(); ++word) {
    done = std::max(done, word_turns_.take(word, atomic_unit_.take(at, 1), commons_.word_hold) + commons_.word_hold);
  }
  return done;
}

Cycle CacheBank::invalidate_copy(Address address) {
  if (!commons_.has_copies) return 0;
  Transaction& transaction = commons_.context.transactions.make(tlm::TLM_IGNORE_COMMAND, address, 1, {});
  invalidate.send_now(transaction);
  commons_.context.transactions.release(transaction);
  return invalidated_at_;
}

void CacheBank::answer(Transaction& transaction, Cycle at) {
  address_signal_.set(wheel_.now(), transaction.address());
  served_signal_.set(wheel_.now(), static_cast<Count>(transaction.served));
  if (is_from_core(transaction)) {
    at += commons_.latency;
    const TensorId tensor = transaction.attributes.tensor;
    Bytes& total = transaction.is_read()
                       ? commons_.counters.read_bytes[tensor][static_cast<std::size_t>(transaction.served)]
                       : commons_.counters.write_bytes[tensor];
    total += transaction.bytes();
    if (transaction.is_write() && transaction.served < Served::miss) {
      commons_.counters.write_hit_bytes += transaction.bytes();
    }
  }
  Responder::reply(transaction, at);
}

void CacheBank::debug(Transaction& transaction) {
  const bool far = is_far(transaction.address());
  const auto slot = find(transaction.address());
  if (far) {
    if (slot && transaction.is_write()) drop(slot);
    to_far.debug(transaction);
    return;
  }
  to_dram.debug(transaction);
  // Writes that DRAM has not taken yet are newer than DRAM, and older than the line.
  for (Transaction& queued : to_dram.waiting) {
    if (!queued.is_write()) continue;
    const Address end = std::min(queued.address() + queued.bytes(), transaction.address() + transaction.bytes());
    for (Address address = std::max(queued.address(), transaction.address()); address < end; ++address) {
      std::byte& in_queue = queued.data()[address - queued.address()];
      std::byte& asked = transaction.data()[address - transaction.address()];
      if (transaction.is_write()) in_queue = asked;
      if (queued.is_enabled(address - queued.address())) asked = in_queue;
    }
  }
  if (slot) store().exchange(slot, transaction);
  if (transaction.is_write()) invalidate_copy(transaction.address());
}

Bytes CacheBank::dirty_bytes() const {
  Bytes sum = 0;
  tags_.for_each_line([&](Slot slot) { sum += store().bytes_in(slot.line().dirty); });
  return sum;
}

void CacheBank::drop_copies() {
  tags_.for_each_line([this](Slot slot) {
    if (slot.line().is_copy) drop(slot);
  });
}

void CacheBank::reset_counters() {
  bus_.reset_counters();
  atomic_unit_.reset_counters();
}

void CacheBank::expose(Probes& probes, const std::string& name) {
  constexpr auto kDetail = Probes::Detail::transaction;
  probes.signals.push_back({name + ".address", &address_signal_, Probes::Kind::address, kDetail});
  probes.signals.push_back({name + ".served", &served_signal_, Probes::Kind::state, kDetail, kServedNames});
  probes.signals.push_back({name + ".queue", &queue_signal_, Probes::Kind::level, kDetail});
}

}  // namespace atlasim
