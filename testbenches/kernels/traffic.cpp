// traffic: synthetic requests, straight into the memory system.
#include "testbenches/kernels/player_kernel.h"

namespace atlasim {
namespace {

enum class TrafficPattern : std::uint8_t { sequential, random, row_conflict };
constexpr std::array<std::string_view, 3> kTrafficPatternNames{"sequential", "random", "row_conflict"};
constexpr std::array<std::string_view, 2> kTrafficStreamNames{"read", "write"};

class TrafficKernel final : public PlayerKernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    PlayerKernel::declare(schema, setting);
    schema.choice("pattern", pattern_, kTrafficPatternNames,
                  "Ascending addresses, random ones over the whole memory, or one row after another of one bank");
    schema.count("requests", requests_, {1, kMaxCount}, "Requests of all streams together").required();
    schema.texts("streams", streams_, "The streams, taken in turn").allowed = "a list of read and write";
    schema.size("stream_spacing", spacing_, {0, kMaxCount}, "Between the first addresses of sequential streams");
    schema.count("seed", seed_, {0, kMaxCount}, "Of the random pattern");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    if (streams_.empty() || streams_.size() > 1024) schema.refuse("streams", "takes 1 to 1024 of read, write");
    try {
      for (std::string& stream : streams_) stream = kTrafficStreamNames[Schema::index_in(kTrafficStreamNames, stream)];
    } catch (const InputError& error) {
      schema.refuse("streams", "{}", error.what());
    }
    const Address end = last_address(platform.dram) + request_bytes();
    if (end > memory_size(platform.dram)) {
      const bool is_spacing = pattern_ == TrafficPattern::sequential && streams_.size() > 1;
      schema.refuse(
          is_spacing ? schema.culprit({"stream_spacing", "requests"}) : schema.culprit({"requests", "request_bytes"}),
          "the requests reach address {:#x}, past the memory's capacity of {}{}", end,
          format_quantity(static_cast<double>(memory_size(platform.dram)), Dimension::size),
          is_spacing ? "; lower requests or stream_spacing" : "");
    }
  }

 private:
  [[nodiscard]] Address last_address(const DramConfig& dram) const {
    Address last = 0;
    if (pattern_ == TrafficPattern::sequential) {
      for (Count stream = 0; stream < std::min<Count>(streams_.size(), requests_); ++stream) {
        last = std::max(last, stream * spacing_ + (requests_ - 1 - stream) / streams_.size() * request_bytes());
      }
    } else if (pattern_ == TrafficPattern::row_conflict) {
      const DramAddressMap map(dram);
      for (std::uint32_t row = 0; row < std::min(dram.rows, requests_); ++row) {
        last = std::max(last, map.address_of({.row = row}));
      }
    }
    return last;
  }

  [[nodiscard]] AccessSource accesses(const DramConfig& dram) const override {
    std::vector<bool> writes;
    writes.reserve(streams_.size());
    for (const std::string& stream : streams_) writes.push_back(stream == "write");
    return [this, writes, map = DramAddressMap(dram), rows = Radix(dram.rows), streams = Radix(streams_.size()),
            slots = Radix(memory_size(dram) / request_bytes()), next = Count{0}]() mutable -> std::optional<Access> {
      if (next == requests_) return std::nullopt;
      const Count index = next++;
      const Count stream = streams.remainder(index);
      Access access{.bytes = request_bytes(), .is_write = writes[stream]};
      switch (pattern_) {
        case TrafficPattern::sequential:
          access.address = stream * spacing_ + streams.quotient(index) * access.bytes;
          break;
        case TrafficPattern::random: access.address = slots.remainder(random_at(seed_, index)) * access.bytes; break;
        case TrafficPattern::row_conflict:
          access.address = map.address_of({.row = static_cast<std::uint32_t>(rows.remainder(index))});
      }
      return access;
    };
  }

  TrafficPattern pattern_{};
  Count requests_ = 0;
  std::vector<std::string> streams_{"read"};
  Bytes spacing_ = kGiB;
  Count seed_ = 1;
};

const Kernels::Registration<TrafficKernel> kTrafficKernel("traffic");

}  // namespace
}  // namespace atlasim
