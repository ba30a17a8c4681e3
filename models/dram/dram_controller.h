// The memory controller of one die, with all of its stacks.
#pragma once

#include <boost/ptr_container/ptr_vector.hpp>
#include <deque>

#include "models/common/context.h"
#include "models/common/histogram.h"
#include "models/common/sparse_memory.h"
#include "models/dram/dram_channel.h"

namespace atlasim {

struct DramCounters {
  std::array<Bytes, kTensorIds> read_bytes{};
  std::array<Bytes, kTensorIds> write_bytes{};
  Histogram read_latency;  ///< In DRAM clocks, from acceptance to the end of the data.
};

/// Cuts transactions into runs within a row and hands them to the channels. A transaction that finds
/// a queue full holds up its own socket and no other. Data moves on arrival, so it keeps that order.
class DramController : public sc_core::sc_module {
 public:
  /// The controller serves the addresses from `base` on.
  DramController(const sc_core::sc_module_name& name, Context& context, const DramConfig& config, Address base);

  /// One more socket, during elaboration.
  Responder& add_port();

  DramCounters counters;
  /// An observer of each transaction as it arrives.
  std::function<void(const Transaction&, DramClock)> on_arrival;

  /// Reports each command from now on, as it is decided, to `observer` and to the signals that are being watched.
  [[gnu::noinline]] void watch_commands(std::function<void(const DramCommand&)> observer);

  [[nodiscard]] const DramAddressMap& map() const { return map_; }
  [[nodiscard]] const boost::ptr_vector<DramChannel>& channels() const { return channels_; }
  void settle();
  void reset_counters();
  void expose(Probes& probes, const std::string& name);

 private:
  Reception receive(Transaction& transaction, Cycle& at);
  [[gnu::noinline]] DramRequest& cut(Transaction& transaction, Address from, DramClock arrival);
  [[gnu::noinline]] bool admit(DramRequest& first);
  void admit_held(DramChannel& channel, bool is_write);
  void issued(DramRequest& request, DramClock data_end);
  void finish_part(Transaction& transaction, Cycle at) const;
  [[gnu::noinline]] void move_data(Transaction& transaction);
  [[nodiscard]] bool is_posted(bool is_write) const { return posts_writes_ && is_write; }

  Context& context_;
  Address base_;
  DramAddressMap map_;
  DramCommons commons_;
  Radix burst_;
  Cycle latency_;
  bool posts_writes_;
  bool was_exposed_ = false;  ///< Since the last transaction, so that signals may have gained watchers.
  std::deque<Responder> ports_;
  Pool<DramRequest> requests_;
  boost::ptr_vector<DramChannel> channels_;
  SparseMemory memory_;
  std::function<void(const DramCommand&)> on_command_;
};

}  // namespace atlasim
