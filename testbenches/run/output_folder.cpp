#include "testbenches/run/output_folder.h"

#include <fcntl.h>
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

std::set<std::string> read_manifest(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream manifest(folder / kManifest);
  for (std::string name; std::getline(manifest, name);) {
    if (!name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos) names.insert(name);
  }
  return names;
}

void write_manifest(const fs::path& folder, const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += name + "\n";
  write_file(folder / kManifest, text);
}

void replace_entry(const fs::path& from, const fs::path& to) {
  if (fs::is_directory(from)) fs::remove_all(to);
  fs::rename(from, to);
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

void OutputFolder::publish() {
  const SignalsDeferred deferred;
  const std::set<std::string> earlier = read_manifest(folder_);
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(staging_)) names.insert(entry.path().filename());
  write_manifest(folder_, names);
  // result.json comes last: whoever waits for it finds the rest in place.
  for (const std::string& name : names) {
    if (name != kResultFile) replace_entry(staging_ / name, folder_ / name);
  }
  if (names.contains(kResultFile)) replace_entry(staging_ / kResultFile, folder_ / kResultFile);
  for (const std::string& name : earlier) {
    if (!names.contains(name)) fs::remove_all(folder_ / name);
  }
}

bool OutputFolder::publish_failure() {
  std::set<std::string> names = read_manifest(folder_);
  const bool is_someone_elses = fs::exists(folder_ / kFailedFolder) && !names.contains(kFailedFolder);
  if (fs::is_empty(staging_) || is_someone_elses) return false;
  names.insert(kFailedFolder);
  write_manifest(folder_, names);
  replace_entry(staging_, folder_ / kFailedFolder);
  return true;
}

}  // namespace atlasim
