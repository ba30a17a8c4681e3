// What the cores of one launch share.
#pragma once

#include "testbenches/ascendc/global_memory.h"

namespace atlasim::ascendc {

struct Grid {
  Grid(Chip& on, GlobalMemory& in, device::Host& by) : chip(on), memory(in), host(by) {}

  Chip& chip;
  GlobalMemory& memory;
  device::Host& host;
  char* workspace = nullptr;
  bool has_data = false;
  Count blocks = 0;
  Count groups = 0;   ///< The blocks that run at once.
  Count cubes = 0;    ///< In a group.
  Count vectors = 0;  ///< Likewise.
  std::optional<SourceLine> first_value_read;

  /// A vector core's call on the Matmul class; with no job, its notice that it has ended.
  struct Request {
    Count from = 0;
    std::optional<device::MatmulJob> job;
    SourceLine where;
  };
  std::map<Count, std::deque<Request>> requests;  ///< For each group.

  enum class Meeting : std::uint8_t {
    all,
    of_kind,
    flag_of_kind,
    flag_of_vectors,
    flag_to_cube,
    flag_to_vectors,
    semaphore,
    request,
    reply
  };
  std::map<std::tuple<Meeting, Count, Count>, Rendezvous> meetings;
  Rendezvous& meeting(Meeting purpose, Count scope, Count id, Count senders, Count receivers) {
    return meetings.try_emplace({purpose, scope, id}, senders, receivers).first->second;
  }
};

}  // namespace atlasim::ascendc
