// A GTKWave save file that is readable as it opens.
#pragma once

#include <filesystem>
#include <span>

#include "waves/wave.h"

namespace atlasim {

inline constexpr std::string_view kLayoutFile = "waves.gtkw";

/// Writes `kLayoutFile` into `folder`, for the file `dump` there, and beside it the filters that name and colour
/// values. The view spans `picoseconds`. No file holds the folder's path, so it may move.
void write_gtkwave_layout(const std::filesystem::path& folder, std::string_view dump, std::span<const Wave> waves,
                          Span picoseconds);

}  // namespace atlasim
