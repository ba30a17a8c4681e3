// `kernel: ascendc`: the user's own source, compiled and run on the modelled cores.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "testbenches/ascendc/argument_list.h"
#include "testbenches/ascendc/cpp_text.h"
#include "testbenches/ascendc/launcher.h"

namespace atlasim::ascendc {
namespace {

constexpr std::array<std::string_view, 4> kCoresNames{"vector", "cube", "mix", "mix_1_1"};
constexpr Count kMaxBlocks = 65535;

/// With tensors of up to this size in all, values cost too little to be left out.
constexpr Bytes kAlwaysDataBytes = kMiB;

enum class Choice : std::uint8_t { automatic, yes, no };
constexpr std::array<std::string_view, 3> kChoiceNames{"auto", "true", "false"};

using Bind = const device::Signature*(device::Launch&, const device::Argument*);

class AscendcKernel final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    folder_ = std::filesystem::absolute(setting.folder / ".").lexically_normal();
    schema.text("source", build_.source_path, "the Ascend C file, which is compiled and run as the user's own code")
        .required();
    schema.text("entry", entry_,
                "the kernel, with any template arguments; default: the only one, or the first that main launches");
    schema.count("blocks", blocks_, {1, kMaxBlocks}, "the launch's blocks; default: one for each core");
    schema.named("core", core_, {kCoresNames.begin(), kCoresNames.end()},
                 "what a block runs on; default: the entry's qualifier, else vector");
    schema.texts("defines", build_.defines, "macros, each NAME or NAME=VALUE");
    schema.texts("include_paths", build_.include_paths, "folders to search for included files");
    schema.texts("headers", build_.headers, "files to include before the source, such as that of a tiling's struct");
    schema.count("tiling_key", build_.tiling_key, {0, ~Count{0} >> 11}, "what TILING_KEY_IS compares with");
    schema.texts("main_arguments", main_arguments_, "the words that the source's main is given");
    schema.choice("data", data_, kChoiceNames, "whether values are worked out; auto: if anything reads them");
    schema.choice("hazards", hazards_, kChoiceNames,
                  "whether a missing flag is a fault; auto: if outputs are saved or checked");
    arguments_.declare(schema, setting.settings, *this);
    entry_origin_ = setting.settings.contains("entry") ? setting.settings.at("entry").origin : origin;
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    if (platform.family != Family::atlas) schema.refuse("kernel", "ascendc needs an Atlas platform");
    build_.resolve(schema, folder_, launcher_.emplace(platform, dies).host);
    arguments_.resolve(schema, folder_);

    uses_main_ = arguments_.all.empty() && source().has_main() && !schema.is_given("blocks");
    if (uses_main_) {
      resolve_main(schema);
    } else {
      resolve_entry(schema);
    }
    Bytes bytes = 0;
    for (const Tensor& tensor : tensors) bytes += tensor.bytes;
    needs_values_ |= build_.reads_values();
    has_outputs_ = std::ranges::any_of(arguments_.tensors, &TensorArgument::is_output);
    if (data_ == Choice::no && (needs_values_ || has_outputs_)) {
      schema.refuse("data", "cannot be false: values are read, saved or checked");
    }
    has_data_ = needs_values_ || has_outputs_ || data_ == Choice::yes ||
                (data_ == Choice::automatic && bytes <= kAlwaysDataBytes);
  }

  [[nodiscard]] std::optional<std::string> own_name() const override {
    return entry_.empty() ? launcher_->request.launch.name : entry_;
  }
  [[nodiscard]] bool has_unnamed_inputs() const override { return uses_main_ && build_.may_read_files(); }

  void attach(Chip& chip) override {
    const bool checks = chip.context.carries_data;
    has_data_ |= checks;
    const bool checks_hazards = hazards_ == Choice::yes || (hazards_ == Choice::automatic && (checks || has_outputs_));
    for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
      if (checks_hazards) std::ranges::for_each(chip.cores(kind), &AiCore::check_hazards);
    }
    for (const TensorArgument* tensor : arguments_.tensors) tensor->fill(has_data_);
    // The library keeps the arguments, and another experiment may have bound its own since.
    if (!uses_main_) bind(values_.data());
  }

  /// Runs the launches that `main` makes before the entry's.
  void precondition(Chip& chip) override {
    while (uses_main_ && !is_entry(launcher_->request.launch.name)) {
      launch(chip, true);
      chip.run();
      const auto next = launcher_->host.next_launch();
      if (!next) throw WorkloadFault("{}: main ended without launching {}", build_.source_path, entry_);
      accept(*next);
    }
  }

  void launch(Chip& chip, bool /*is_warmup*/) override { launcher_->start(chip, build_, has_data_); }

  Bytes check_outputs(Chip& chip) override {
    return std::max(launcher_->memory.compare_with(chip), check_expectations());
  }

  void finish(Chip& chip, nlohmann::ordered_json& result, const std::filesystem::path& folder) override {
    for (const TensorArgument* tensor : arguments_.tensors) tensor->save(folder);
    if (!chip.context.carries_data) check_expectations();
    result["ascendc"] = {{"blocks", launcher_->request.blocks},
                         {"core", kCoresNames[static_cast<std::size_t>(launcher_->cores)]}};
    launcher_->warn_of_blanks();
    // `main` goes on to check or save its results, if there are any.
    if (uses_main_ && has_data_ && !launcher_->host.next_launch() && launcher_->host.exit_status() != 0) {
      throw WorkloadFault("{}: main returned {}", build_.source_path, launcher_->host.exit_status());
    }
  }

 private:
  [[nodiscard]] const Source& source() const { return build_.source(); }

  void choose_cores(const Entry* entry) {
    launcher_->cores = !core_.empty()     ? static_cast<Cores>(Schema::index_in(kCoresNames, core_))
                       : entry != nullptr ? entry->cores.value_or(Cores::vector)
                                          : Cores::vector;
  }

  void resolve_entry(const Schema& schema) {
    if (entry_.empty() && source().entries().size() == 1) entry_ = source().entries()[0].name;
    std::vector<std::string_view> names;
    for (const Entry& entry : source().entries()) names.push_back(entry.name);
    const std::string defined =
        fmt::format("the source defines {}",
                    names.empty() ? "no __global__ function itself" : fmt::to_string(fmt::join(names, ", ")));
    if (entry_.empty()) schema.refuse("entry", "missing; {}", defined);
    if (!main_arguments_.empty()) {
      schema.refuse("main_arguments", "main is not run when the workload gives arguments or blocks");
    }
    choose_cores(source().find(entry_));
    core_ = kCoresNames[static_cast<std::size_t>(launcher_->cores)];
    launcher_->request.blocks = blocks_ = blocks_ == 0 ? launcher_->groups() : blocks_;

    surround_entry();

    const device::Signature* parameters = nullptr;
    try {
      parameters = bind(nullptr);
    } catch (const InputError& error) {
      schema.refuse("source", "{}{}", error.what(),
                    source().find(entry_) == nullptr ? "\n  As to the entry, " + defined : "");
    }
    Count count = 0;
    while (parameters[count].kind != device::Signature::Kind::end) ++count;
    if (count != arguments_.all.size()) {
      schema.refuse("arguments", "{} takes {} arguments, and there are {}", entry_, count, arguments_.all.size());
    }
    for (const auto& argument : arguments_.all) {
      values_.push_back(argument->bind(schema, *parameters++, launcher_->memory));
    }
    bind(values_.data());
  }

  void surround_entry() {
    const TilingUse use{build_.registered_tiling(), !source().argument_of("GET_TILING_DATA").empty(),
                        blocks_ * (launcher_->cores == Cores::mix ? 2 : 1)};
    std::string preamble;
    std::string bindings;
    for (const auto& argument : arguments_.all) {
      preamble += argument->preamble(use);
      bindings += ", " + argument->binding(use);
    }
    build_.surround(
        preamble, false,
        exported(fmt::format(
            "const void* atlasim_bind(atlasim::device::Launch& launch, const atlasim::device::Argument* values) "
            "{{ return AscendC::Sim::bind(&::{}, launch, values{}); }}",
            entry_, bindings)));
  }

  [[nodiscard]] std::string exported(const std::string& function) const {
    return blame(entry_origin_) + "extern \"C\" ATLASIM_EXPORT " + function;
  }

  /// Prepares the entry's launch with `values`, if there are any, and returns its parameters.
  const device::Signature* bind(const device::Argument* values) {
    const device::Signature* parameters = nullptr;
    for (const CoreKind kind : launcher_->kinds()) {
      parameters = build_.library(kind).find<Bind>("atlasim_bind")(launcher_->request.launch, values);
      launcher_->kernels[kind] = launcher_->request.launch.kernel;
    }
    return parameters;
  }

  [[nodiscard]] bool is_entry(std::string_view name) const {
    return entry_.empty() || name == entry_ ||
           (source().find(entry_) != nullptr && name == source().find(entry_)->name);
  }

  void resolve_main(const Schema& schema) {
    if (!entry_.empty() && !source().entries().empty() && source().find(entry_) == nullptr) {
      schema.refuse("entry", "the source defines no such kernel");
    }
    choose_cores(source().entries().empty() ? nullptr : &source().entries().front());
    build_.surround("", true, exported("void* atlasim_main() { return (void*)&main; }"));
    std::vector<std::string> words{build_.source_path};
    words.insert(words.end(), main_arguments_.begin(), main_arguments_.end());
    try {
      main_kind_ = launcher_->kinds().back();
      launcher_->host.start(build_.library(main_kind_).find<HostProgram::Main*()>("atlasim_main")(),
                            build_.source_folder(), words);
      const auto first = launcher_->host.next_launch();
      if (!first) throw InputError("main returned {} without launching a kernel", launcher_->host.exit_status());
      accept(*first);
    } catch (const std::runtime_error& error) {
      schema.refuse("source", "{}", error.what());
    }
    needs_values_ = !is_entry(launcher_->request.launch.name);
    list_tensors_of_launch();
  }

  void list_tensors_of_launch() {
    const Entry* entry = source().find(launcher_->request.launch.name);
    for (std::size_t i = 0; i < std::min(launcher_->request.pointers.size(), kMaxArguments); ++i) {
      Allocation* allocation = launcher_->memory.find(launcher_->request.pointers[i]);
      if (allocation == nullptr || allocation->tensor != nullptr) continue;
      const bool has_name = entry != nullptr && entry->parameters.size() == launcher_->request.pointers.size() &&
                            is_identifier(entry->parameters[i]);
      allocation->name = has_name ? entry->parameters[i] : fmt::format("argument{}", i);
      allocation->list_as(add_tensor(allocation->name), Type::uint8);
    }
  }

  /// Takes a launch from `main` as the next to run.
  void accept(const HostProgram::Request& request) {
    if (request.blocks == 0 || request.blocks > kMaxBlocks) {
      throw WorkloadFault("main launches {} blocks; allowed: 1 to {}", request.blocks, kMaxBlocks);
    }
    launcher_->request = request;
    // What stands before `<<<` may be a pointer, whose name says nothing of the kernel.
    const Entry* entry = source().find(exported_name(request.launch.kernel));
    if (entry != nullptr) launcher_->request.launch.name = entry->name.c_str();
    choose_cores(source().find(launcher_->request.launch.name));
    for (const CoreKind kind : launcher_->kinds()) {
      launcher_->kernels[kind] =
          kind == main_kind_ ? request.launch.kernel : build_.library(kind).counterpart(request.launch.kernel);
      if (launcher_->kernels[kind] == nullptr) {
        throw WorkloadFault("{} cannot be found for the {} cores: is it static?", request.launch.name, name_of(kind));
      }
    }
  }

  Bytes check_expectations() const {
    Bytes compared = 0;
    for (const TensorArgument* tensor : arguments_.tensors) compared += tensor->check();
    return compared;
  }

  std::string entry_;
  Count blocks_ = 0;
  std::string core_;
  std::vector<std::string> main_arguments_;
  Choice data_{};
  Choice hazards_{};
  ArgumentList arguments_;
  Build build_;

  std::filesystem::path folder_;
  std::string entry_origin_;
  std::optional<Launcher> launcher_;
  bool uses_main_ = false;
  CoreKind main_kind_{};
  std::vector<device::Argument> values_;
  bool needs_values_ = false;
  bool has_outputs_ = false;
  bool has_data_ = false;
};

const Kernels::Registration<AscendcKernel> kAscendc("ascendc");

}  // namespace
}  // namespace atlasim::ascendc
