// What a bank does with its lines: lookups, allocation, eviction and misses.
#include "models/l2/cache_bank.h"

namespace atlasim {

Slot CacheBank::find(Address address) const { return tags_.find(tags_.set(set_of(address)), tag_of(address)); }

bool CacheBank::look_up(Transaction& transaction) {
  prefetch<1>(transaction.cookie);  // An answer will lead the initiator there.
  const Target target = target_of(transaction);
  const auto slot = tags_.find(tags_.set(target.set), tag_of(transaction.address()));
  return target.is_far ? look_up_far(transaction, slot) : look_up_home(transaction, slot);
}

bool CacheBank::look_up_home(Transaction& transaction, Slot slot) {
  if (transaction.attributes.cache == CacheMode::disable && !transaction.is_atomic()) {
    // It passes by unless the line holds, or is about to hold, newer bytes than DRAM.
    if (!slot || (transaction.is_read() && slot.line().dirty == 0 && slot.line().miss == 0)) {
      return pass_on(transaction, false);
    }
  }
  if (slot) return access(transaction, slot, false);
  if (free_entries(false) == 0) return false;
  // Entries for the whole of a hint, or a busy bank would spend each free one on a miss and drop every hint.
  if (transaction.attributes.prefetch_bytes != 0) {
    const Count lines = commons_.map.line_of(prefetch_range(transaction.attributes));
    if (free_entries(false) < std::min(lines, config().misses)) return false;
  }
  slot = allocate(transaction.address(), *slot.set, transaction.attributes, false);
  return slot && access(transaction, slot, true);
}

bool CacheBank::look_up_far(Transaction& transaction, Slot slot) {
  const Attributes& attributes = transaction.attributes;
  const bool may_copy =
      config().far_copy != FarCopy::never && attributes.cache != CacheMode::disable && !transaction.is_atomic();
  if (may_copy && slot && transaction.is_read()) return access(transaction, slot, false);
  if (free_entries(true) == 0) return false;

  CacheSet& set = *slot.set;
  const bool can_pin = set.has_two_unpinned();
  if (transaction.is_read()) {
    if (!may_copy || !can_pin) return pass_on(transaction, true);
    return access(transaction, allocate(transaction.address(), set, attributes, true), true);
  }
  // A write never waits here, or a later read could overtake it and fetch a stale copy.
  if (slot && (!may_copy || slot.line().miss != 0)) drop(std::exchange(slot, {}));
  if (slot) {
    tags_.use(slot, goes_first(attributes, true));
  } else if (may_copy && can_pin && free_entries(true) > 1 && store().covered(transaction) != 0) {
    slot = allocate(transaction.address(), set, attributes, true);
    if (slot.line().miss != 0) drop(std::exchange(slot, {}));  // Its victim is still leaving.
  }
  if (slot) store().write_through(slot, transaction);
  return pass_on(transaction, true);
}

bool CacheBank::access(Transaction& transaction, Slot slot, bool is_new) {
  Line& line = slot.line();
  const bool needs_data = transaction.is_read() || transaction.is_atomic();
  const SectorMask touched = store().touched(transaction);
  const auto lacking = static_cast<SectorMask>(needs_data ? touched & ~line.valid : 0);
  if (!is_new && lacking != 0 && line.miss == 0 && free_entries(line.is_copy) == 0) return false;

  if (!is_new) tags_.use(slot, goes_first(transaction.attributes, line.is_copy));
  count_lookup(transaction, touched, line.miss == 0 ? line.valid : line.valid | miss_of(line).fetching);
  if (lacking == 0 && (line.miss == 0 || (transaction.is_read() && !miss_of(line).has_writes))) {
    transaction.served = is_new ? Served::miss : line.is_copy ? Served::copy_hit : Served::near_hit;
    serve(transaction, slot);
    return true;
  }

  Miss& miss = line.miss == 0 ? open_miss(slot, transaction.address()) : miss_of(line);
  miss.waiters.push_back(transaction);
  miss.has_writes |= transaction.is_write();
  // A hint is for the L2; an L1 only hands it on.
  const Bytes fetch_size =
      std::max<Bytes>(config().fetch_size, half_ == kNoHome ? 0 : transaction.attributes.prefetch_bytes);
  const auto wanted = static_cast<SectorMask>(store().widen(lacking, fetch_size) & ~line.valid & ~miss.fetching);
  if (wanted != 0) {
    miss.attributes = transaction.attributes;
    fetch(miss, wanted);
    if (fetch_size > config().line_size && !line.is_copy) prefetch_neighbours(transaction);
  }
  return true;
}

bool CacheBank::pass_on(Transaction& transaction, bool is_far) {
  if (free_entries(is_far) == 0) return false;
  --free_entries(is_far);
  count_lookup(transaction, store().touched(transaction), 0);
  if (is_far) {
    to_far.send(transaction, wheel_.now());
    return true;
  }
  transaction.served = Served::bypass;
  if (transaction.is_write() && is_from_core(transaction)) invalidate_copy(transaction.address());
  to_dram.send(transaction, take_turn(transaction, bus_.take(wheel_.now(), transaction.bytes())));
  return true;
}

void CacheBank::count_lookup(const Transaction& transaction, SectorMask touched, SectorMask present) {
  LookupCounters& lookups = is_from_core(transaction) ? commons_.counters.from_cores : commons_.counters.from_far_half;
  if (transaction.is_read()) {
    lookups.reads += count_sectors(touched);
    lookups.read_hits += count_sectors(touched & present);
  } else {
    lookups.writes += count_sectors(touched);
  }
}

/// A hint that is wider than a line brings in the other lines of its range, where nothing need wait for that.
void CacheBank::prefetch_neighbours(const Transaction& transaction) {
  const Bytes range = prefetch_range(transaction.attributes);
  const Address first = round_down(transaction.address(), range);
  for (Address address = first; address < first + range; address += config().line_size) {
    if (free_entries(false) == 0 || find(address)) continue;
    const auto slot = allocate(address, tags_.set(set_of(address)), transaction.attributes, false);
    if (!slot) continue;
    Miss& miss = slot.line().miss == 0 ? open_miss(slot, address) : miss_of(slot.line());
    miss.attributes = transaction.attributes;
    fetch(miss, store().widen(1, config().line_size));
  }
}

/// A miss entry must be free, in case the victim is dirty.
Slot CacheBank::allocate(Address address, CacheSet& set, const Attributes& attributes, bool is_copy) {
  const auto slot = tags_.victim(set);
  if (!slot) return slot;
  Line& line = slot.line();
  const Tag old_tag = slot.tag();
  const bool takes_copy = !config().copies_outlive_home && old_tag != kNoTag && !line.is_copy;
  commons_.occupancy[line.tensor] -= old_tag != kNoTag;
  line.is_copy = is_copy;
  if (line.dirty != 0) write_back(slot, &open_miss(slot, address));
  if (takes_copy) invalidate_copy(commons_.map.start_of(old_tag));
  line.valid = 0;
  line.tensor = attributes.tensor;
  ++commons_.occupancy[line.tensor];
  tags_.insert(slot, tag_of(address), goes_first(attributes, is_copy));
  return slot;
}

void CacheBank::write_back(Slot slot, Miss* waiting) {
  Line& line = slot.line();
  const Address address = commons_.map.start_of(slot.tag());
  const auto send = [&](tlm::tlm_command command, Bytes offset, Bytes bytes) {
    Transaction& transaction = make(command, address + offset, bytes, {.tensor = line.tensor}, waiting);
    transaction.served = Served::bypass;  // Tells the read of a partly written sector from a fetch.
    if (transaction.is_write()) store().give_up(slot, transaction);
    if (waiting != nullptr) ++waiting->writebacks;
    to_dram.send(transaction, bus_.take(wheel_.now(), bytes));
  };
  store().for_each_run(line.dirty & ~line.valid,
                       [&](Bytes offset, Bytes bytes) { send(tlm::TLM_READ_COMMAND, offset, bytes); });
  store().for_each_run(line.dirty, [&](Bytes offset, Bytes bytes) { send(tlm::TLM_WRITE_COMMAND, offset, bytes); });
  commons_.counters.writeback_bytes += store().bytes_in(line.dirty);
  line.dirty = 0;
}

void CacheBank::drop(Slot slot) {
  const Line& line = slot.line();
  // Once no lookup finds the line, a later write could overtake the fetch that earlier reads wait for.
  if (line.miss != 0) send_deferred(miss_of(line));
  --commons_.occupancy[line.tensor];
  TagArray::erase(slot);
}

CacheBank::Miss& CacheBank::open_miss(Slot slot, Address address) {
  if (unused_misses_.empty()) add_miss();
  Miss& miss = *unused_misses_.back();
  unused_misses_.pop_back();
  Line& line = slot.line();
  --free_entries(line.is_copy);
  miss.slot = slot;
  miss.tag = tag_of(address);
  miss.has_writes = false;
  miss.is_copy = line.is_copy;
  line.miss = static_cast<std::uint16_t>(&miss - misses_.data() + 1);
  TagArray::pin(slot);
  return miss;
}

void CacheBank::fetch(Miss& miss, SectorMask sectors) {
  miss.fetching |= sectors;
  miss.deferred |= sectors;
  if (miss.writebacks == 0) send_deferred(miss);
}

void CacheBank::send_deferred(Miss& miss) {
  store().for_each_run(std::exchange(miss.deferred, 0), [&](Bytes offset, Bytes bytes) {
    (miss.is_copy ? to_far : to_dram).send_now(make_fetch(miss, commons_.map.start_of(miss.tag) + offset, bytes));
  });
}

/// Mostly the first waiter asks for just these bytes, and goes on itself. Real bytes need a buffer of their own.
Transaction& CacheBank::make_fetch(Miss& miss, Address address, Bytes bytes) {
  if (!miss.waiters.empty() && !miss.is_lent && miss.writebacks == 0 && !commons_.context.carries_data) {
    Transaction& first = miss.waiters.front();
    if (first.address() == address && first.bytes() == bytes && first.is_read() && !first.is_atomic()) {
      miss.waiters.pop_front();
      miss.is_lent = true;
      miss.lender_cookie = std::exchange(first.cookie, &miss);
      return first;
    }
  }
  Transaction& transaction = make(tlm::TLM_READ_COMMAND, address, bytes, miss.attributes, &miss);
  transaction.attributes.atomic = Atomic::none;
  return transaction;
}

Transaction& CacheBank::make(tlm::tlm_command command, Address address, Bytes bytes, const Attributes& attributes,
                             Miss* miss) {
  Transaction& transaction = commons_.context.transactions.make(command, address, bytes, attributes);
  transaction.cookie = miss;
  if (commons_.context.carries_data) {
    transaction.storage().resize(bytes);
    transaction.set_data(transaction.storage().data());
  }
  return transaction;
}

template <bool IsFar>
void CacheBank::await_answer(Transaction& transaction, Cycle at) {
  if (IsFar && transaction.served == Served::near_hit) transaction.served = Served::far_hit;
  if (transaction.hops > 0 && !is_own(transaction.cookie)) {
    return wheel_.schedule<&CacheBank::passed_back<IsFar>>(this, transaction, at);
  }
  if (!IsFar && transaction.served == Served::bypass) {
    return wheel_.schedule<&CacheBank::written_back>(this, transaction, at);
  }
  wheel_.schedule<&CacheBank::filled>(this, transaction, at);
  static_cast<Miss*>(transaction.cookie)->expect_fill();
}

template <bool IsFar>
void CacheBank::passed_back(Transaction& transaction) {
  free_entry(IsFar);
  answer(transaction, wheel_.now());
}

void CacheBank::filled(Transaction& transaction) {
  Miss& miss = *static_cast<Miss*>(transaction.cookie);
  miss.expect_fill();
  miss.fetching &= static_cast<SectorMask>(~store().fill(miss.slot, transaction));
  const Served served = miss.is_copy ? transaction.served : Served::miss;
  if (transaction.hops > 0) {
    miss.is_lent = false;
    transaction.cookie = miss.lender_cookie;
    transaction.served = served;
    serve(transaction, miss.slot);
  } else {
    commons_.context.transactions.release(transaction);
  }
  if (miss.writebacks == 0) serve_waiters(miss, served);
}

void CacheBank::written_back(Transaction& transaction) {
  auto* miss = static_cast<Miss*>(transaction.cookie);
  commons_.context.transactions.release(transaction);
  if (miss == nullptr || --miss->writebacks > 0) return;
  send_deferred(*miss);
  serve_waiters(*miss, Served::miss);
}

void CacheBank::serve_waiters(Miss& miss, Served served) {
  if (miss.is_lent) return;  // The others keep their places behind it.
  Line& line = miss.slot.line();
  while (!miss.waiters.empty()) {
    Transaction& waiter = miss.waiters.front();
    if ((waiter.is_read() || waiter.is_atomic()) && (store().touched(waiter) & ~line.valid) != 0) return;
    miss.waiters.pop_front();
    waiter.served = served;
    serve(waiter, miss.slot);
  }
  if (miss.fetching != 0) return;
  line.miss = 0;
  TagArray::unpin(miss.slot);
  unused_misses_.push_back(&miss);
  free_entry(miss.is_copy);
}

}  // namespace atlasim
