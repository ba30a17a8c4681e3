// atlasim platforms
#include <fmt/format.h>

#include "testbenches/cli/experiment_options.h"

namespace atlasim {
namespace {

class PlatformsCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {
        "[NAME|FILE]", "List the presets, or every parameter of one platform", 0, 1,
        "A platform file is as short as {base: atlas-a2, l2: {capacity: 96 MiB}}. Manual: platforms.md, and for the\n"
        "range of each value, reference/parameters.md."};
  }

  void add_options(po::options_description& options) override { options_.add_set_to(options); }

  int run(const std::vector<std::string>& operands) override {
    if (operands.empty()) {
      if (!options_.assignments.empty()) throw InputError("--set needs the NAME or FILE of a platform");
      for (const PresetInfo& preset : list_presets()) fmt::print("{:<22}{}\n", preset.name, preset.description);
      return 0;
    }
    const auto platform = read_platform({{operands[0]}, false, "platforms"}, "", options_.overrides());
    constexpr std::string_view kRow = "{:<30} {:<22} {:<10} {}\n";
    fmt::print(kRow, "parameter", "value", "source", "meaning");
    for (const Parameter& parameter : platform->schema().parameters()) {
      std::string value = fmt::format("{}", fmt::join(parameter.print().items, ", "));
      if (value.find(' ') == std::string::npos && !parameter.unit.empty()) value += " " + parameter.unit;
      const std::string& source = parameter.given->source;
      fmt::print(kRow, parameter.name, value, source.empty() ? "user" : source, parameter.help);
    }
    return 0;
  }

 private:
  ExperimentOptions options_;
};

const Commands::Registration<PlatformsCommand> kPlatformsCommand("platforms");

}  // namespace
}  // namespace atlasim
