#include "testbenches/run/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "models/common/errors.h"
#include "testbenches/common/files.h"
#include "testbenches/run/result_file.h"

namespace atlasim {
namespace {

namespace fs = std::filesystem;

/// Lists what the last run published, so that the next removes those files and no others.
constexpr const char* kManifest = ".atlasim-files";
constexpr const char* kFailedFolder = "failed";

/// Ctrl-C waits until a set of renames is complete.
class SignalsDeferred {
 public:
  SignalsDeferred() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  SignalsDeferred(const SignalsDeferred&) = delete;
  SignalsDeferred& operator=(const SignalsDeferred&) = delete;
  ~SignalsDeferred() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// Paths from the folder.
using FileNames = std::set<std::string>;

FileNames read_manifest(const fs::path& folder) {
  FileNames names;
  std::ifstream manifest(folder / kManifest);
  for (std::string line; std::getline(manifest, line);) {
    const fs::path name = fs::path(line).lexically_normal();
    if (!name.empty() && name.is_relative() && name != "." && *name.begin() != "..") names.insert(name);
  }
  return names;
}

void remove_with_empty_parents(const fs::path& folder, fs::path name) {
  fs::remove_all(folder / name);
  std::error_code is_not_empty;
  while (name.has_parent_path()) fs::remove(folder / (name = name.parent_path()), is_not_empty);
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)), staging_(folder_ / ".atlasim-staging") {
  try {
    was_created_ = fs::create_directories(folder_);
    lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(lock_);
      throw InputError("{}: another run is writing to this folder; give this one its own with --out", folder_.string());
    }
    fs::remove_all(staging_);  // A killed run leaves it behind.
    fs::create_directory(staging_);
  } catch (const fs::filesystem_error& error) {
    throw InputError("{}: cannot write to this folder: {}", folder_.string(), error.code().message());
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  if (was_created_) fs::remove(folder_, ignored);  // Only if it is still empty.
  close(lock_);
}

void OutputFolder::refuse_to_lose(const std::vector<fs::path>& files) const {
  const FileNames earlier = read_manifest(folder_);
  for (const fs::path& file : files) {
    const bool is_listed = earlier.contains(file) || earlier.contains(*file.begin());
    if (!is_listed && exists(symlink_status(folder_ / file))) {
      throw InputError("{} is not an earlier run's, and would be lost; move it, or give another --out",
                       (folder_ / file).string());
    }
  }
}

void OutputFolder::publish() { publish_under(""); }

bool OutputFolder::publish_failure() {
  if (fs::is_empty(staging_)) return false;
  publish_under(kFailedFolder);
  return true;
}

/// It goes file by file, since a folder such as `msprof` may hold the user's files too.
void OutputFolder::publish_under(const std::string& place) {
  const SignalsDeferred deferred;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging_)) {
    if (!entry.is_directory()) files.push_back(place / entry.path().lexically_relative(staging_));
  }
  refuse_to_lose(files);
  // result.json comes last: whoever waits for it finds the rest in place.
  std::ranges::partition(files, [](const fs::path& file) { return file != kResultFile; });

  const FileNames earlier = read_manifest(folder_);
  FileNames names = earlier;
  std::erase_if(names, [&](const std::string& name) { return place.empty() || *fs::path(name).begin() == place; });
  for (const fs::path& file : files) names.insert(file);
  write_file(folder_ / kManifest, fmt::format("{}\n", fmt::join(names, "\n")));

  for (const std::string& name : earlier) {
    if (!names.contains(name)) remove_with_empty_parents(folder_, name);
  }
  for (const fs::path& file : files) {
    fs::create_directories((folder_ / file).parent_path());
    fs::rename(staging_ / file.lexically_relative(place), folder_ / file);
  }
}

}  // namespace atlasim
