#include "models/dram/dram_address_map.h"

#include <boost/algorithm/string.hpp>
#include <ranges>

#include "models/common/schema.h"

namespace atlasim {
namespace {

constexpr std::array<std::string_view, 6> kFieldNames{"column",     "channel", "pseudo_channel",
                                                      "bank_group", "bank",    "row"};

constexpr auto kNamedMaps = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"dramsim3", "column channel pseudo_channel bank bank_group row"},
    {"ramulator", "channel column pseudo_channel bank_group bank row"},
    {"fine", "column:1 pseudo_channel bank_group channel column bank row"},
    {"chunk512", "column:4 channel pseudo_channel bank_group column bank row"},
});

std::vector<std::string> words_of_map(const std::string& map) {
  std::string text = boost::trim_copy(map);
  for (const auto& [name, fields] : kNamedMaps) {
    if (boost::iequals(name, text)) text = fields;
  }
  std::vector<std::string> words;
  return boost::split(words, text, boost::is_any_of(" ,"), boost::token_compress_on);
}

}  // namespace

std::string DramAddressMap::allowed() {
  std::string text;
  for (const auto& [name, fields] : kNamedMaps) text += fmt::format("{}, ", name);
  return text +
         "or fields as in 'column:2 channel pseudo_channel bank_group column bank row', where :N takes N bits and a "
         "leading = keeps a field out of the hash";
}

DramAddressMap::DramAddressMap(const DramConfig& config)
    : burst_(config.burst_size),
      groups_(config.bank_groups),
      pseudo_channels_(config.pseudo_channels),
      run_size_(config.burst_size) {
  const Fields sizes{config.row_size / config.burst_size,
                     config.stacks * config.channels,
                     config.pseudo_channels,
                     config.bank_groups,
                     config.banks_per_group,
                     config.rows};
  Fields used{1, 1, 1, 1, 1, 1};
  for (std::string word : words_of_map(config.address_map)) {
    const bool is_plain = word.starts_with('=');
    if (is_plain) word.erase(0, 1);
    const std::size_t colon = word.find(':');
    const std::string name = boost::to_lower_copy(word.substr(0, colon));
    if (std::ranges::count(kFieldNames, name) == 0) throw InputError("'{}' is unknown; allowed: {}", word, allowed());
    const auto field = static_cast<Field>(Schema::index_in(kFieldNames, name));
    const Count left = sizes[field] / used[field];
    const Count base = colon == std::string::npos
                           ? left
                           : Count{1} << std::min<Count>(parse_whole(word.substr(colon + 1), Dimension::number), 40);
    if (left % base != 0) throw InputError("'{}' takes more bits than the {} values of {} have", word, left, name);
    const bool is_hashed = !is_plain && field != kColumn && field != kRow;
    if (base > 1) {
      digits_.push_back({field, HashedDigit(base, is_hashed ? config.address_hash : AddressHash::none), used[field]});
    }
    used[field] *= base;
  }
  for (std::size_t field = 0; field < kFields; ++field) {
    if (used[field] != sizes[field]) throw InputError("does not cover all of {}", kFieldNames[field]);
  }
  if (!digits_.empty() && digits_[0].field == kColumn) run_size_ *= digits_[0].radix.base();
}

DramLocation DramAddressMap::locate(Address address) const {
  Fields fields{};
  Count rest = burst_.quotient(address);
  for (const Digit& digit : digits_) {
    fields[digit.field] += digit.radix.of(rest) * digit.weight;
    rest = digit.radix.quotient(rest);
  }
  const auto narrow = [](Count value) { return static_cast<std::uint32_t>(value); };
  return {narrow(fields[kChannel] * pseudo_channels_ + fields[kPseudoChannel]), narrow(fields[kGroup]),
          narrow(fields[kBank] * groups_ + fields[kGroup]), narrow(fields[kRow]), narrow(fields[kColumn])};
}

Address DramAddressMap::address_of(const DramLocation& at) const {
  const Fields fields{at.column,         at.bus / pseudo_channels_, at.bus % pseudo_channels_,
                      at.bank % groups_, at.bank / groups_,         at.row};
  Count rest = 0;
  for (const auto& digit : std::views::reverse(digits_)) {
    const HashedDigit& radix = digit.radix;
    const Count turn = radix.remainder(radix.rotation(rest));
    rest = rest * radix.base() + radix.remainder(fields[digit.field] / digit.weight + radix.base() - turn);
  }
  return rest * burst_.base();
}

}  // namespace atlasim
