// Reading the CSV files that the program writes.
#pragma once

#include <boost/tokenizer.hpp>
#include <map>
#include <sstream>

#include "testbenches/tests/support.h"

namespace atlasim::test {

using CsvRow = std::map<std::string, std::string>;

inline std::vector<CsvRow> csv_rows(const std::filesystem::path& path) {
  using Separator = boost::escaped_list_separator<char>;
  std::istringstream text(read_text(path));
  std::vector<std::string> header;
  std::vector<CsvRow> rows;
  for (std::string line; std::getline(text, line);) {
    const boost::tokenizer<Separator> tokens(line, Separator("", ",", "\""));
    const std::vector<std::string> cells(tokens.begin(), tokens.end());
    if (header.empty()) {
      header = cells;
      continue;
    }
    EXPECT_EQ(cells.size(), header.size()) << line;
    CsvRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) row[header.at(i)] = cells[i];
  }
  return rows;
}

}  // namespace atlasim::test
