#include "platforms/platform.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "platforms/yaml.h"

namespace atlasim {

using EmbeddedFiles = std::map<std::string, std::string_view>;
const EmbeddedFiles& preset_files();
const EmbeddedFiles& device_files();

namespace {

std::string file_name_of(const std::string& name) { return boost::to_lower_copy(boost::trim_copy(name)) + ".yaml"; }

std::vector<std::string> names_in(const EmbeddedFiles& files) {
  std::vector<std::string> names;
  for (const auto& [file, text] : files) names.push_back(std::filesystem::path(file).stem());
  std::ranges::sort(names);
  return names;
}

Settings read_embedded(const EmbeddedFiles& files, const Setting& name, const char* what) {
  const auto found = name.items.size() == 1 ? files.find(file_name_of(name.items[0])) : files.end();
  if (found == files.end()) {
    throw InputError("{}: {}: '{}' is not one of {}", name.origin, what, fmt::join(name.items, ", "),
                     fmt::join(names_in(files), ", "));
  }
  const YamlFile file = YamlFile::parse(std::string(found->second), found->first);
  return file.flatten(file.root);
}

/// A layer that names a new DRAM device brings in that device's values, under its own.
void add_layer(Settings& settings, Settings layer) {
  layer.erase("description");
  const auto device = layer.find("dram.device");
  if (device != layer.end()) overlay(settings, read_embedded(device_files(), device->second, "dram.device"));
  overlay(settings, layer);
}

Settings read_preset(const Setting& name) {
  Settings layer = read_embedded(preset_files(), name, "platform");
  const auto base = take(layer, "base");
  Settings settings = base ? read_preset(*base) : Settings{};
  add_layer(settings, std::move(layer));
  return settings;
}

}  // namespace

std::vector<PresetInfo> list_presets() {
  std::vector<PresetInfo> presets;
  for (const std::string& name : names_in(preset_files())) {
    presets.push_back({name, read_embedded(preset_files(), {{name}}, "platform").at("description").items.at(0)});
  }
  return presets;
}

bool is_preset(const std::string& name) { return preset_files().contains(file_name_of(name)); }

Platform::Platform(const std::string& base, const std::vector<Settings>& layers, const std::string& origin)
    : base_(boost::to_lower_copy(boost::trim_copy(base))) {
  const std::string blamed = origin.empty() ? base : origin;
  Settings settings = base.empty() ? Settings{} : read_preset({{base}, false, blamed});
  for (const Settings& layer : layers) add_layer(settings, layer);

  if (!settings.contains("family")) {
    throw InputError("{}: base: missing; name a preset, as in `base: atlas-a2`, or give every parameter", blamed);
  }

  // The family decides which other parameters there are.
  Schema family;
  family.choice("family", config_.family, kFamilyNames, "");
  family.apply({*settings.find("family")}, blamed);

  config_.declare(schema_);
  schema_.require_all();
  schema_.apply(std::move(settings), blamed);
  config_.resolve(schema_);
}

}  // namespace atlasim
