// What the user wrote, as text under dotted names.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace atlasim {

struct Setting {
  std::vector<std::string> items;  ///< One item unless `is_list`.
  bool is_list = false;
  std::string origin{};  ///< "file:line" or "--set", for messages.
  std::string source{};  ///< For a preset's value: published, measured, fitted or assumed.
  /// In a list of maps that was given whole: the end of the name, from the index on.
  std::string list_suffix{};
};

/// For comparing many words in any letter case: Boost's comparisons ask a locale about every letter, which is slow.
inline constexpr auto ascii_upper = [](char letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
};

inline bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, ascii_upper, ascii_upper);
}

struct IgnoringCase {
  bool operator()(const std::string& left, const std::string& right) const {
    return std::ranges::lexicographical_compare(left, right, {}, ascii_upper, ascii_upper);
  }
};

using Settings = std::map<std::string, Setting, IgnoringCase>;

}  // namespace atlasim
