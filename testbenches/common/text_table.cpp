#include "testbenches/common/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

namespace atlasim {
namespace {

std::string csv_cell(std::string text) {
  const bool is_number = text.find_first_not_of("0123456789.e-") == std::string::npos;
  if (!is_number && text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string aligned(const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += "  " + row[i] + std::string(widths[i] - row[i].size(), ' ');
    text += boost::trim_right_copy(line) + "\n";
  }
  return text;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> safe(cells.size());
  std::ranges::transform(cells, safe.begin(), csv_cell);
  return fmt::format("{}\n", fmt::join(safe, ","));
}

}  // namespace atlasim
