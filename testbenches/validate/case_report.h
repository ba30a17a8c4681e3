// Model against silicon, as a table and as a plot.
#pragma once

#include "testbenches/validate/cases.h"

namespace atlasim {

/// Silicon, model and error for every figure, then the mean and worst errors. It is valid Markdown.
std::string case_table(const std::vector<Case>& cases);
/// An SVG scatter plot of the headline times, on logarithmic axes.
std::string case_plot(const std::vector<Case>& cases);

}  // namespace atlasim
