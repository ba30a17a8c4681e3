#include "testbenches/report/page.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

namespace atlasim {

const std::map<std::string, std::string_view>& report_page_files();

std::string report_page(const Json& data) {
  const auto& files = report_page_files();
  // Users' text reaches the page only as JSON, in which it cannot close the element that holds it.
  const std::string json = boost::replace_all_copy(json_text(data), "<", "\\u003c");
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
{}
<style>{}</style>
</head>
<body>
<main><noscript>This report draws itself with JavaScript.</noscript></main>
<script id="data" type="application/json">{}</script>
<script>{}</script>
<script>{}{}</script>
</body>
</html>
)",
                     kReportMark, files.at("report.css"), json, files.at("chart.min.js"), files.at("common.js"),
                     files.at(data["kind"].get<std::string>() + ".js"));
}

}  // namespace atlasim
