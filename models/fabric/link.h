// A link of finite bandwidth between two halves of an L2, or between two dies.
#pragma once

#include <deque>

#include "models/common/bus.h"
#include "models/common/context.h"

namespace atlasim {

/// Lanes keep their requests in order, and share one bus each way: write data goes out, read data back.
class Link : public sc_core::sc_module {
 public:
  class Lane {
   public:
    Lane(Wheel& wheel, const std::string& name, Bus& out, Bus& back, Cycle latency);

    Responder entrance;
    Requester exit;

   private:
    Reception enter(Transaction& transaction, Cycle at);
    void pass_back(Transaction& transaction, Cycle at);

    Wheel& wheel_;
    Bus& out_;
    Bus& back_;
    Cycle latency_;
    Cycle last_exit_ = 0;
  };

  Link(const sc_core::sc_module_name& name, Context& context, double width, Cycle latency);

  /// A lane whose requests come from side 0 or 1. Call it during elaboration.
  Lane& add_lane(Count side);

  /// The data that leaves side 0, and side 1.
  [[nodiscard]] const std::array<Bus, 2>& buses() const { return buses_; }
  [[nodiscard]] Bytes carried() const { return buses_[0].carried() + buses_[1].carried(); }
  void reset_counters();

 private:
  Wheel& wheel_;
  Cycle latency_;
  std::array<Bus, 2> buses_;
  std::deque<Lane> lanes_;
};

}  // namespace atlasim
