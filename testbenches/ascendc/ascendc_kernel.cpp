// `kernel: ascendc`: the user's own source, compiled and run on the modelled cores.
#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "testbenches/ascendc/arguments.h"
#include "testbenches/ascendc/device_core.h"
#include "testbenches/ascendc/host_program.h"
#include "testbenches/ascendc/source.h"

namespace atlasim::ascendc {
namespace {

constexpr std::array<std::string_view, 4> kCoresNames{"vector", "cube", "mix", "mix_1_1"};
constexpr Count kMaxBlocks = 65535;
constexpr Count kMaxArguments = kTensorIds - 1;
/// With tensors of up to this size in all, values cost too little to be left out.
constexpr Bytes kAlwaysDataBytes = kMiB;

enum class Choice : std::uint8_t { automatic, yes, no };
constexpr std::array<std::string_view, 3> kChoiceNames{"auto", "true", "false"};

using Bind = const device::Signature*(device::Launch&, const device::Argument*);

class AscendcKernel final : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    folder_ = std::filesystem::absolute(setting.folder / ".").lexically_normal();
    schema.text("source", source_path_, "the Ascend C file, which is compiled and run as the user's own code")
        .required();
    schema.text("entry", entry_,
                "the kernel, with any template arguments; default: the only one, or the first that main launches");
    schema.count("blocks", blocks_, {1, kMaxBlocks}, "the launch's blocks; default: one for each core");
    schema.named("core", core_, {kCoresNames.begin(), kCoresNames.end()},
                 "what a block runs on; default: the entry's qualifier, else vector");
    schema.texts("defines", defines_, "macros, each NAME or NAME=VALUE");
    schema.texts("include_paths", include_paths_, "folders to search for included files");
    schema.texts("headers", headers_, "files to include before the source, such as that of a tiling's struct");
    schema.count("tiling_key", tiling_key_, {0, ~Count{0} >> 11}, "what TILING_KEY_IS compares with");
    schema.texts("main_arguments", main_arguments_, "the words that the source's main is given");
    schema.choice("data", data_, kChoiceNames, "whether values are worked out; auto: if anything reads them");
    schema.choice("hazards", hazards_, kChoiceNames,
                  "whether a missing flag is a fault; auto: if outputs are saved or checked");
    declare_arguments(schema, setting);
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    if (platform.family != Family::atlas) schema.refuse("kernel", "ascendc needs an Atlas platform");
    resolve_files(schema);
    host_.emplace(platform, dies, memory_);
    workspace_ = memory_.allocate("the system workspace", device::kSystemWorkspaceBytes).start();
    uses_main_ = arguments_.empty() && source_->has_main() && !schema.is_given("blocks");
    if (uses_main_) {
      resolve_main(schema);
    } else {
      resolve_entry(schema);
    }
    Bytes bytes = 0;
    for (const Tensor& tensor : tensors) bytes += tensor.bytes;
    for (const auto& [kind, library] : libraries_)
      needs_values_ |= library.find<void>("atlasim_reads_values") != nullptr;
    has_outputs_ = std::ranges::any_of(arguments_, &Argument::is_output);
    if (data_ == Choice::no && (needs_values_ || has_outputs_))
      schema.refuse("data", "cannot be false: values are read, saved or checked");
    has_data_ = needs_values_ || has_outputs_ || data_ == Choice::yes ||
                (data_ == Choice::automatic && bytes <= kAlwaysDataBytes);
  }

  void attach(Chip& chip) override {
    const bool checks = chip.context.carries_data;
    has_data_ |= checks;
    const bool checks_hazards = hazards_ == Choice::yes || (hazards_ == Choice::automatic && (checks || has_outputs_));
    for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
      for (AiCore& core : chip.cores(kind)) {
        if (checks_hazards) core.check_hazards();
      }
    }
    for (const auto& [argument, allocation] : bound_) argument->fill(*allocation, has_data_);
    for (const auto& [kind, library] : libraries_) introduce(library);
    if (!uses_main_) bind();
  }

  /// Runs the launches that `main` makes before the entry's.
  void precondition(Chip& chip) override {
    while (uses_main_ && !is_entry(request_.launch.name)) {
      launch(chip, true);
      chip.run();
      const auto next = host_->next_launch();
      if (!next) throw WorkloadFault("{}: main ended without launching {}", source_path_, entry_);
      accept(*next);
    }
  }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    if (chip.context.carries_data) {
      for (Allocation& allocation : memory_.allocations()) {
        if (allocation.has_contents)
          chip.write(address_on(chip, allocation), std::as_bytes(std::span(allocation.start(), allocation.bytes)));
      }
    }
    Grid& grid = grid_.emplace(chip, memory_, *host_);
    grid.workspace = workspace_;
    grid.has_data = has_data_;
    grid.blocks = request_.blocks;
    grid.groups = std::min(grid.blocks, groups());
    grid.cubes = cores_ == Cores::vector ? 0 : 1;
    grid.vectors = cores_ == Cores::cube ? 0 : cores_ == Cores::mix ? chip.config.core.vectors_per_core : 1;
    for (const CoreKind kind : kinds()) {
      device::Launch own = request_.launch;
      own.kernel = kernels_.at(kind);
      chip.launch(kind, grid.groups * (kind == CoreKind::cube ? grid.cubes : grid.vectors),
                  [&grid, own, &library = libraries_.at(kind)](Program& program, Count number) {
                    DeviceCore(grid, program, library, number).run(own);
                  });
    }
  }

  Bytes check_outputs(Chip& chip) override { return std::max(memory_.compare_with(chip), check_expectations()); }

  void finish(Chip& chip, nlohmann::ordered_json& result, const std::filesystem::path& folder) override {
    for (const auto& [argument, allocation] : bound_) argument->save(*allocation, folder);
    if (!chip.context.carries_data) check_expectations();
    result["ascendc"] = {{"blocks", request_.blocks}, {"core", kCoresNames[static_cast<std::size_t>(cores_)]}};
    warn_of_blanks();
    // `main` goes on to check or save its results, if there are any.
    if (uses_main_ && has_data_ && !host_->next_launch() && host_->exit_status() != 0) {
      throw WorkloadFault("{}: main returned {}", source_path_, host_->exit_status());
    }
  }

 private:
  void declare_arguments(Schema& schema, const KernelSetting& setting) {
    const auto has = [&](const std::string& key) {
      const auto next = setting.settings.lower_bound(key + '.');
      return setting.settings.contains(key) ||
             (next != setting.settings.end() && boost::istarts_with(next->first, key + '.'));
    };
    if (!has("arguments.0")) {
      schema.texts("arguments", plain_arguments_,
                   "in the entry's order: tensors, tilings and plain values; with none, the source's main gives them");
    }
    while (has(fmt::format("arguments.{}", arguments_.size()))) {
      if (arguments_.size() == kMaxArguments) throw InputError("{}: arguments: more than {}", origin, kMaxArguments);
      const Argument& argument =
          arguments_.emplace_back(schema, setting, fmt::format("arguments.{}", arguments_.size()));
      if (argument.kind() == Argument::Kind::tensor && is_identifier(argument.name()) &&
          named(argument.name()) == nullptr)
        add_tensor(argument.name());
    }
    const auto entry = setting.settings.find("entry");
    entry_origin_ = entry != setting.settings.end() ? entry->second.origin : origin;
  }

  Tensor* named(const std::string& name) {
    const auto found =
        std::ranges::find_if(tensors, [&](const Tensor& tensor) { return boost::iequals(tensor.name, name); });
    return found == tensors.end() ? nullptr : &*found;
  }

  void resolve_files(const Schema& schema) {
    const auto make_absolute = [this](std::string& path) { path = (folder_ / path).lexically_normal().string(); };
    make_absolute(source_path_);
    std::ranges::for_each(include_paths_, make_absolute);
    std::ranges::for_each(headers_, make_absolute);
    for (const std::string& path : include_paths_) {
      if (!std::filesystem::is_directory(path)) schema.refuse("include_paths", "{} is not a folder", path);
    }
    for (const std::string& path : headers_) {
      if (!std::filesystem::is_regular_file(path)) schema.refuse("headers", "{} is not a file", path);
    }
    for (const std::string& define : defines_) {
      if (!is_identifier(define.substr(0, define.find_first_of("=("))))
        schema.refuse("defines", "'{}' is not NAME or NAME=VALUE", define);
    }
    try {
      source_.emplace(source_path_);
    } catch (const InputError& error) {
      schema.refuse("source", "{}", error.what());
    }
    for (const std::string& value : plain_arguments_) arguments_.emplace_back("arguments", value);
    for (Argument& argument : arguments_) argument.resolve(schema, folder_);
  }

  [[nodiscard]] std::vector<CoreKind> kinds() const {
    if (cores_ >= Cores::mix) return {CoreKind::cube, CoreKind::vector};
    return {cores_ == Cores::cube ? CoreKind::cube : CoreKind::vector};
  }
  [[nodiscard]] Count groups() const { return cores_ == Cores::vector ? host_->vector_cores : host_->cube_cores; }

  void choose_cores(const Entry* entry) {
    cores_ = !core_.empty()     ? static_cast<Cores>(Schema::index_in(kCoresNames, core_))
             : entry != nullptr ? entry->cores.value_or(Cores::vector)
                                : Cores::vector;
  }

  void introduce(const Library& library) { *library.find<device::Host*>("atlasim_host") = &*host_; }

  /// The source is compiled once for each kind of core, as Huawei's compiler does.
  const Library& library_for(CoreKind kind) {
    const bool is_cube = kind == CoreKind::cube;
    std::vector<std::string> options{"-iquote",
                                     std::filesystem::path(source_path_).parent_path(),
                                     fmt::format("-DATLASIM_CORE_TYPE={}", is_cube ? 1 : 2),
                                     is_cube ? "-D__DAV_C220_CUBE__" : "-D__DAV_C220_VEC__",
                                     is_cube ? "-D__DAV_CUBE__" : "-D__DAV_VEC__",
                                     fmt::format("-DTILING_KEY_VAR={}", tiling_key_)};
    for (const std::string& path : include_paths_) options.push_back("-I" + path);
    for (const std::string& define : defines_) options.push_back("-D" + define);
    const Library& library = libraries_.try_emplace(kind, cpp_, options).first->second;
    introduce(library);
    return library;
  }

  /// The struct that the source, or a header, names as its tiling.
  [[nodiscard]] std::string registered_tiling() const {
    std::string name = source_->argument_of("REGISTER_TILING_DEFAULT");
    if (name.empty()) name = source_->argument_of("GET_TILING_DATA_WITH_STRUCT");
    for (const std::string& header : headers_) {
      if (name.empty()) name = Source(header).argument_of("REGISTER_TILING_DATA_CLASS", 1);
    }
    return name;
  }

  void generate(const std::string& before, const std::string& after) {
    cpp_ = "#include <kernel_operator.h>\n" + before;
    const std::string tiling = registered_tiling();
    cpp_ += fmt::format("#ifndef ATLASIM_TILING\n#define ATLASIM_TILING {}\n#endif\n",
                        tiling.empty() ? "the_workload_gives_no_tiling" : tiling);
    for (const std::string& header : headers_) cpp_ += fmt::format("#include {}\n", literal(header));
    if (!headers_.empty()) cpp_ += "namespace optiling {}\nusing namespace optiling;\n";
    cpp_ += source_->as_cpp(uses_main_) + blame(entry_origin_) + "extern \"C\" ATLASIM_EXPORT " + after + '\n';
  }

  void resolve_entry(const Schema& schema) {
    if (entry_.empty() && source_->entries().size() == 1) entry_ = source_->entries()[0].name;
    std::vector<std::string_view> names;
    for (const Entry& entry : source_->entries()) names.push_back(entry.name);
    const std::string defined =
        fmt::format("the source defines {}",
                    names.empty() ? "no __global__ function itself" : fmt::to_string(fmt::join(names, ", ")));
    if (entry_.empty()) schema.refuse("entry", "missing; {}", defined);
    if (!main_arguments_.empty())
      schema.refuse("main_arguments", "main is not run when the workload gives arguments or blocks");
    choose_cores(source_->find(entry_));
    core_ = kCoresNames[static_cast<std::size_t>(cores_)];
    request_.blocks = blocks_ = blocks_ == 0 ? groups() : blocks_;

    const std::string registered = registered_tiling();
    const bool gets_tiling_data = !source_->argument_of("GET_TILING_DATA").empty();
    std::string preamble;
    std::string bindings;
    for (const Argument& argument : arguments_) {
      preamble += argument.preamble(registered, gets_tiling_data);
      bindings += ", " + argument.binding(registered, gets_tiling_data, blocks_ * (cores_ == Cores::mix ? 2 : 1));
    }
    generate(preamble,
             fmt::format(
                 "const void* atlasim_bind(atlasim::device::Launch& launch, const atlasim::device::Argument* values) "
                 "{{ return AscendC::Sim::bind(&::{}, launch, values{}); }}",
                 entry_, bindings));
    const device::Signature* parameters = nullptr;
    try {
      for (const CoreKind kind : kinds())
        parameters = library_for(kind).find<Bind>("atlasim_bind")(request_.launch, nullptr);
    } catch (const InputError& error) {
      schema.refuse("source", "{}{}", error.what(),
                    source_->find(entry_) == nullptr ? "\n  As to the entry, " + defined : "");
    }
    Count count = 0;
    while (parameters[count].kind != device::Signature::Kind::end) ++count;
    if (count != arguments_.size())
      schema.refuse("arguments", "{} takes {} arguments, and there are {}", entry_, count, arguments_.size());
    for (Argument& argument : arguments_) add_value(schema, argument, *parameters++);
    bind();
  }

  void add_value(const Schema& schema, Argument& argument, const device::Signature& parameter) {
    device::Argument& value = values_.emplace_back(argument.convert(schema, parameter));
    if (argument.bytes() == 0) return;
    const bool is_tensor = argument.kind() == Argument::Kind::tensor;
    Tensor* tensor = is_tensor ? named(argument.name()) : nullptr;
    // A name that comes again is the same memory, for a kernel that works in place.
    const auto earlier = std::ranges::find(memory_.allocations(), tensor, &Allocation::tensor);
    const bool is_repeat = is_tensor && earlier != memory_.allocations().end();
    if (is_repeat && earlier->bytes != argument.bytes())
      schema.refuse(argument.key(), "{} is given earlier with another size", argument.name());
    Allocation& allocation = is_repeat ? *earlier : memory_.allocate(argument.name(), argument.bytes());
    if (is_tensor) list(allocation, *tensor, argument.type());
    value.pointer = allocation.start();
    bound_.emplace_back(&argument, &allocation);
  }

  static void list(Allocation& allocation, Tensor& tensor, Type type) {
    tensor.type = modelled(type).value_or(DataType::int8);
    tensor.bytes = allocation.usable_bytes();
    allocation.tensor = &tensor;
  }

  void bind() {
    for (const auto& [kind, library] : libraries_) {
      library.find<Bind>("atlasim_bind")(request_.launch, values_.data());
      kernels_[kind] = request_.launch.kernel;
    }
  }

  [[nodiscard]] bool is_entry(std::string_view name) const {
    return entry_.empty() || name == entry_ ||
           (source_->find(entry_) != nullptr && name == source_->find(entry_)->name);
  }

  void resolve_main(const Schema& schema) {
    if (!entry_.empty() && !source_->entries().empty() && source_->find(entry_) == nullptr)
      schema.refuse("entry", "the source defines no such kernel");
    choose_cores(source_->entries().empty() ? nullptr : &source_->entries().front());
    generate("", "void* atlasim_main() { return (void*)&main; }");
    std::vector<std::string> words{source_path_};
    words.insert(words.end(), main_arguments_.begin(), main_arguments_.end());
    try {
      main_kind_ = kinds().back();
      host_->start(library_for(main_kind_).find<HostProgram::Main*()>("atlasim_main")(),
                   std::filesystem::path(source_path_).parent_path(), words);
      const auto first = host_->next_launch();
      if (!first) throw InputError("main returned {} without launching a kernel", host_->exit_status());
      accept(*first);
    } catch (const std::runtime_error& error) {
      schema.refuse("source", "{}", error.what());
    }
    needs_values_ = !is_entry(request_.launch.name);
    const Entry* entry = source_->find(request_.launch.name);
    for (std::size_t i = 0; i < std::min(request_.pointers.size(), kMaxArguments); ++i) {
      Allocation* allocation = memory_.find(request_.pointers[i]);
      if (allocation == nullptr || allocation->tensor != nullptr) continue;
      const bool has_name = entry != nullptr && entry->parameters.size() == request_.pointers.size() &&
                            is_identifier(entry->parameters[i]);
      allocation->name = has_name ? entry->parameters[i] : fmt::format("argument{}", i);
      list(*allocation, add_tensor(allocation->name), Type::uint8);
    }
  }

  /// Takes a launch from `main` as the next to run.
  void accept(const HostProgram::Request& request) {
    if (request.blocks == 0 || request.blocks > kMaxBlocks)
      throw WorkloadFault("main launches {} blocks; allowed: 1 to {}", request.blocks, kMaxBlocks);
    request_ = request;
    choose_cores(source_->find(request.launch.name));
    for (const CoreKind kind : kinds()) {
      kernels_[kind] =
          kind == main_kind_ ? request.launch.kernel : library_for(kind).counterpart(request.launch.kernel);
      if (kernels_[kind] == nullptr)
        throw WorkloadFault("{} cannot be found for the {} cores: is it static?", request.launch.name, name_of(kind));
    }
  }

  Bytes check_expectations() const {
    Bytes compared = 0;
    for (const auto& [argument, allocation] : bound_) compared += argument->check(*allocation);
    return compared;
  }

  void warn_of_blanks() {
    std::vector<std::string_view> blanks;
    for (const Allocation& allocation : memory_.allocations()) {
      if (allocation.was_read_blank && allocation.tensor != nullptr) blanks.push_back(allocation.name);
    }
    if (blanks.empty() || !grid_->first_value_read) return;
    fmt::print(stderr,
               "warning: {}:{}: the kernel reads values, and it loads {}, for which the workload gives no `file`, "
               "`fill` or `values`: those hold zeros\n",
               grid_->first_value_read->file, grid_->first_value_read->line, fmt::join(blanks, ", "));
  }

  std::string source_path_;
  std::string entry_;
  Count blocks_ = 0;
  std::string core_;
  std::vector<std::string> defines_;
  std::vector<std::string> include_paths_;
  std::vector<std::string> headers_;
  Count tiling_key_ = 0;
  std::vector<std::string> main_arguments_;
  Choice data_{};
  Choice hazards_{};
  std::vector<std::string> plain_arguments_;
  std::deque<Argument> arguments_;

  std::filesystem::path folder_;
  std::string entry_origin_;
  std::optional<Source> source_;
  std::string cpp_;
  std::map<CoreKind, Library> libraries_;
  GlobalMemory memory_;
  char* workspace_ = nullptr;
  std::optional<HostProgram> host_;
  bool uses_main_ = false;
  CoreKind main_kind_{};
  std::vector<device::Argument> values_;
  std::vector<std::pair<const Argument*, Allocation*>> bound_;
  bool needs_values_ = false;
  bool has_outputs_ = false;
  bool has_data_ = false;

  HostProgram::Request request_{};
  Cores cores_{};
  std::map<CoreKind, void*> kernels_;
  std::optional<Grid> grid_;
};

const Kernels::Registration<AscendcKernel> kAscendc("ascendc");

}  // namespace
}  // namespace atlasim::ascendc
