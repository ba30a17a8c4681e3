#include "testbenches/tests/support.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <systemc>

#include "testbenches/common/child_program.h"
#include "testbenches/run/result_file.h"

namespace atlasim::test {

bool full_suite() { return std::getenv("ATLASIM_FULL") != nullptr; }

std::string program() { return ATLASIM_PROGRAM; }

std::string source_file(const std::string& relative) { return std::string(ATLASIM_SOURCE_DIR) + "/" + relative; }

std::filesystem::path build_folder() { return std::filesystem::path(ATLASIM_PROGRAM).parent_path(); }

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((path() / name).parent_path());
  std::ofstream(path() / name, std::ios::binary) << text;
  return path() / name;
}

Outcome Scratch::execute(const Arguments& command) const {
  const Scratch streams;
  Arguments words{"env", "--chdir", path(), "XDG_CACHE_HOME=" + (path() / "cache").string()};
  words.insert(words.end(), command.begin(), command.end());
  const int status = run_program(words, streams / "out", streams / "err");
  return {status, read_text(streams / "out"), read_text(streams / "err")};
}

Outcome Scratch::atlasim(const Arguments& arguments) const {
  Arguments command{program()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return execute(command);
}

Outcome Scratch::run_expecting(int status, const std::string& workload, const Arguments& options) const {
  const bool is_file = workload.ends_with(".yaml") && workload.find(": ") == std::string::npos;
  Arguments arguments{"run", is_file ? workload : write("workload.yaml", workload), "--out", "run"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Outcome outcome = atlasim(arguments);
  if (outcome.status != status) {
    throw std::runtime_error(
        fmt::format("exit status {}, not {}: {}\n{}", outcome.status, status, outcome.err, workload));
  }
  return outcome;
}

Json Scratch::run(const std::string& workload, const Arguments& options) const {
  std::ignore = run_expecting(0, workload, options);
  return Json::parse(read_text(path() / "run/result.json"));
}

std::string Scratch::refusal(const std::string& workload, const Arguments& options, int status) const {
  return run_expecting(status, workload, options).err;
}

double at(const Json& result, const std::string& key) {
  if (const auto figure = figure_at(result, key)) return *figure;
  throw std::out_of_range("the result has no figure " + key);
}

std::string in_child(const std::function<std::string()>& body) {
  const Scratch scratch;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    try {
      scratch.write("text", body());
    } catch (const std::exception& error) {
      scratch.write("text", std::string("exception: ") + error.what());
    }
    std::fflush(nullptr);
    _exit(::testing::Test::HasFailure() ? 1 : 0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0) << "the child process failed";
  return read_text(scratch / "text");
}

}  // namespace atlasim::test

int sc_main(int argc, char** argv) {
  // A SystemC warning is a fault of ours.
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW);
  ::testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
