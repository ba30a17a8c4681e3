#include "testbenches/input/platform_input.h"

#include <fmt/format.h>

#include "platforms/yaml.h"

namespace atlasim {
namespace {

constexpr std::size_t kMaxPlatformFiles = 16;

YamlFile load_platform_file(const Setting& name, const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored)) return YamlFile::load(path);
  std::vector<std::string> presets;
  for (const PresetInfo& preset : list_presets()) presets.push_back(preset.name);
  throw InputError("{}: platform '{}' is neither a file nor one of {}", name.origin, name.items[0],
                   fmt::join(presets, ", "));
}

}  // namespace

void check_input_version(const Settings& settings) {
  const auto given = settings.find("version");
  if (given == settings.end() || given->second.items == std::vector{std::to_string(kInputVersion)}) return;
  throw InputError("{}: version: this atlasim reads version {}, not {}", given->second.origin, kInputVersion,
                   fmt::join(given->second.items, ", "));
}

std::unique_ptr<Platform> read_platform(const Setting& name, const std::filesystem::path& folder,
                                        const Settings& overrides) {
  return read_platform({{"base", name}}, name.origin, folder, overrides);
}

std::unique_ptr<Platform> read_platform(Settings settings, const std::string& origin,
                                        const std::filesystem::path& folder, const Settings& overrides) {
  std::vector<Settings> layers{overrides};
  std::filesystem::path here = folder;
  for (std::string blamed = origin;;) {
    check_input_version(settings);
    settings.erase("version");
    const auto base = take(settings, "base");
    layers.insert(layers.begin(), std::move(settings));
    if (!base) return std::make_unique<Platform>("", layers, blamed);
    if (base->is_list) throw InputError("{}: a platform is one name or file, not a list", base->origin);
    if (is_preset(base->items[0])) return std::make_unique<Platform>(base->items[0], layers, blamed);
    if (layers.size() > kMaxPlatformFiles) {
      throw InputError("{}: base: more than {} platform files in a chain; do they form a loop?", base->origin,
                       kMaxPlatformFiles);
    }
    const std::filesystem::path path = here / base->items[0];
    const YamlFile file = load_platform_file(*base, path);
    settings = file.flatten(file.root);
    blamed = file.origin(file.root);
    here = path.parent_path();
  }
}

}  // namespace atlasim
