// An engine that moves data between a core and the memory system: MTE2, MTE3, Fixpipe, or a GPU's load/store unit.
#pragma once

#include "models/common/bus.h"
#include "models/common/context.h"
#include "models/common/probes.h"

namespace atlasim {

class Schema;

/// A strided range of global memory, in kernel (not physical) addresses.
struct Transfer {
  Address address = 0;
  Bytes row_bytes = 0;
  Count rows = 1;
  Bytes pitch = 0;
  Count planes = 1;
  Bytes plane_pitch = 0;
  Attributes attributes{};
  bool to_fractal = false;  ///< A load that turns ND into NZ on its way into L1.

  [[nodiscard]] Bytes bytes() const { return planes * rows * row_bytes; }
};

/// A transfer in the hands of an engine. Its owner keeps it alive until `on_done`.
struct Copy : Queued {
  Transfer transfer;
  bool is_write = false;
  std::byte* data = nullptr;  ///< The rows, packed; null when no real bytes move.
  Count open_requests = 0;
};

struct CopyEngineConfig {
  double width = 0;
  Count requests = 0;
  Count copies = 0;
  Count fractal_overlap = 0;  ///< Requests of earlier ND to NZ copies that may be open as the next starts.
  Bytes fractal_buffer = 0;   ///< For the data of ND to NZ requests in flight.
  Duration copy_time;
  Duration request_time;
  Duration latency{};  ///< Between the engine and the fabric, there and back.

  void declare(Schema& schema, const std::string& name, const std::string& what);
};

/// Requests are aligned ranges of `least` to `most` bytes, both powers of two.
struct RequestSizes {
  Bytes least = 0;
  Bytes most = 0;
};

struct CopyEngineCounters {
  Count copies = 0;
  Count requests = 0;
  Bytes read_bytes = 0;
  Bytes write_bytes = 0;
  Cycle request_cycles = 0;  ///< Summed over requests, from issue to answer.
  BytesByServed read_bytes_by_served{};
};

/// Cuts copies into requests, in order. Copies overlap, and may end out of order.
class CopyEngine : public sc_core::sc_module {
 public:
  CopyEngine(const sc_core::sc_module_name& name, Context& context, const CopyEngineConfig& config, RequestSizes sizes);

  Requester port;
  /// The last request of a copy has gone out; and then, its last answer has come. Both may `submit`.
  std::function<void(Copy&)> on_sent = [](Copy&) {};
  std::function<void(Copy&)> on_done;
  CopyEngineCounters counters;

  /// Queues a copy of at least one byte. The callbacks come from later steps, never from this call.
  void submit(Copy& copy);
  /// Whether the engine could take up another copy.
  [[nodiscard]] bool is_free() const { return queue_.empty() && open_copies_ < max_copies_; }

  [[nodiscard]] const Bus& bus() const { return bus_; }
  [[nodiscard]] Count max_requests() const { return max_requests_; }
  void reset_counters();
  void expose(Probes& probes, const std::string& name);

 private:
  [[nodiscard]] bool has_room_for(const Copy& copy) const {
    return open_copies_ < max_copies_ && (!copy.transfer.to_fractal || open_fractal_requests_ <= fractal_overlap_);
  }
  [[gnu::noinline]] void pump();
  void send_request(Copy& copy);
  void finish_row(Copy& copy);
  void arrive(Transaction& transaction);
  [[gnu::noinline]] void finish_request(Transaction& transaction);

  alignas(kHostLine) Timer pump_;  ///< First, as the wheel loads what follows it into the host's cache.
  Context& context_;
  RequestSizes sizes_;
  Count max_requests_;
  Count max_copies_;
  Count fractal_overlap_;
  Bytes fractal_buffer_;
  Cycle copy_cycles_;
  Bus bus_;
  Bus issue_;
  Cycle next_copy_ = 0;
  Queue<Copy> queue_;
  Count open_copies_ = 0;
  Count open_fractal_requests_ = 0;
  Bytes open_fractal_bytes_ = 0;
  Count open_requests_ = 0;
  /// How far the first queued copy has come.
  struct Cursor {
    Count plane = 0;
    Count row = 0;
    Bytes offset = 0;
    Bytes sent = 0;
  } cursor_;
  Signal request_signal_;
  Signal response_signal_;
  Signal served_signal_;
  Signal open_signal_;
};

}  // namespace atlasim
