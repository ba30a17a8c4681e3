// Whole files, and folders that do not last.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "models/common/numbers.h"

namespace atlasim {

/// Throws `InputError` if the file cannot be read or is larger than `limit`.
std::string read_file(const std::filesystem::path& path, Bytes limit);

/// Creates a file whose stream throws on any failure, a full disk included. Call `close` on it.
std::ofstream create_file(const std::filesystem::path& path);
/// Writes a whole file under another name and then renames it, so that it is never seen half-written.
void write_file(const std::filesystem::path& path, std::string_view text);

/// For a file that is about to be replaced: throws `InputError` unless it is absent, or has `mark` near its start.
void refuse_to_lose(const std::filesystem::path& path, std::string_view mark);

/// A new folder that goes with the object.
class TemporaryFolder {
 public:
  /// Its path is `prefix` and a few random letters.
  explicit TemporaryFolder(const std::filesystem::path& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace atlasim
