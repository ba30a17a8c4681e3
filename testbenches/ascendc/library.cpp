#include "testbenches/ascendc/library.h"

#include <dlfcn.h>

#include "models/common/errors.h"
#include "testbenches/ascendc/cache.h"
#include "testbenches/ascendc/compiler.h"

namespace atlasim::ascendc {

Library::Library(const std::string& cpp, const std::vector<std::string>& options) {
  try {
    handle_ = dlopen(compile(cpp, options).c_str(), RTLD_NOW | RTLD_LOCAL);
  } catch (const std::filesystem::filesystem_error& error) {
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

}  // namespace atlasim::ascendc
