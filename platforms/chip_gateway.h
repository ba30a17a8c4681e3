// A gateway, sized for a chip and wired to it.
#pragma once

#include "models/fabric/gateway.h"
#include "platforms/chip.h"

namespace atlasim {

class ChipGateway : public Gateway {
 public:
  /// It lies in one half of one die's L2, and reaches all the chip's memory. Sizes that `config` leaves at 0 are the
  /// chip's.
  ChipGateway(const sc_core::sc_module_name& name, Chip& chip, Count half = 0, Count die = 0, GatewayConfig config = {})
      : Gateway(name, chip.context, sized_for(chip.config, config)) {
    if (chip.config.has_l2() && half >= chip.config.l2.halves) throw std::invalid_argument("the L2 has no such half");
    chip.dies.at(die).attach(port, half);
  }

 private:
  static GatewayConfig sized_for(const PlatformConfig& platform, GatewayConfig config) {
    if (config.memory_bytes == 0) config.memory_bytes = platform.dies * platform.dram.capacity();
    if (config.piece_bytes == 0) config.piece_bytes = platform.has_l2() ? platform.l2.line_size : kPieceWithoutL2;
    return config;
  }

  static constexpr Bytes kPieceWithoutL2 = 64;
};

}  // namespace atlasim
