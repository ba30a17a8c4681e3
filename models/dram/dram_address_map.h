// From an address to a channel, bank, row and column.
#pragma once

#include <string>
#include <vector>

#include "models/dram/dram_config.h"

namespace atlasim {

struct DramLocation {
  std::uint32_t bus = 0;
  std::uint32_t group = 0;
  std::uint32_t bank = 0;  ///< Counted over all groups.
  std::uint32_t row = 0;
  std::uint32_t column = 0;  ///< In bursts.
  bool operator==(const DramLocation&) const = default;
};

/// Reads an address as a number with mixed bases, so that it is one-to-one for any counts.
class DramAddressMap {
 public:
  /// Throws `InputError` if `config.address_map` is not a map of this device.
  explicit DramAddressMap(const DramConfig& config);

  [[nodiscard]] DramLocation locate(Address address) const;
  /// The aligned range that is sure to lie in consecutive columns of one row.
  [[nodiscard]] Bytes run_size() const { return run_size_; }
  /// The inverse of `locate`.
  [[nodiscard]] Address address_of(const DramLocation& at) const;

  static std::string allowed();

 private:
  enum Field : std::uint8_t { kColumn, kChannel, kPseudoChannel, kGroup, kBank, kRow, kFields };
  using Fields = std::array<Count, kFields>;
  struct Digit {
    Field field;
    HashedDigit radix;
    Count weight;  ///< Within its field.
  };

  Radix burst_;
  Count groups_;
  Count pseudo_channels_;
  std::vector<Digit> digits_;
  Bytes run_size_;
};

}  // namespace atlasim
