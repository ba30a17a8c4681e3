// Choosing signals by name.
#pragma once

#include <string>

namespace atlasim {

/// Whether `pattern`, with the shell's wildcards and in any letter case, is `name` or a scope that holds it.
bool pattern_selects(const std::string& pattern, const std::string& name);

}  // namespace atlasim
