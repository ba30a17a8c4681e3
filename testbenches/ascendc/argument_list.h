// A workload's `arguments`, in the order of the entry's parameters.
#pragma once

#include "testbenches/ascendc/tensor_argument.h"

namespace atlasim::ascendc {

inline constexpr Count kMaxArguments = kTensorIds - 1;

struct ArgumentList {
  /// Declares their keys, going by those that the user wrote, and adds their tensors to the kernel.
  void declare(Schema& schema, const Settings& settings, Kernel& kernel);
  void resolve(const Schema& schema, const std::filesystem::path& folder);

  std::vector<std::unique_ptr<Argument>> all;
  std::vector<const TensorArgument*> tensors;

 private:
  void add(Schema& schema, const std::string& key, Settings own, Kernel& kernel);

  std::vector<std::string> plain_values_;
};

}  // namespace atlasim::ascendc
