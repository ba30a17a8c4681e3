// The user's cache of Ascend C's headers and of compiled kernels. What goes in is renamed into place, so runs can share
// it.
#pragma once

#include <filesystem>
#include <string>

namespace atlasim::ascendc {

std::filesystem::path cache_folder();
/// The cache's folder for this version of the headers, which it holds under `include`.
std::filesystem::path unpack_headers();
/// For the names of files in the cache.
std::string digest(std::string_view text);

}  // namespace atlasim::ascendc
