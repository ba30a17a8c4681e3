// What all the modules of one platform share.
#pragma once

#include "models/common/page_table.h"
#include "models/common/sockets.h"

namespace atlasim {

struct Context {
  Context(Clock clock, PageTable page_table, bool with_data, Binder binder)
      : wheel("wheel", clock), pages(std::move(page_table)), carries_data(with_data), bind(std::move(binder)) {}

  void connect(Requester& from, Responder& to) const { bind(from.socket, to.socket); }
  [[nodiscard]] Cycle cycles(Duration duration) const { return wheel.clock().cycles(duration); }

  Wheel wheel;
  TransactionPool transactions;
  PageTable pages;
  bool carries_data;  ///< Whether real bytes move. It changes no timing.
  Binder bind;
};

}  // namespace atlasim
