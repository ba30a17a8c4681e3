#include "waves/signal_pattern.h"

#include <fnmatch.h>

namespace atlasim {

bool pattern_selects(const std::string& pattern, const std::string& name) {
  const auto matches = [&](const std::string& glob) { return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0; };
  return matches(pattern) || matches(pattern + ".*");
}

}  // namespace atlasim
