// The ways in which atlasim reaches a user who has no checkout.
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

class Install : public ::testing::Test {
 protected:
  std::string succeed(const Arguments& command) {
    const Outcome outcome = scratch.execute(command);
    if (outcome.status != 0) throw std::runtime_error(command[0] + " failed:\n" + outcome.out + outcome.err);
    return outcome.out;
  }

  /// With only what the program itself provides.
  void run_the_studies(const std::string& program) {
    succeed({program, "examples", "mine"});
    EXPECT_CONTAINS(succeed({program, "run", "mine/preload-on.yaml", "--waves"}), "matmul on atlas-a2");
    EXPECT_CONTAINS(succeed({program, "run", "mine/cachemode-disable.yaml"}), "add on atlas-a2");
    succeed({"env", "XDG_CACHE_HOME=" + (scratch / "cache").string(), program, "run", "mine/ascendc/preload-on.yaml"});
    // A program that knew the checkout's path might be using it.
    EXPECT_EQ(read_text(scratch / program).find(source_file("stimuli")), std::string::npos);
  }

  Scratch scratch;
};

TEST_F(Install, GivesAProgramThatRunsTheStudies) {
  succeed({"cmake", "--install", build_folder(), "--prefix", scratch / "prefix"});
  run_the_studies("prefix/bin/atlasim");
  EXPECT_TRUE(std::filesystem::exists(scratch / "prefix/share/doc/atlasim/LICENSE"));
  EXPECT_TRUE(std::filesystem::exists(scratch / "prefix/share/doc/atlasim/examples/CMakeLists.txt"));
}

TEST_F(Install, GivesADebianPackageThatRunsTheStudies) {
  succeed({"cpack", "--config", build_folder() / "CPackConfig.cmake", "-B", scratch.path(), "-D",
           "CPACK_DEBIAN_FILE_NAME=atlasim.deb"});
  EXPECT_CONTAINS(succeed({"dpkg-deb", "--field", "atlasim.deb", "Depends"}), "libyaml-cpp");
  succeed({"dpkg-deb", "--extract", "atlasim.deb", "root"});
  run_the_studies("root/usr/bin/atlasim");
}

TEST_F(Install, WorksFromAGitUrlWithTheCloneGone) {
  if (!full_suite()) GTEST_SKIP() << "it builds the program again";
  succeed({"git", "clone", "file://" + source_file(""), "clone"});
  succeed({"cmake", "-S", "clone", "-B", "clone/build"});
  succeed({"cmake", "--build", "clone/build"});
  succeed({"cmake", "--install", "clone/build", "--prefix", scratch / "prefix"});
  std::filesystem::remove_all(scratch / "clone");
  run_the_studies("prefix/bin/atlasim");
}

TEST_F(Install, FetchContentGivesTheLibraryWithItsPolicies) {
  if (!full_suite()) GTEST_SKIP() << "it builds the library again";
  scratch.write("user/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(user CXX)
    include(FetchContent)
    FetchContent_Declare(atlasim GIT_REPOSITORY ${URL} GIT_TAG HEAD)
    FetchContent_MakeAvailable(atlasim)
    add_executable(user user.cpp)
    target_link_libraries(user PRIVATE atlasim::atlasim))");
  scratch.write("user/user.cpp", R"(
    #include "platforms/chip.h"
    #include "platforms/platform.h"
    int sc_main(int, char**) {
      const atlasim::Platform platform("atlas-a3");
      const atlasim::Chip chip("chip", platform.config());
      fmt::print("{} dies", chip.dies.size());
      return 0;
    })");
  succeed({"cmake", "-S", "user", "-B", "user/build", "-DURL=file://" + source_file("")});
  succeed({"cmake", "--build", "user/build"});
  EXPECT_CONTAINS(succeed({"user/build/user"}), "2 dies");
}

TEST(Examples, AreListedAndCopiedWhole) {
  const Scratch scratch;
  EXPECT_CONTAINS(scratch.atlasim({"examples"}).out, "preload-on.yaml");
  ASSERT_EQ(scratch.atlasim({"examples", "mine"}).status, 0);
  const Outcome difference = scratch.execute({"diff", "--recursive", source_file("stimuli"), "mine"});
  EXPECT_EQ(difference.status, 0) << difference.out;
}

TEST(Examples, EachSaysWhatItIsAndEachWorkloadRunsAsShipped) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file("stimuli"))) {
    if (entry.path().extension() != ".yaml") continue;
    const std::string text = read_text(entry.path());
    EXPECT_TRUE(text.starts_with("# ")) << entry.path();
    if (full_suite() && text.find("\nkernel: ") != std::string::npos) Scratch().run(entry.path());
  }
}

TEST(Examples, NeverOverwriteAnEdit) {
  const Scratch scratch;
  ASSERT_EQ(scratch.atlasim({"examples", "mine"}).status, 0);
  EXPECT_EQ(scratch.atlasim({"examples", "mine"}).status, 0);
  const std::string edited = scratch.write("mine/preload-on.yaml", "mine");
  const Outcome again = scratch.atlasim({"examples", "mine"});
  EXPECT_EQ(again.status, 2);
  EXPECT_CONTAINS(again.err, "preload-on.yaml exists and differs");
  EXPECT_EQ(read_text(edited), "mine");
}

}  // namespace
}  // namespace atlasim::test
