// Compiling a kernel with the host's compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atlasim::ascendc {

/// The shared library for `cpp`. It is compiled unless the cache has it, with the same options and included files.
/// Throws `InputError` with the compiler's errors.
std::filesystem::path compile(const std::string& cpp, const std::vector<std::string>& options);

}  // namespace atlasim::ascendc
