// The `atlasim` program: finds the command, parses its options and turns failures into exit statuses.
#include <cerrno>
#include <cstring>
#include <iostream>

#include "models/common/errors.h"
#include "testbenches/cli/command.h"

namespace atlasim {
namespace {

enum ExitStatus : int { kDone = 0, kFailed = 1, kBadInput = 2, kWorkloadFailed = 3 };

std::string overview() {
  std::string text =
      "atlasim: a model of the memory subsystem of Atlas A2 and A3\n\nUsage: atlasim COMMAND [OPTION]...\n\n";
  for (const std::string_view name : Commands::names()) {
    const Command::Usage usage = Commands::make(std::string(name))->usage();
    text += fmt::format("  {:<28}{}\n", fmt::format("{} {}", name, usage.operands), usage.summary);
  }
  return text +
         "\n'atlasim COMMAND --help' lists a command's options; 'atlasim --version' prints the version.\n"
         "Exit status: 0 done, 1 the host failed (a full disk, say), 2 bad input, 3 the workload failed.\n";
}

int run_command(const std::string& name, const std::vector<std::string>& arguments) {
  const std::vector<std::string_view> names = Commands::names();
  if (std::ranges::count(names, name) == 0) throw InputError("'{}' is not a command; see 'atlasim --help'", name);
  const auto command = Commands::make(name);
  const Command::Usage usage = command->usage();
  po::options_description options("Options", 110);
  command->add_options(options);
  options.add_options()("help,h", "Show this help");

  const auto parsed = po::command_line_parser(arguments)
                          .options(options)
                          .style(po::command_line_style::default_style ^ po::command_line_style::allow_guessing)
                          .run();
  po::variables_map values;
  po::store(parsed, values);
  const std::string synopsis = fmt::format("atlasim {} {} [OPTION]...", name, usage.operands);
  if (values.count("help") != 0) {
    std::cout << "Usage: " << synopsis << "\n" << usage.summary << "\n\n" << options;
    return kDone;
  }
  po::notify(values);
  const std::vector<std::string> operands = po::collect_unrecognized(parsed.options, po::include_positional);
  if (operands.size() < usage.least_operands || operands.size() > usage.most_operands)
    throw InputError("usage: {}", synopsis);
  return command->run(operands);
}

int dispatch(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    std::cerr << overview();
    return kBadInput;
  }
  const std::string& first = arguments[0];
  if (first == "--version") {
    std::cout << "atlasim " ATLASIM_VERSION "\n";
    return kDone;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    if (arguments.size() > 1) return run_command(arguments[1], {"--help"});
    std::cout << overview();
    return kDone;
  }
  return run_command(first, {arguments.begin() + 1, arguments.end()});
}

int complain(const std::string& message, ExitStatus status) {
  std::cerr << "atlasim: " << message << "\n";
  return status;
}

}  // namespace
}  // namespace atlasim

// SystemC's library refers to it, though its own `main`, with its banner, is not used.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }

int main(int argc, char** argv) {
  using namespace atlasim;  // NOLINT(google-build-using-namespace)
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  try {
    return dispatch({argv + 1, argv + argc});
  } catch (const po::error& error) {
    return complain(error.what(), kBadInput);
  } catch (const InputError& error) {
    return complain(error.what(), kBadInput);
  } catch (const WorkloadFault& error) {
    return complain(error.what(), kWorkloadFailed);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", kFailed);
  } catch (const std::ios::failure&) {
    return complain(fmt::format("cannot write the output: {}", std::strerror(errno)), kFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), kFailed);
  }
}
