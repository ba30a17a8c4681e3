// The `atlasim` program: finds the command, parses its options and turns failures into exit statuses.
#include <fmt/format.h>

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
         "To begin: 'atlasim examples stimuli', then 'atlasim run stimuli/preload-on.yaml'.\n"
         "Exit status: 0 done, 1 the host failed (a full disk, say), 2 bad input, 3 the workload failed.\n";
}

/// Refuses what would otherwise pass for the default, such as a shell variable that was never set.
void refuse_empty_words(const po::parsed_options& parsed) {
  for (const po::option& option : parsed.options) {
    if (std::ranges::count(option.value, "") == 0) continue;
    throw po::error(option.string_key.empty() ? "an operand is empty" : "--" + option.string_key + " is empty");
  }
}

void check_operands(const std::vector<std::string>& operands, const Command::Usage& usage) {
  if (operands.size() < usage.least_operands) throw po::error("expected " + usage.operands);
  if (operands.size() > usage.most_operands) {
    throw po::error(fmt::format("'{}' is one word too many; an option takes one value, in quotes if it has a space",
                                operands[usage.most_operands]));
  }
}

int run_command(const std::string& name, const std::vector<std::string>& arguments) {
  const std::vector<std::string_view> names = Commands::names();
  if (std::ranges::count(names, name) == 0) {
    throw InputError("'{}' is not one of the commands {}; see 'atlasim --help'", name, fmt::join(names, ", "));
  }
  const auto command = Commands::make(name);
  const Command::Usage usage = command->usage();
  po::options_description options("Options", 110);
  command->add_options(options);
  options.add_options()("help,h", "Show this help");

  std::vector<std::string> operands;
  try {
    const auto parsed = po::command_line_parser(arguments)
                            .options(options)
                            .style(po::command_line_style::default_style ^ po::command_line_style::allow_guessing)
                            .run();
    po::variables_map values;
    po::store(parsed, values);
    if (values.count("help") != 0) {
      std::cout << fmt::format("Usage: atlasim {} {} [OPTION]...\n{}\n\n", name, usage.operands, usage.summary);
      if (!usage.details.empty()) std::cout << usage.details << "\n\n";
      std::cout << options;
      return kDone;
    }
    refuse_empty_words(parsed);
    operands = po::collect_unrecognized(parsed.options, po::include_positional);
    check_operands(operands, usage);
    po::notify(values);
  } catch (const po::error& error) {
    throw InputError("{}; see 'atlasim {} --help'", error.what(), name);
  }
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
    const int status = dispatch({argv + 1, argv + argc});
    if (!std::cout.flush() || std::fflush(stdout) != 0) throw std::ios::failure("standard output");
    return status;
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
