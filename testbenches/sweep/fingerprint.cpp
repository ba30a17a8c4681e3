#include "testbenches/sweep/fingerprint.h"

#include <fstream>
#include <set>

namespace atlasim {
namespace {

std::uint64_t mix_text(std::uint64_t digest, std::string_view text) {
  return random_at(digest, std::hash<std::string_view>{}(text));
}

std::uint64_t mix_file(std::uint64_t digest, const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(64 * kKiB, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    digest = mix_text(digest, {block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return digest;
}

using PathSet = std::set<std::filesystem::path>;

/// Adds the file, if it is one, and for C++ what it includes from beside it or from `folders`.
void add_with_includes(const std::filesystem::path& path, const PathSet& folders, PathSet& files) {
  static const PathSet kSources{".cpp", ".cc", ".cxx", ".cce", ".asc", ".h", ".hpp", ".inc"};
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || !files.insert(canonical(path)).second) return;
  if (!kSources.contains(path.extension())) return;
  std::ifstream source(path);
  for (std::string line; std::getline(source, line);) {
    const std::size_t open = line.find_first_of("\"<", line.find("include", line.find('#')));
    if (open == std::string::npos) continue;
    const std::string name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
    add_with_includes(path.parent_path() / name, folders, files);
    for (const std::filesystem::path& folder : folders) add_with_includes(folder / name, folders, files);
  }
}

}  // namespace

std::string program_fingerprint() { return fmt::format("{:016x}", mix_file(0, "/proc/self/exe")); }

std::string input_fingerprint(const Experiment& experiment, const std::string& config_yaml) {
  PathSet named;
  for (const Parameter& parameter : experiment.schema().parameters()) {
    for (const std::string& item : parameter.print().items) {
      if (item.starts_with('/')) named.insert(item);
    }
  }
  PathSet files;
  for (const std::filesystem::path& path : named) add_with_includes(path, named, files);
  std::uint64_t digest = mix_text(0, config_yaml);
  for (const std::filesystem::path& file : files) digest = mix_file(digest, file);
  return fmt::format("{:016x}", digest);
}

}  // namespace atlasim
