// Rows of text, for a terminal or a spreadsheet.
#pragma once

#include <string>
#include <vector>

namespace atlasim {

using TextRows = std::vector<std::vector<std::string>>;

/// Indented, with the columns lined up.
std::string aligned(const TextRows& rows);

/// One line of RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace atlasim
