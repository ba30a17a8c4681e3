// What a workload's `kernel:` names: its keys, its tensors, and how it drives a chip.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "models/common/registry.h"
#include "models/common/schema.h"
#include "platforms/chip.h"

namespace atlasim {

struct Tensor {
  std::string name;
  DataType type{};
  Bytes bytes = 0;
  CacheMode cache{};
  Placement placement{};
  Address address = 0;  ///< Set, with `id`, before `Kernel::attach`.
  TensorId id = 0;
  Atomic atomic = Atomic::none;  ///< How stores combine with an output.

  [[nodiscard]] Attributes attributes() const {
    return {.tensor = id, .cache = cache, .atomic = atomic, .atomic_type = type};
  }
  /// `rows` rows of `row_bytes`, from `offset` bytes into the tensor.
  [[nodiscard]] Transfer rows(Bytes offset, Count rows, Bytes row_bytes, Bytes pitch) const {
    return {
        .address = address + offset, .row_bytes = row_bytes, .rows = rows, .pitch = pitch, .attributes = attributes()};
  }
};

/// What a kernel may know while it reads its keys.
struct KernelSetting {
  const PlatformConfig& platform;
  const Settings& settings;      ///< As written, for keys that depend on other keys.
  std::filesystem::path folder;  ///< Of the workload file.
};

/// A run calls, in order: `declare`, `resolve`, `attach`, `load_inputs` (with data), `launch` and
/// `Chip::run` for each warm-up pass and then for the measured passes, and `finish`.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// Declares the kernel's own keys and adds its tensors, by name at least. The keys that all kernels
  /// share (`platform`, `dies`, `warmup_passes`, `cache.*`, `placement.*`) are declared for it.
  virtual void declare(Schema& schema, const KernelSetting& setting) = 0;
  /// Refuses what cannot run, chooses what was left open, and sizes the tensors. `config.yaml` is
  /// written from the declared fields afterwards, so files must be made absolute here.
  virtual void resolve(const Schema& schema, const PlatformConfig& platform) = 0;

  /// The keys that `resolve` chooses if they are left open, and that the user may then care to see.
  [[nodiscard]] virtual std::vector<std::string> choosable_keys() const { return {}; }
  /// What reports call the kernel, if not the value of `kernel:`.
  [[nodiscard]] virtual std::optional<std::string> own_name() const { return std::nullopt; }
  /// Whether the result may depend on files that no key names.
  [[nodiscard]] virtual bool has_unnamed_inputs() const { return false; }
  /// Whether real bytes must move even without `--check-data`.
  [[nodiscard]] virtual bool needs_data() const { return false; }
  /// During elaboration: a kernel may add modules of its own to the chip.
  virtual void attach(Chip& /*chip*/) {}
  virtual void load_inputs(Chip& /*chip*/) {}
  /// Launches what comes before the warm-up, if anything.
  virtual void precondition(Chip& /*chip*/) {}
  /// Starts one warm-up pass, or all the measured passes.
  virtual void launch(Chip& chip, bool is_warmup) = 0;
  /// Compares the outputs with a plain reference, and returns the bytes found equal.
  /// Throws `WorkloadFault` with the first wrong address.
  virtual Bytes check_outputs(Chip& /*chip*/) { return 0; }

  /// A kernel that drives no cores says when it ended and what it asked for.
  struct OwnTraffic {
    Cycle end = 0;
    Bytes read_bytes = 0;
    Bytes write_bytes = 0;
  };
  [[nodiscard]] virtual std::optional<OwnTraffic> own_traffic() const { return std::nullopt; }
  /// Adds figures of its own to the result, and files of its own to `folder`.
  virtual void finish(Chip& /*chip*/, nlohmann::ordered_json& /*result*/, const std::filesystem::path& /*folder*/) {}

  std::deque<Tensor> tensors;
  Count dies = 1;
  Count warmup_passes = 0;
  /// What the measured passes will read and write, if known, for the progress line.
  Bytes planned_reads = 0;
  Bytes planned_writes = 0;
  std::string origin;  ///< "file:line" of the `kernel:` key.

 protected:
  Tensor& add_tensor(std::string name) { return tensors.emplace_back(Tensor{std::move(name)}); }
};

/// The values of `kernel:`.
using Kernels = Registry<Kernel>;

}  // namespace atlasim
