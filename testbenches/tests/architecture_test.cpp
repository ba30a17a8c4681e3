// Dependencies run one way, in the order that the manual gives.
#include <regex>
#include <set>
#include <sstream>

#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// The first group of `pattern`, from each line of a file that starts with a match.
std::vector<std::string> captures_in(const std::filesystem::path& file, const std::regex& pattern) {
  std::vector<std::string> captures;
  std::istringstream text(read_text(file));
  std::smatch match;
  for (std::string line; std::getline(text, line);) {
    if (std::regex_search(line, match, pattern, std::regex_constants::match_continuous)) captures.push_back(match[1]);
  }
  return captures;
}

TEST(Architecture, EachFolderIncludesOnlyThoseAboveIt) {
  const std::regex include(R"(#include "((models|platforms|waves|testbenches/\w+)/))");
  std::set<std::string> above;
  for (const std::string& folder : captures_in(source_file("docs/architecture.md"), std::regex(R"(\| `([\w/]+/)` )"))) {
    above.insert(folder);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file(folder))) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;

      for (const std::string& used : captures_in(entry, include)) {
        EXPECT_TRUE(above.contains(used)) << entry << " includes from " << used;
      }
    }
  }
  for (const auto& entry : std::filesystem::directory_iterator(source_file("testbenches"))) {
    EXPECT_TRUE(!entry.is_directory() || above.contains("testbenches/" + entry.path().filename().string() + "/"))
        << entry << " is not in docs/architecture.md";
  }
}

}  // namespace
}  // namespace atlasim::test
