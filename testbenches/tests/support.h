// What the tests share: a scratch folder, the program, and a process for each simulation.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "testbenches/common/files.h"
#include "testbenches/common/json.h"

namespace atlasim::test {

using Arguments = std::vector<std::string>;

/// True under `scripts/test --full`: long tables of cases then run whole.
bool full_suite();
/// The full path of `atlasim`.
std::string program();
/// A file of the source tree, such as "stimuli/preload-on.yaml".
std::string source_file(const std::string& relative);
/// Where the program under test was built.
std::filesystem::path build_folder();
std::string read_text(const std::filesystem::path& path);

struct Outcome {
  int status = 0;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// Programs run inside it, and keep their cache there.
class Scratch : public TemporaryFolder {
 public:
  Scratch() : TemporaryFolder(std::filesystem::temp_directory_path() / "atlasim-test-") {}

  /// Returns the file's full path.
  std::string write(const std::string& name, const std::string& text) const;  // NOLINT(modernize-use-nodiscard)

  /// The first argument is a program on the PATH, or a path.
  [[nodiscard]] Outcome execute(const Arguments& command) const;
  [[nodiscard]] Outcome atlasim(const Arguments& arguments) const;
  /// Runs a workload, given as a file or as YAML text, into the folder "run". Throws unless it succeeds.
  Json run(const std::string& workload, const Arguments& options = {}) const;  // NOLINT(modernize-use-nodiscard)
  /// The message with which such a workload is refused. Throws unless the exit status is `status`.
  [[nodiscard]] std::string refusal(const std::string& workload, const Arguments& options = {}, int status = 2) const;

 private:
  [[nodiscard]] Outcome run_expecting(int status, const std::string& workload, const Arguments& options) const;
};

/// The number under a dotted key. Throws if there is none.
double at(const Json& result, const std::string& key);

/// Calls `body` in a child process, where SystemC can elaborate afresh, and returns its text.
/// An exception's message is returned in the same way, after "exception: ".
std::string in_child(const std::function<std::string()>& body);

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, std::string(text))

}  // namespace atlasim::test
