#include "waves/signal_name.h"

#include <fnmatch.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>

namespace atlasim {
namespace {

/// Where the number starts in a part such as "bank3", or its end if it has none. "mte2" and "l2" are whole names.
std::size_t number_position(const std::string& part) {
  const std::size_t position = part.find_last_not_of("0123456789") + 1;
  const std::string stem = part.substr(0, position);
  const bool is_whole = stem == "l" || stem.ends_with("mte");
  return is_whole ? part.size() : position;
}

}  // namespace

std::vector<std::string> name_parts(const std::string& name) {
  std::vector<std::string> parts;
  boost::split(parts, name, [](char letter) { return letter == '.'; });
  return parts;
}

std::string top_scope(const std::string& name) { return name.substr(0, name.find('.')); }

bool is_first_of_its_kind(const std::string& name) {
  const std::string scope = top_scope(name);
  const std::string number = scope.substr(number_position(scope));
  return number.empty() || number == "0";
}

std::string family_of(const std::string& name) {
  std::vector<std::string> parts = name_parts(name);
  for (std::string& part : parts) {
    if (const std::size_t position = number_position(part); position < part.size()) {
      part = part.substr(0, position) + '*';
    }
  }
  return boost::join(parts, ".");
}

bool pattern_selects(const std::string& pattern, const std::string& name) {
  const auto matches = [&](const std::string& glob) { return fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0; };
  return matches(pattern) || matches(pattern + ".*");
}

}  // namespace atlasim
