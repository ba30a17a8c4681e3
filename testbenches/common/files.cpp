#include "testbenches/common/files.h"

#include <unistd.h>

#include "models/common/errors.h"

namespace atlasim {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, Bytes limit) {
  std::error_code error;
  const Bytes bytes = fs::file_size(path, error);
  if (error) throw InputError("{} cannot be read: {}", path.string(), error.message());
  if (bytes > limit) throw InputError("{} is larger than {} MiB", path.string(), limit / kMiB);
  std::string text(bytes, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw InputError("{} cannot be read", path.string());
  }
  return text;
}

std::ofstream create_file(const fs::path& path) {
  std::ofstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  file.exceptions(std::ios::failbit | std::ios::badbit);
  return file;
}

void write_file(const fs::path& path, std::string_view text) {
  const fs::path partial = path.string() + ".partial" + std::to_string(getpid());
  try {
    std::ofstream file = create_file(partial);
    file << text;
    file.close();
  } catch (const std::ios::failure&) {
    const int cause = errno;
    fs::remove(partial);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  fs::rename(partial, path);
}

void refuse_to_lose(const fs::path& path, std::string_view mark) {
  std::string start(64 * kKiB, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (exists(path) && start.find(mark) == std::string::npos) {
    throw InputError("{} is not this command's, and would be lost; move it, or give another folder", path.string());
  }
}

TemporaryFolder::TemporaryFolder(const fs::path& prefix) {
  fs::create_directories(prefix.parent_path());
  std::string name = prefix.string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw fs::filesystem_error("cannot write", prefix.parent_path(), {errno, std::generic_category()});
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace atlasim
