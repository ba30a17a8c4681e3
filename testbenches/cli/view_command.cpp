// `atlasim view`: a run's waves in GTKWave.
#include <unistd.h>

#include <cstring>

#include "models/common/errors.h"
#include "testbenches/cli/command.h"
#include "waves/gtkwave_layout.h"

namespace atlasim {
namespace {

class ViewCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override { return {"DIR", "Open the waves of a run in GTKWave", 1, 1}; }

  int run(const std::vector<std::string>& operands) override {
    const std::filesystem::path layout = std::filesystem::absolute(operands[0]) / kLayoutFile;
    if (!std::filesystem::is_regular_file(layout)) {
      throw InputError("{} holds no {}: give the folder of a run that was made with --waves", operands[0], kLayoutFile);
    }
    execlp("gtkwave", "gtkwave", "--rcvar", "splash_disable on", layout.c_str(), nullptr);
    throw std::runtime_error(
        fmt::format("cannot start gtkwave (Debian's package of that name): {}", std::strerror(errno)));
  }
};

const Commands::Registration<ViewCommand> kViewCommand("view");

}  // namespace
}  // namespace atlasim
