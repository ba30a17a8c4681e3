// Files of elements: NumPy's, or raw bytes.
#pragma once

#include <filesystem>
#include <vector>

#include "testbenches/ascendc/elements.h"

namespace atlasim::ascendc {

/// A tensor's type and shape, and where its elements start in a `.npy` file or in any other, which is raw.
struct TensorFile {
  std::optional<Type> type;
  std::vector<Count> shape;
  Bytes start = 0;
  Bytes bytes = 0;

  /// Both throw `InputError`.
  static TensorFile inspect(const std::filesystem::path& path);
  static void read(const std::filesystem::path& path, std::span<char> elements);
  static void write(const std::filesystem::path& path, Type type, const std::vector<Count>& shape,
                    std::span<const char> elements);
};

}  // namespace atlasim::ascendc
