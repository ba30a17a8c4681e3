// Options that take a count.
#pragma once

#include "models/common/schema.h"

namespace atlasim {

/// Checked as a parameter is: Boost would take -1 for a very large count.
inline Count whole_option(const std::string& name, const std::string& text, Range<Count> range) {
  Count value = 0;
  Schema schema;
  schema.count(name, value, range, "");
  schema.apply({{name, Setting{{text}, false, "command line"}}}, "");
  return value;
}

}  // namespace atlasim
