// `atlasim examples`: the shipped stimuli, which are built into the program.
#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "models/common/errors.h"
#include "testbenches/cli/command.h"
#include "testbenches/common/files.h"

namespace atlasim {

const std::map<std::string, std::string_view>& example_files();

namespace {

class ExamplesCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"[DIR]", "List the shipped workloads, sweeps and cases, or copy them into DIR", 0, 1};
  }

  int run(const std::vector<std::string>& operands) override {
    if (operands.empty()) {
      for (const auto& [name, text] : example_files()) fmt::print("{:<40} {}\n", name, opening_comment(text));
    } else {
      copy_into(operands[0]);
    }
    return 0;
  }

 private:
  static std::string opening_comment(std::string_view text) {
    if (!text.starts_with("# ") && !text.starts_with("// ")) return "";
    return boost::trim_left_copy_if(std::string(text.substr(0, text.find('\n'))), boost::is_any_of("#/ "));
  }

  static bool holds(const std::filesystem::path& path, std::string_view text) {
    std::ostringstream found;
    found << std::ifstream(path, std::ios::binary).rdbuf();
    return found.view() == text;
  }

  /// All of them, since one may name another.
  static void copy_into(const std::filesystem::path& folder) {
    for (const auto& [name, text] : example_files()) {
      if (std::filesystem::exists(folder / name) && !holds(folder / name, text)) {
        throw InputError("{} exists and differs from the example, so nothing was copied", (folder / name).string());
      }
    }
    for (const auto& [name, text] : example_files()) {
      const std::filesystem::path path = folder / name;
      std::error_code error;
      std::filesystem::create_directories(path.parent_path(), error);
      if (error) throw InputError("{}: {}", path.parent_path().string(), error.message());
      write_file(path, text);
    }
    fmt::print("Copied {} files. Try: atlasim run {}\n", example_files().size(), (folder / "preload-on.yaml").string());
  }
};

const Commands::Registration<ExamplesCommand> kExamplesCommand("examples");

}  // namespace
}  // namespace atlasim
