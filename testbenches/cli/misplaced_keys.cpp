#include "testbenches/cli/misplaced_keys.h"

#include <boost/algorithm/string/predicate.hpp>
#include <set>

#include "testbenches/input/experiment.h"

namespace atlasim {
namespace {

std::string first_word(const std::string& key) { return key.substr(0, key.find('.')); }

/// How the keys of all platforms, and of all kernels, begin. A few, such as `dies`, are in both.
class KeyOwners {
 public:
  KeyOwners() {
    PlatformConfig platform{};
    platform.dies = 2;
    for (std::size_t family = 0; family < kFamilyNames.size(); ++family) {
      platform.family = static_cast<Family>(family);
      Schema schema;
      platform.declare(schema);
      add(schema, platforms_);
    }
    const Settings none;
    const KernelSetting setting{platform, none, "."};
    for (const std::string_view name : Kernels::names()) {
      const auto kernel = Kernels::make(std::string(name));
      Schema schema;
      kernel->declare(schema, setting);
      declare_common_keys(schema, *kernel, setting);
      add(schema, workloads_);
    }
  }

  [[nodiscard]] bool only_platforms_have(const std::string& key) const {
    return platforms_.contains(first_word(key)) && !workloads_.contains(first_word(key));
  }
  [[nodiscard]] bool only_workloads_have(const std::string& key) const {
    return workloads_.contains(first_word(key)) && !platforms_.contains(first_word(key));
  }

 private:
  using Words = std::set<std::string, IgnoringCase>;

  static void add(const Schema& schema, Words& words) {
    for (const Parameter& parameter : schema.parameters()) words.insert(first_word(parameter.name));
  }

  Words platforms_;
  Words workloads_{"kernel"};
};

const KeyOwners& key_owners() {
  static const KeyOwners owners;
  return owners;
}

}  // namespace

void refuse_misplaced_overrides(const Settings& overrides) {
  const KeyOwners& owners = key_owners();
  for (const auto& [key, setting] : overrides) {
    if (owners.only_workloads_have(key)) {
      throw InputError("{0}: {1}: unknown key; a workload's key is written workload.{1}", setting.origin, key);
    }
    const std::string rest = key.substr(key.find('.') + 1);
    if (boost::istarts_with(key, "workload.") && owners.only_platforms_have(rest)) {
      throw InputError("{}: {}: unknown key; a platform's parameter is written {}", setting.origin, key, rest);
    }
  }
}

void refuse_misplaced_parameters(const Settings& workload) {
  const KeyOwners& owners = key_owners();
  for (const auto& [key, setting] : workload) {
    if (!owners.only_platforms_have(key)) continue;
    throw InputError("{0}: {1}: unknown key; a platform's parameter goes in `platform: {{base: atlas-a2, {1}: ...}}`",
                     setting.origin, key);
  }
}

}  // namespace atlasim
