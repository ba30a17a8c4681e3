#include "testbenches/common/child_program.h"

#include <algorithm>  // Boost.Process 1.74 uses it without including it.
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>

#include "models/common/errors.h"

namespace atlasim {
namespace {

namespace bp = boost::process;

template <class... Redirections>
int run_redirected(const std::vector<std::string>& words, Redirections&&... redirections) {
  const auto program = bp::search_path(words[0]);
  if (program.empty()) throw InputError("cannot start {}: it is not on the PATH", words[0]);
  bp::child child(program, std::vector(words.begin() + 1, words.end()), std::forward<Redirections>(redirections)...);
  child.wait();
  return child.exit_code() + (WIFSIGNALED(child.native_exit_code()) ? 128 : 0);
}

}  // namespace

int run_program(const std::vector<std::string>& words) { return run_redirected(words); }

int run_program(const std::vector<std::string>& words, const std::filesystem::path& out,
                const std::filesystem::path& err) {
  return run_redirected(words, bp::std_out > out.string(), bp::std_err > err.string());
}

}  // namespace atlasim
