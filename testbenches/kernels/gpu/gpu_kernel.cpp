#include "testbenches/kernels/gpu/gpu_kernel.h"

#include <nlohmann/json.hpp>

namespace atlasim {

void require_gpu(const Schema& schema, const PlatformConfig& platform) {
  if (platform.family == Family::gpu) return;
  schema.refuse("kernel", "needs a GPU: set `platform`, or pass --platform h100");
}

void cut_into_pieces(Bytes offset, Count rows, Bytes row_bytes, Bytes pitch, std::vector<Piece>& pieces) {
  const Count height = std::max<Count>(1, Piece::kMostBytes / row_bytes);
  for (Count row = 0; row < rows; row += height) {
    for (Bytes done = 0; done < row_bytes; done += Piece::kMostBytes) {
      pieces.push_back(
          {offset + row * pitch + done, std::min(height, rows - row), std::min(Piece::kMostBytes, row_bytes - done)});
    }
  }
}

void refuse_on_gpu(const Schema& schema, const PlatformConfig& platform,
                   std::initializer_list<std::pair<const char*, bool>> keys_in_use) {
  for (const auto& [key, is_used] : keys_in_use) {
    if (is_used && platform.family == Family::gpu) {
      schema.refuse(key, "applies only to AI Cores; leave it out on a GPU");
    }
  }
}

void ThreadOptions::declare(Schema& schema) {
  schema.count("threads", threads, {kWarpLanes, kMaxBlockWarps * kWarpLanes}, "Threads of one block, in whole warps");
  schema.choice("load", path, kLoadPathNames, "ca: loads go through L1; cg: they skip it, as volatile loads do");
  schema.size("prefetch", prefetch, {0, 256}, "PTX's L2 prefetch hint: 64, 128 or 256 B, or 0 for none");
}

void ThreadOptions::check(const Schema& schema) const {
  if (threads % kWarpLanes != 0) schema.refuse("threads", "must be a multiple of {}", kWarpLanes);
  if (prefetch != 0 && prefetch != 64 && prefetch != 128 && prefetch != 256) {
    schema.refuse("prefetch", "must be 0, 64 B, 128 B or 256 B");
  }
}

Attributes ThreadOptions::load_attributes(const Tensor& tensor) const {
  Attributes attributes = tensor.attributes();
  attributes.prefetch_bytes = static_cast<std::uint16_t>(prefetch);
  return attributes;
}

void LatencyByHome::add(const Chip& chip, Count sm, Address address, Cycle cycles) {
  (chip.home_of(address) == chip.gpu->half_of(sm) ? near_ : far_).add(cycles);
}

void LatencyByHome::report(nlohmann::ordered_json& result) const {
  Histogram both = near_;
  both.merge(far_);
  result["cycles"] = both.percentile(0.5);
  if (near_.count() > 0) result["near_cycles"] = near_.percentile(0.5);
  if (far_.count() > 0) result["far_cycles"] = far_.percentile(0.5);
}

}  // namespace atlasim
