// The figures of a result, under dotted names, and how they are written.
#pragma once

#include "testbenches/run/result_file.h"

namespace atlasim {

using Figures = std::vector<std::pair<std::string, Json>>;

/// In the order of the file, without the loads of single banks and channels.
Figures figures_of(const Json& result);

/// The number under a dotted name, or 0 if the platform has no such figure.
double figure(const Json& result, const std::string& name);

/// Whether the name is that of a figure from 0 to 1.
bool is_share(const std::string& name);

/// Text that loses nothing; empty for null.
std::string exact_text(const Json& value);
/// Text for people, in the unit that the name implies.
std::string short_text(const std::string& name, const Json& value);
std::string short_bytes(double bytes);

}  // namespace atlasim
