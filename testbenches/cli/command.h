// A subcommand of `atlasim`.
#pragma once

#include <boost/program_options.hpp>

#include "models/common/registry.h"

namespace atlasim {

namespace po = boost::program_options;

/// Each command is one file with a static `Commands::Registration`. `main` parses the options, prints
/// the help, and turns `InputError` and `WorkloadFault` into exit statuses 2 and 3.
class Command {
 public:
  virtual ~Command() = default;

  struct Usage {
    std::string operands;  ///< As in "WORKLOAD.yaml".
    std::string summary;
    std::size_t least_operands = 0;
    std::size_t most_operands = 0;
    std::string details{};  ///< For the command's own help: what its input looks like, and the manual's page.
  };

  [[nodiscard]] virtual Usage usage() const = 0;
  /// Binds the options to the command's own fields.
  virtual void add_options(po::options_description& /*options*/) {}
  /// Returns the exit status.
  virtual int run(const std::vector<std::string>& operands) = 0;
};

using Commands = Registry<Command>;

}  // namespace atlasim
