// The dotted names of signals.
#pragma once

#include <string>
#include <vector>

namespace atlasim {

std::vector<std::string> name_parts(const std::string& name);
/// "cube3" for "cube3.mte2.state".
std::string top_scope(const std::string& name);
/// False for the signals of cube1, cube2 and so on; true for those of cube0, or of l2.
bool is_first_of_its_kind(const std::string& name);
/// The pattern for a name and its like: "cube*.mte2.state" for "cube3.mte2.state".
std::string family_of(const std::string& name);

/// Whether `pattern`, with the shell's wildcards and in any letter case, is `name` or a scope that holds it.
bool pattern_selects(const std::string& pattern, const std::string& name);

}  // namespace atlasim
