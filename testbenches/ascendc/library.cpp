#include "testbenches/ascendc/library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <map>
#include <sstream>

#include "models/common/errors.h"
#include "testbenches/common/child_program.h"
#include "testbenches/common/files.h"

namespace atlasim {

const std::map<std::string, std::string_view>& ascendc_headers();

namespace ascendc {
namespace {

namespace fs = std::filesystem;

constexpr Bytes kMaxIncludedBytes = 256 * kMiB;
constexpr std::size_t kMaxErrorLines = 12;

// Huawei's other headers, each of which stands for the whole of one of ours.
constexpr std::array kKernelAliases{"lib/matmul_intf.h",
                                    "lib/matrix/matmul/matmul.h",
                                    "lib/matmul/matmul.h",
                                    "kernel_tiling/kernel_tiling.h",
                                    "register/tilingdata_base.h",
                                    "kernel_basic_intf.h",
                                    "basic_api/kernel_basic_intf.h",
                                    "basic_api/kernel_operator_block_sync_intf.h",
                                    "kernel_operator_intf.h",
                                    "kernel_tensor.h",
                                    "kernel_tpipe.h",
                                    "kernel_type.h",
                                    "kernel_utils.h",
                                    "kernel_common.h",
                                    "kernel_log.h",
                                    "adv_api/matmul_intf.h",
                                    "utils/debug/asc_printf.h",
                                    "kernel_macros.h",
                                    "kernel_event.h",
                                    "kernel_operator_fixpipe_intf.h",
                                    "kernel_operator_mm_intf.h",
                                    "kernel_operator_list_tensor_intf.h",
                                    "impl/dav_c220/kernel_operator_reg_others_impl.h",
                                    "ascendc/host_api/tiling/template_argument.h",
                                    "lib/matrix/matmul/tiling.h",
                                    "lib/pad/kernel_operator_pad_intf.h"};
constexpr std::array kHostAliases{"acl/acl.h", "acl/acl_rt.h", "acl/acl_base.h", "tiling/tiling_api.h",
                                  "tiling/platform/platform_ascendc.h"};

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_folder() {
  if (const std::string folder = environment("XDG_CACHE_HOME"); !folder.empty())
    return fs::absolute(folder) / "atlasim";
  const passwd* user = getpwuid(getuid());
  const std::string home = environment("HOME");
  return fs::absolute(home.empty() && user != nullptr ? user->pw_dir : home) / ".cache/atlasim";
}

/// The cache's folder for this version of the headers, with them in it.
fs::path unpack_headers() {
  std::map<fs::path, std::string> files(ascendc_headers().begin(), ascendc_headers().end());
  for (const char* alias : kKernelAliases) files[alias] = "#include <kernel_operator.h>\n";
  for (const char* alias : kHostAliases) files[alias] = "#include <ascendc_host.h>\n";
  std::string all;
  for (const auto& [name, text] : files) all += name.string() + text;
  fs::path folder = cache_folder() / ("ascendc-1-" + digest(all));
  if (fs::exists(folder / "include")) return folder;
  const TemporaryFolder workshop(folder / "partial-");
  for (const auto& [name, text] : files) {
    fs::create_directories((workshop / name).parent_path());
    write_file(workshop / name, text);
  }
  std::error_code another_run_was_first;
  fs::rename(workshop.path(), folder / "include", another_run_was_first);
  return folder;
}

/// The compiler's errors without the candidates and contexts that surround them.
std::string summarise(const std::string& log, const std::string& headers) {
  std::vector<std::string> lines;
  std::istringstream stream(boost::erase_all_copy(log, headers + "/"));
  for (std::string line; std::getline(stream, line) && lines.size() < kMaxErrorLines;) {
    for (const char* sign : {"error: ", "required from here", "undefined reference"}) {
      if (boost::contains(line, sign)) lines.push_back(line.substr(0, 400));
    }
  }
  if (lines.empty()) return fmt::format("{}Ascend C needs g++ 12 or later, as `c++` or in CXX", log.substr(0, 1000));
  const auto is_lack = [](const char* sign) {
    return [sign](const std::string& line) { return boost::contains(line, sign); };
  };
  for (const char* sign :
       {"a member of", "no member named", "not declared", "does not name", "no matching", "No such file"}) {
    if (std::ranges::none_of(lines, is_lack(sign))) continue;
    lines.emplace_back("If that name is Ascend C's own, it is not supported: docs/ascend-c.md lists those that are.");
    break;
  }
  return fmt::format("{}", fmt::join(lines, "\n  "));
}

/// The files that a rule for `make` depends on, a line each.
std::string dependencies(std::string rule, const fs::path& generated) {
  rule.erase(0, rule.find(':') + 1);
  for (const auto& [from, to] :
       {std::pair{"\\\n", ""}, {"\\ ", "\t"}, {"\\#", "#"}, {"$$", "$"}, {" ", "\n"}, {"\t", " "}}) {
    boost::replace_all(rule, from, to);
  }
  std::string files;
  std::istringstream stream(rule);
  for (std::string file; std::getline(stream, file);) {
    if (!file.empty() && file != generated) files += file + '\n';
  }
  return files;
}

/// The library's name in the cache, which changes with any of `files`.
fs::path library_name(const fs::path& stem, const std::string& files) {
  std::string digests;
  std::istringstream stream(files);
  for (std::string file; std::getline(stream, file);)
    digests += fs::exists(file) ? digest(read_file(file, kMaxIncludedBytes)) : "?";
  return fmt::format("{}-{}.so", stem.string(), digest(digests));
}

fs::path compile(const std::string& cpp, const std::vector<std::string>& options) {
  const fs::path folder = unpack_headers();
  const std::string headers = (folder / "include").string();
  const std::string compiler = environment("CXX");
  // Huawei's compiler is a Clang that lets much pass, hence the lenient options.
  std::vector<std::string> command{compiler.empty() ? "c++" : compiler,
                                   "-std=gnu++20",
                                   "-O1",
                                   "-shared",
                                   "-fPIC",
                                   "-pipe",
                                   "-w",
                                   "-fpermissive",
                                   "-Wno-narrowing",
                                   "-fno-strict-aliasing",
                                   "-fwrapv",
                                   "-fvisibility=hidden",
                                   "-fstack-clash-protection",
                                   "-fmax-errors=5",
                                   "-Wl,-z,defs,-Bsymbolic",
                                   "-I" + headers};
  command.insert(command.end(), options.begin(), options.end());
  const fs::path stem = folder / digest(fmt::format("{}\n{}", fmt::join(command, "\n"), cpp));
  const fs::path list = stem.string() + ".files";
  if (fs::exists(list)) {
    fs::path cached = library_name(stem, read_file(list, kMaxIncludedBytes));
    if (fs::exists(cached)) return cached;
  }

  const TemporaryFolder workshop(folder / "partial-");
  const fs::path unit = workshop / "kernel.cpp";
  write_file(unit, cpp);
  command.insert(command.end(),
                 {"-MMD", "-MT", "kernel", "-MF", workshop / "rule", unit, "-o", workshop / "kernel.so"});
  command.insert(command.begin(), {"env", "LC_ALL=C"});  // Its messages are read in English.
  if (run_program(command, "/dev/null", workshop / "log") != 0) {
    throw InputError("does not compile:\n  {}", summarise(read_file(workshop / "log", kMaxIncludedBytes), headers));
  }
  const std::string files = dependencies(read_file(workshop / "rule", kMaxIncludedBytes), unit);
  fs::path built = library_name(stem, files);
  fs::rename(workshop / "kernel.so", built);
  write_file(workshop / "files", files);
  fs::rename(workshop / "files", list);
  return built;
}

}  // namespace

Library::Library(const std::string& cpp, const std::vector<std::string>& options) {
  try {
    handle_ = dlopen(compile(cpp, options).c_str(), RTLD_NOW | RTLD_LOCAL);
  } catch (const fs::filesystem_error& error) {
    throw InputError("the cache {} cannot be used: {}; XDG_CACHE_HOME names another", cache_folder().string(),
                     error.code().message());
  }
  if (handle_ == nullptr) throw InputError("cannot be loaded: {}", dlerror());
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

void* Library::counterpart(void* function) const {
  Dl_info info{};
  return dladdr(function, &info) != 0 && info.dli_saddr == function ? symbol(info.dli_sname) : nullptr;
}

}  // namespace ascendc
}  // namespace atlasim
