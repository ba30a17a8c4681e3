// One core loops over twice as much as L2 holds, under the replacement policy that is named on the command line.
#include <iostream>

#include "platforms/chip.h"
#include "platforms/platform.h"

using namespace atlasim;

int sc_main(int argc, char** argv) {
  const Platform platform("atlas-a2", {{{"l2.replacement", {{argc > 1 ? argv[1] : "most_recent"}}},
                                        {"l2.capacity", {{"3 MiB"}}},
                                        {"l2.halves", {{"1"}}}}});
  Chip chip("chip", platform.config());

  constexpr Bytes kLoop = 6 * kMiB;
  constexpr Bytes kTile = 64 * kKiB;
  const Address start = chip.context.pages.allocate(kLoop, Placement::die0).value_or(0);
  chip.launch(CoreKind::vector, 1, [&](Program& program, Count /*core*/) {
    for (Bytes done = 0; done < 4 * kLoop; done += kTile) {
      program.load({Buffer::ub, 0, kTile}, {.address = start + done % kLoop, .row_bytes = kTile});
    }
  });
  chip.run();

  const CopyEngineCounters& loads = chip.cores(CoreKind::vector)[0].engine(Pipe::mte2)->counters;
  std::cout << "hit rate "
            << ratio(loads.read_bytes_by_served[static_cast<std::size_t>(Served::near_hit)], loads.read_bytes) << '\n';
  return 0;
}
