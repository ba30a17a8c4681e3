// A platform's parameters, with where each came from.
#pragma once

#include <memory>

#include "models/common/schema.h"
#include "platforms/platform_config.h"

namespace atlasim {

struct PresetInfo {
  std::string name;
  std::string description;
};

/// The presets that are built into the program.
std::vector<PresetInfo> list_presets();
bool is_preset(const std::string& name);

class Platform {
 public:
  /// The preset `base`, with each of `layers` on top of the last. Throws `InputError`.
  /// With an empty `base`, the layers must set everything; `origin` is blamed if they do not.
  explicit Platform(const std::string& base, const std::vector<Settings>& layers = {}, const std::string& origin = "");
  Platform(const Platform&) = delete;  // The schema points into the configuration.
  Platform& operator=(const Platform&) = delete;

  [[nodiscard]] const std::string& base() const { return base_; }
  [[nodiscard]] const PlatformConfig& config() const { return config_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }

 private:
  std::string base_;
  PlatformConfig config_;
  Schema schema_;
};

}  // namespace atlasim
