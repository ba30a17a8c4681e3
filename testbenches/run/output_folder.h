// Writing a set of files so that a failure leaves the earlier set whole.
#pragma once

#include <filesystem>

namespace atlasim {

/// Files are written to `staging()`, and appear in the folder only on `publish`.
class OutputFolder {
 public:
  /// Throws `InputError` if the folder cannot be written, or another run is writing to it.
  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }

  /// Replaces the files of the earlier run, if any. Other files in the folder stay.
  void publish();
  /// Keeps what a failed run wrote, if anything, in `failed/` inside the folder, and says whether it did.
  bool publish_failure();

 private:
  void publish_under(const std::string& place);

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  bool was_created_ = false;
  int lock_ = -1;
};

}  // namespace atlasim
