#include "testbenches/validate/case_report.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>

namespace atlasim {
namespace {

struct ErrorTally {
  double sum = 0;
  double worst = -1;
  std::string worst_case;
  Count count = 0;

  void add(const std::string& name, const Figure& figure) {
    const double error = std::abs(figure.error());
    sum += error;
    ++count;
    if (error > worst) std::tie(worst, worst_case) = std::pair(error, name);
  }
  [[nodiscard]] std::string line(const std::string& what) const {
    return fmt::format("{}: mean error {:.2f}%, worst {:.2f}% ({}), over {}\n", what, ratio(sum, count), worst,
                       worst_case, count);
  }
};

}  // namespace

std::string case_table(const std::vector<Case>& cases) {
  constexpr std::string_view kRow = "| {:<36} | {:<21} | {:>9} | {:>9} | {:>8} |\n";
  std::string text = fmt::format(kRow, "case", "figure", "silicon", "model", "error");
  text += fmt::format("|{0:-<38}|{0:-<23}|{0:-<10}:|{0:-<10}:|{0:-<9}:|\n", "");
  ErrorTally headlines;
  std::map<std::string, ErrorTally> others;
  for (const Case& each : cases) {
    for (const Figure& figure : each.figures) {
      const bool is_headline = &figure == each.figures.data();
      (is_headline ? headlines : others[figure.key]).add(each.name, figure);
      const auto number = [&](double value) { return fmt::format("{:.{}f}", value, figure.is_share() ? 3 : 2); };
      text += fmt::format(kRow, is_headline ? boost::replace_all_copy(each.name, "|", "\\|") : "", figure.key,
                          number(figure.silicon), number(figure.model),
                          fmt::format("{:+.1f}{}", figure.error(), figure.is_share() ? " pt" : "%"));
    }
  }
  text += "\n";
  for (const auto& [key, tally] : others) text += "- " + tally.line(key);
  return text + "- " + headlines.line("headline figures");
}

std::string case_plot(const std::vector<Case>& cases) {
  constexpr double kSide = 400;
  std::vector<const Case*> timed;
  double least = 1;
  double most = 2;
  for (const Case& each : cases) {
    const Figure& figure = each.figures[0];
    if (figure.key.find("_us") == std::string::npos || figure.model <= 0) continue;
    timed.push_back(&each);
    least = std::min(least, std::floor(std::log10(std::min(figure.silicon, figure.model))));
    most = std::max(most, std::ceil(std::log10(std::max(figure.silicon, figure.model))));
  }
  const auto place = [&](double value) { return kSide * (std::log10(value) - least) / (most - least); };
  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-70 -20 500 470" width="500" font-family="sans-serif" font-size="12">
<rect x="-70" y="-20" width="500" height="470" fill="white"/>
<text x="200" y="438" text-anchor="middle">silicon (us)</text>
<text transform="translate(-54 200) rotate(-90) " text-anchor="middle">model (us)</text>
<path d="M0 400L400 0" stroke="#888"/>
)";
  for (auto decade = static_cast<int>(least); decade <= static_cast<int>(most); ++decade) {
    const double value = std::pow(10, decade);
    svg += fmt::format(
        R"(<path d="M{0:.1f} 0V400M0 {1:.1f}H400" stroke="#ddd"/><text x="{0:.1f}" y="418" text-anchor="middle">{2}</text>)"
        R"(<text x="-6" y="{1:.1f}" dy="4" text-anchor="end">{2}</text>)"
        "\n",
        place(value), kSide - place(value), value);
  }
  for (const Case* each : timed) {
    const Figure& figure = each->figures[0];
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="#1f6fb2" fill-opacity="0.6"><title>{}: {:+.1f}%</title></circle>)"
        "\n",
        place(figure.silicon), kSide - place(figure.model),
        boost::property_tree::xml_parser::encode_char_entities(each->name), figure.error());
  }
  return svg + "</svg>\n";
}

}  // namespace atlasim
