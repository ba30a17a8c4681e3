// One recorded signal or gauge, and how its values read.
#pragma once

#include <optional>

#include "models/common/probes.h"

namespace atlasim {

struct Wave {
  std::string name;
  std::optional<Probes::Kind> kind;  ///< None for a gauge.
  std::vector<std::string> labels;   ///< The names of its values, if they have any: one word each.
  bool was_picked = false;           ///< By the user, who then wants to see it at once.

  /// Its bits in the dump, and 0 for a real number.
  [[nodiscard]] unsigned width() const {
    if (!kind) return 0;
    switch (*kind) {
      case Probes::Kind::state:
      case Probes::Kind::flags: return 8;
      case Probes::Kind::address: return 64;
      default: return 32;
    }
  }
};

}  // namespace atlasim
