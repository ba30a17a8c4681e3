// Writing a set of files so that a failure leaves the earlier set whole.
#pragma once

#include <filesystem>
#include <vector>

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

  /// Throws `InputError` if one of these is in the folder, and no run put it there.
  void refuse_to_lose(const std::vector<std::filesystem::path>& files) const;
  /// Replaces the files of the earlier run, if any. Other files in the folder stay: if one is in the way, it throws.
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
