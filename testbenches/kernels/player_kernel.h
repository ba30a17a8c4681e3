// What the kernels that drive the memory system with no cores have in common.
#pragma once

#include "testbenches/kernels/kernel.h"
#include "testbenches/traffic/traffic_player.h"

namespace atlasim {

class PlayerKernel : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    outstanding_ = setting.platform.has_l2() ? 64 : 0;
    schema.size("request_bytes", request_bytes_, {1, kMaxAccessBytes}, "The size of a request");
    schema.count("outstanding", outstanding_, {setting.platform.has_l2() ? 1U : 0U, 4096},
                 "Unanswered requests of each L2 bank's port, or of each channel's with no L2, where 0 is no limit");
  }

  void attach(Chip& chip) override { player_ = std::make_unique<TrafficPlayer>("player", chip, dies, outstanding_); }
  void launch(Chip& chip, bool /*is_warmup*/) override { player_->play(accesses(chip.config.dram)); }

  [[nodiscard]] std::optional<OwnTraffic> own_traffic() const override {
    return OwnTraffic{player_->end(), player_->bytes(false), player_->bytes(true)};
  }

 protected:
  /// One pass.
  [[nodiscard]] virtual AccessSource accesses(const DramConfig& dram) const = 0;
  [[nodiscard]] Bytes request_bytes() const { return request_bytes_; }
  [[nodiscard]] Bytes memory_size(const DramConfig& dram) const { return dies * dram.capacity(); }

 private:
  Bytes request_bytes_ = 64;
  Count outstanding_ = 0;
  std::unique_ptr<TrafficPlayer> player_;
};

}  // namespace atlasim
