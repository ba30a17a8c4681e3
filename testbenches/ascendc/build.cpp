#include "testbenches/ascendc/build.h"

#include "testbenches/ascendc/cpp_text.h"

namespace atlasim::ascendc {

void Build::resolve(const Schema& schema, const std::filesystem::path& folder, device::Host& host) {
  host_ = &host;
  const auto make_absolute = [&](std::string& path) { path = (folder / path).lexically_normal().string(); };
  make_absolute(source_path);
  std::ranges::for_each(include_paths, make_absolute);
  std::ranges::for_each(headers, make_absolute);
  for (const std::string& path : include_paths) {
    if (!std::filesystem::is_directory(path)) schema.refuse("include_paths", "{} is not a folder", path);
  }
  for (const std::string& path : headers) {
    if (!std::filesystem::is_regular_file(path)) schema.refuse("headers", "{} is not a file", path);
  }
  for (const std::string& define : defines) {
    if (!is_identifier(define.substr(0, define.find_first_of("=("))) ||
        define.find_first_of("\r\n") != std::string::npos) {
      schema.refuse("defines", "'{}' is not NAME or NAME=VALUE", define);
    }
  }
  try {
    source_.emplace(source_path);
  } catch (const InputError& error) {
    schema.refuse("source", "{}", error.what());
  }
}

std::string Build::registered_tiling() const {
  std::string name = source_->argument_of("REGISTER_TILING_DEFAULT");
  if (name.empty()) name = source_->argument_of("GET_TILING_DATA_WITH_STRUCT");
  for (const std::string& header : headers) {
    if (name.empty()) name = Source(header).argument_of("REGISTER_TILING_DATA_CLASS", 1);
  }
  return name;
}

void Build::surround(const std::string& before, bool with_host_code, const std::string& after) {
  cpp_ = "#include <kernel_operator.h>\n";
  // After the header, in which a short name such as N or T means something else.
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    cpp_ += fmt::format("#define {} {}\n\n", define.substr(0, equals),
                        equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  cpp_ += before;
  const std::string tiling = registered_tiling();
  cpp_ += fmt::format("#ifndef ATLASIM_TILING\n#define ATLASIM_TILING {}\n#endif\n",
                      tiling.empty() ? "the_workload_gives_no_tiling" : tiling);
  for (const std::string& header : headers) cpp_ += fmt::format("#include {}\n", literal(header));
  if (!headers.empty()) cpp_ += "namespace optiling {}\nusing namespace optiling;\n";
  cpp_ += source_->as_cpp(with_host_code) + after + '\n';
}

const Library& Build::library(CoreKind kind) {
  const bool is_cube = kind == CoreKind::cube;
  std::vector<std::string> options{"-iquote",
                                   source_folder(),
                                   fmt::format("-DATLASIM_CORE_TYPE={}", is_cube ? 1 : 2),
                                   is_cube ? "-D__DAV_C220_CUBE__" : "-D__DAV_C220_VEC__",
                                   is_cube ? "-D__DAV_CUBE__" : "-D__DAV_VEC__",
                                   fmt::format("-DTILING_KEY_VAR={}", tiling_key)};
  for (const std::string& path : include_paths) options.push_back("-I" + path);
  const Library& built = libraries_.try_emplace(kind, cpp_, options).first->second;
  // A process loads a library once, so an earlier experiment may have left its own host there.
  *built.find<device::Host*>("atlasim_host") = host_;
  return built;
}

bool Build::reads_values() const {
  return std::ranges::any_of(libraries_, [](const auto& built) {
    return built.second.template find<void>("atlasim_reads_values") != nullptr;
  });
}

bool Build::may_read_files() const {
  return std::ranges::any_of(libraries_, [](const auto& built) { return built.second.may_read_files(); });
}

}  // namespace atlasim::ascendc
