#include "testbenches/report/figures.h"

#include <fmt/core.h>

namespace atlasim {
namespace {

void add_figures(const Json& map, const std::string& prefix, Figures& figures) {
  for (const auto& [key, value] : map.items()) {
    if (value.is_object()) {
      add_figures(value, prefix + key + ".", figures);
    } else if (!key.ends_with("_load") && prefix + key != "version") {
      figures.emplace_back(prefix + key, value);
    }
  }
}

}  // namespace

Figures figures_of(const Json& result) {
  Figures figures;
  add_figures(result, "", figures);
  return figures;
}

double figure(const Json& result, const std::string& name) { return figure_at(result, name).value_or(0); }

bool is_share(const std::string& name) {
  return name.ends_with("_rate") || name.ends_with(".utilisation") || name.starts_with("utilisation.") ||
         name.starts_with("dram.bus_time");
}

std::string exact_text(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string short_bytes(double bytes) {
  for (const char* unit : {"B", "KiB", "MiB"}) {
    if (bytes < 1024) return fmt::format("{:.4g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.4g} GiB", bytes);
}

std::string short_text(const std::string& name, const Json& value) {
  if (!value.is_number()) return exact_text(value);
  const auto number = value.get<double>();
  // Only the last part counts, since users name their tensors.
  if (name.find("bytes", name.rfind('.') + 1) != std::string::npos) return short_bytes(number);
  if (is_share(name)) return fmt::format("{:.1f}%", 100 * number);
  return std::abs(number) >= 1e5 ? fmt::format("{:.0f}", number) : fmt::format("{:.5g}", number);
}

}  // namespace atlasim
