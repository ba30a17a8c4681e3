#include "testbenches/ascendc/cache.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <map>

#include "testbenches/common/files.h"

namespace atlasim {
const std::map<std::string, std::string_view>& ascendc_headers();
}

namespace atlasim::ascendc {
namespace {

namespace fs = std::filesystem;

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

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string digest(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

fs::path cache_folder() {
  if (const std::string folder = environment("XDG_CACHE_HOME"); !folder.empty()) {
    return fs::absolute(folder) / "atlasim";
  }
  const passwd* user = getpwuid(getuid());
  const std::string home = environment("HOME");
  return fs::absolute(home.empty() && user != nullptr ? user->pw_dir : home) / ".cache/atlasim";
}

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

}  // namespace atlasim::ascendc
