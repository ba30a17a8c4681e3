// The two ways in which a run can fail through no fault of the simulator.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace atlasim {

/// Bad input, found before the run (exit status 2).
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The workload itself failed: a deadlock, an unbalanced flag, a hazard or wrong data (exit status 3).
class WorkloadFault : public std::runtime_error {
 public:
  template <class... Args>
  explicit WorkloadFault(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace atlasim
