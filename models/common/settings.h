// What the user wrote, as text under dotted names.
#pragma once

#include <algorithm>
#include <map>
#include <string>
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

struct IgnoringCase {
  bool operator()(const std::string& left, const std::string& right) const {
    // Boost's comparison asks a locale about every letter, which took a third of the time to set up a run.
    const auto upper = [](char letter) { return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter; };
    return std::ranges::lexicographical_compare(left, right, {}, upper, upper);
  }
};

using Settings = std::map<std::string, Setting, IgnoringCase>;

}  // namespace atlasim
