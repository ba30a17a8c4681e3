// The manual stays true: its generated pages are current, its links lead somewhere and its commands work.
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// The lines of a page's shell blocks, with continued lines joined.
std::vector<std::string> commands_of(const std::string& page) {
  std::istringstream text(boost::replace_all_copy(read_text(source_file(page)), "\\\n", " "));
  std::vector<std::string> commands;
  bool is_shell = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      is_shell = line == "```sh" || line == "```bash";
    } else if (is_shell) {
      commands.push_back(line);
    }
  }
  return commands;
}

/// Runs a page's `atlasim` commands in order, in a folder that looks like a built checkout.
void follow_page(const std::string& page) {
  const Scratch checkout;
  std::filesystem::copy(source_file("stimuli"), checkout / "stimuli", std::filesystem::copy_options::recursive);
  std::filesystem::create_directory_symlink(build_folder(), checkout / "build");
  // The real one would wait for the user.
  const std::string viewer = checkout.write("bin/gtkwave", "#!/bin/bash\ntest -s \"${@: -1}\"\n");
  std::filesystem::permissions(viewer, std::filesystem::perms::owner_all);

  int commands_run = 0;
  for (const std::string& command : commands_of(page)) {
    if (command.starts_with("scripts/")) {  // These build, and one runs this very test.
      EXPECT_EQ(checkout.execute({"test", "-x", source_file(command.substr(0, command.find(' ')))}).status, 0)
          << command;
    } else if (command.starts_with("atlasim ") || command.starts_with("build/atlasim ")) {
      const Outcome outcome = checkout.execute({"bash", "-c", "PATH=$PWD/bin:$PWD/build:$PATH\n" + command});
      EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
      ++commands_run;
    }
  }
  EXPECT_GT(commands_run, 0) << page << " has no atlasim command in a ```sh block";
}

TEST(Manual, ReadmeCommandsWork) { follow_page("README.md"); }
TEST(Manual, WavesCommandsWork) { follow_page("docs/waves.md"); }
TEST(Manual, InstallCommandsWork) { follow_page("docs/install.md"); }

TEST(Manual, FullSizeTutorialCommandsWork) { follow_page("docs/tutorial.md"); }

TEST(Manual, OtherPagesCommandsWork) {
  if (!full_suite()) GTEST_SKIP() << "one of them sweeps the full-size add";
  for (const char* page : {"ascend-c", "exploring", "gpu", "platforms", "traces"}) {
    follow_page(std::string("docs/") + page + ".md");
  }
}

TEST(Manual, ReferencePagesAreCurrent) {
  const Scratch scratch;
  ASSERT_EQ(scratch.atlasim({"reference", "pages"}).status, 0);
  const Outcome difference = scratch.execute({"diff", "--recursive", source_file("docs/reference"), "pages"});
  EXPECT_EQ(difference.status, 0) << difference.out << "To mend this, run: atlasim reference docs/reference";
}

TEST(Manual, LinksLeadToFiles) {
  std::vector<std::filesystem::path> pages{source_file("README.md")};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_text(page);
    for (std::size_t link = text.find("]("); link != std::string::npos; link = text.find("](", link + 1)) {
      const std::string target = text.substr(link + 2, text.find_first_of("#)", link) - link - 2);
      if (target.empty() || target.find(' ') != std::string::npos) continue;  // A lambda, or a link within the page.
      EXPECT_TRUE(target.starts_with("http") || std::filesystem::exists(page.parent_path() / target))
          << page << ": " << target;
    }
  }
}

}  // namespace
}  // namespace atlasim::test
