// Running another program to its end.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atlasim {

/// The first word names a program on the PATH, or `InputError` is thrown. No shell reads the words.
/// Returns the exit status, or 128 plus the signal that ended the program.
int run_program(const std::vector<std::string>& words);
/// The same, with standard output and standard error going to new files.
int run_program(const std::vector<std::string>& words, const std::filesystem::path& out,
                const std::filesystem::path& err);

}  // namespace atlasim
