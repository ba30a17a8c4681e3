// The figures of a result, under dotted names, and how they are written.
#pragma once

#include "testbenches/run/simulation.h"

namespace atlasim {

using Figures = std::vector<std::pair<std::string, Json>>;

/// The result.json in a run's folder. Throws `InputError`.
Json read_result(const std::filesystem::path& folder);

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
