// A workload on a platform, read and checked, ready to run.
#pragma once

#include "platforms/yaml.h"
#include "testbenches/input/platform_input.h"
#include "testbenches/kernels/kernel.h"

namespace atlasim {

struct ExperimentInput {
  Settings workload;             ///< May hold `platform`, as a name, a file or a map.
  std::string origin;            ///< Where the workload starts, to blame for missing keys.
  std::filesystem::path folder;  ///< Against which its files are found.
  std::string platform;          ///< `--platform`: a name or a file; empty for the workload's own.
  Settings overrides;            ///< `--set`: platform parameters, and workload keys under `workload.`.

  static ExperimentInput from_file(const std::filesystem::path& workload);
  /// The map `node` of a document that lies at `path`.
  static ExperimentInput from_yaml(const YamlFile& file, const YAML::Node& node, const std::filesystem::path& path);
};

/// The keys that every kernel takes. The kernel has added its tensors.
void declare_common_keys(Schema& schema, Kernel& kernel, const KernelSetting& setting);

/// Building one starts no simulation, so a process may build any number. Throws `InputError`.
class Experiment {
 public:
  explicit Experiment(ExperimentInput input);

  [[nodiscard]] const Platform& platform() const { return *platform_; }
  [[nodiscard]] Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] const std::string& kernel_name() const { return kernel_name_; }
  /// For people: the user's own kernel goes by its entry.
  [[nodiscard]] std::string shown_name() const { return kernel_->own_name().value_or(kernel_name_); }
  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// Gives each tensor its address. Refuses tensors that do not fit in memory.
  void place_tensors(PageTable& pages) const;
  /// Every effective value, as a workload that repeats the run from any folder.
  [[nodiscard]] std::string config_yaml() const;

 private:
  void check_dies();

  std::unique_ptr<Platform> platform_;
  std::string kernel_name_;
  std::unique_ptr<Kernel> kernel_;
  Count version_ = kInputVersion;
  Schema schema_;
};

}  // namespace atlasim
