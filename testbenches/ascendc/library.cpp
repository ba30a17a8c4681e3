#include "testbenches/ascendc/library.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>

#include "models/common/errors.h"
#include "testbenches/ascendc/cache.h"
#include "testbenches/ascendc/compiler.h"
#include "testbenches/common/files.h"

namespace atlasim::ascendc {
namespace {

const char* symbol_of(void* function) {
  Dl_info info{};
  return dladdr(function, &info) != 0 && info.dli_saddr == function ? info.dli_sname : nullptr;
}

}  // namespace

Library::Library(const std::string& cpp, const std::vector<std::string>& options) {
  try {
    file_ = compile(cpp, options);
    handle_ = dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL);
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError("the cache {} cannot be used: {}; XDG_CACHE_HOME names another", cache_folder().string(),
                     error.code().message());
  }
  if (handle_ == nullptr) throw InputError("cannot be loaded: {}", dlerror());
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

void* Library::counterpart(void* function) const {
  const char* name = symbol_of(function);
  return name != nullptr ? symbol(name) : nullptr;
}

bool Library::may_read_files() const {
  // The names of what a library imports stand in it as text.
  const std::string image = read_file(file_, kGiB);
  return std::ranges::any_of(std::array{"open", "fstream", "filebuf", "system"},
                             [&](const char* sign) { return image.find(sign) != std::string::npos; });
}

std::string exported_name(void* function) {
  const char* symbol = symbol_of(function);
  const std::string declaration = symbol != nullptr ? boost::core::demangle(symbol) : "";
  const std::string head = declaration.substr(0, declaration.find_first_of("<("));
  return head.substr(head.rfind(' ') + 1);  // A template's starts with its return type.
}

}  // namespace atlasim::ascendc
