// Reads a dump back, strictly.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim::test {

struct Dump {
  using Changes = std::vector<std::pair<Count, double>>;  ///< Picoseconds and value.

  std::map<std::string, Changes> waves;
  Count end = 0;

  explicit Dump(const std::filesystem::path& path) {
    std::ifstream file(path);
    EXPECT_TRUE(file.is_open()) << path;
    const auto next = [&] {
      std::string word;
      file >> word;
      return word;
    };
    std::map<std::string, std::string> names;
    std::vector<std::string> scopes{""};
    bool has_time = false;
    bool ends_with_time = false;
    for (std::string word = next(); !word.empty(); word = next()) {
      ends_with_time = word[0] == '#';
      if (word == "$dumpvars" || word == "$end") continue;
      if (word[0] == '$') {
        std::vector<std::string> fields;
        for (std::string field = next(); file && field != "$end"; field = next()) fields.push_back(field);
        if (word == "$scope") scopes.push_back(scopes.back() + fields.at(1) + ".");
        if (word == "$upscope") scopes.pop_back();
        if (word == "$var") {
          EXPECT_TRUE(names.emplace(fields.at(2), scopes.back() + fields.at(3)).second);
        }
      } else if (word[0] == '#') {
        const Count time = std::stoull(word.substr(1));
        EXPECT_TRUE(!has_time || time > end) << word;
        has_time = true;
        end = time;
      } else {
        const std::string digits = word.substr(1);
        const double value = word[0] == 'r' ? std::stod(digits) : static_cast<double>(std::stoull(digits, nullptr, 2));
        waves[names.at(next())].emplace_back(end, value);
      }
    }
    EXPECT_EQ(scopes.size(), 1);
    EXPECT_TRUE(ends_with_time);
  }

  /// The sum, over the dump, of `weight(value)` times the microseconds for which the wave had that value.
  template <class Weight>
  [[nodiscard]] double integrate(const std::string& name, Weight weight) const {
    const Changes& changes = waves.at(name);
    double sum = 0;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      const Count until = i + 1 < changes.size() ? changes[i + 1].first : end;
      sum += static_cast<double>(weight(changes[i].second)) * static_cast<double>(until - changes[i].first) / 1e6;
    }
    return sum;
  }
};

}  // namespace atlasim::test
