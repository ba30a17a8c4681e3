#include "testbenches/input/experiment.h"

namespace atlasim {

ExperimentInput ExperimentInput::from_file(const std::filesystem::path& workload) {
  const YamlFile file = YamlFile::load(workload);
  return from_yaml(file, file.root, workload);
}

ExperimentInput ExperimentInput::from_yaml(const YamlFile& file, const YAML::Node& node,
                                           const std::filesystem::path& path) {
  return {file.flatten(node), file.origin(node), std::filesystem::absolute(path).parent_path(), "", {}};
}

Experiment::Experiment(ExperimentInput input) {
  overlay(input.workload, extract(input.overrides, "workload"));
  Settings& settings = input.workload;
  check_input_version(settings);
  Settings inline_platform = extract(settings, "platform");
  const auto platform_key = take(settings, "platform");
  if (const auto by_override = take(input.overrides, "platform")) {
    platform_ = read_platform(*by_override, input.folder, input.overrides);
  } else if (!input.platform.empty()) {
    platform_ = read_platform({{input.platform}, false, "--platform"}, "", input.overrides);
  } else if (!inline_platform.empty()) {
    platform_ = read_platform(std::move(inline_platform), input.origin, input.folder, input.overrides);
  } else {
    platform_ = read_platform(platform_key.value_or(Setting{{"atlas-a2"}}), input.folder, input.overrides);
  }

  // The kernel decides which other keys there are.
  const auto declare_kernel = [this](Schema& schema) {
    schema.named("kernel", kernel_name_, Kernels::names(), "What runs").required();
  };
  Schema first;
  declare_kernel(first);
  first.apply(settings.contains("kernel") ? Settings{*settings.find("kernel")} : Settings{}, input.origin);
  kernel_ = Kernels::make(kernel_name_);
  kernel_->origin = settings.at("kernel").origin;

  schema_.count("version", version_, {1, kInputVersion}, "Of the file format");
  declare_kernel(schema_);
  const PlatformConfig& platform = platform_->config();
  const KernelSetting setting{platform, settings, input.folder};
  kernel_->declare(schema_, setting);
  declare_common_keys(schema_, *kernel_, setting);
  schema_.apply(settings, input.origin);
  check_dies();
  kernel_->resolve(schema_, platform);
  PageTable pages(platform.paging, platform.dies, platform.dram.capacity());
  place_tensors(pages);
}

void declare_common_keys(Schema& schema, Kernel& kernel, const KernelSetting& setting) {
  if (kernel.tensors.size() >= kTensorIds) {
    throw InputError("{}: at most {} tensors are allowed", kernel.origin, kTensorIds - 1);
  }
  schema.count("dies", kernel.dies, {1, 2}, "Dies whose cores take part");
  schema.count("warmup_passes", kernel.warmup_passes, {0, 1000},
               "Passes that run first, left out of all times and counters");
  for (Tensor& tensor : kernel.tensors) {
    schema.choice("cache." + tensor.name, tensor.cache, kCacheModeNames, "How L2 treats the tensor");
    // On one die there is no choice, and a config.yaml that named one could not be run on two.
    if (setting.platform.dies > 1 || setting.settings.contains("placement." + tensor.name)) {
      schema.choice("placement." + tensor.name, tensor.placement, kPlacementNames,
                    "Which die holds the tensor; by default die0, or split with `dies: 2`");
    }
  }
}

void Experiment::check_dies() {
  const Count dies = platform_->config().dies;
  if (kernel_->dies > dies) schema_.refuse("dies", "the platform has one die; atlas-a3 has two");
  for (Tensor& tensor : kernel_->tensors) {
    const std::string key = "placement." + tensor.name;
    if (!schema_.is_given(key) && kernel_->dies == 2) tensor.placement = Placement::split;
    if (tensor.placement != Placement::die0 && dies == 1) {
      schema_.refuse(key, "the platform has one die; atlas-a3 has two");
    }
  }
}

void Experiment::place_tensors(PageTable& pages) const {
  TensorId id = 0;
  for (Tensor& tensor : kernel_->tensors) {
    const auto address = pages.allocate(tensor.bytes, tensor.placement);
    if (!address) {
      schema_.refuse(schema_.culprit({"shape", "shape.m", "bytes", "kernel"}),
                     "tensor {} ({:.6g} GiB) does not fit beside the others in the {:.6g} GiB of memory that a die has",
                     tensor.name, ratio(tensor.bytes, kGiB), ratio(platform_->config().dram.capacity(), kGiB));
    }
    tensor.address = *address;
    tensor.id = ++id;
  }
}

std::string Experiment::config_yaml() const {
  YAML::Node root = to_yaml(schema_);
  // With a base, the file still opens when a later release has more parameters.
  if (!platform_->base().empty()) root["platform"]["base"] = platform_->base();
  for (const auto& entry : to_yaml(platform_->schema())) root["platform"][entry.first] = entry.second;
  return YAML::Dump(root) + "\n";
}

}  // namespace atlasim
