// report.html: one file that holds its data, its scripts and the charting library.
#pragma once

#include "testbenches/common/json.h"

namespace atlasim {

/// Every page has this in its head.
inline constexpr std::string_view kReportMark = "<title>atlasim</title>";

/// `data["kind"]` is run, comparison or sweep, and names the script in `page/` that draws the rest.
std::string report_page(const Json& data);

}  // namespace atlasim
