// GTKWave's compact format.
#pragma once

#include <filesystem>

namespace atlasim {

/// Throws `InputError` unless GTKWave's `vcd2fst` is installed.
void require_fst_converter();
void convert_to_fst(const std::filesystem::path& vcd, const std::filesystem::path& fst);

}  // namespace atlasim
