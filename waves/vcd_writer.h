// The Value Change Dump format.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// Writes values that come in order of time, in picoseconds. Throws on any failure to write.
class VcdWriter {
 public:
  /// The width of a variable whose values are the bits of a `double`.
  static constexpr unsigned kReal = 0;

  struct Variable {
    std::string name;  ///< Its dots become scopes.
    unsigned width = kReal;
  };

  /// Each of `comments` is one line of the header.
  VcdWriter(const std::filesystem::path& path, std::span<const Variable> variables,
            std::span<const std::string> comments);

  /// `variable` is a position in the constructor's list.
  void write(Count picoseconds, std::size_t variable, std::uint64_t value);
  /// Ends the file with a time stamp, so that the last values have a length.
  void close(Count picoseconds);
  [[nodiscard]] Bytes bytes() const { return flushed_ + text_.size(); }

 private:
  void declare(std::span<const Variable> variables);
  void advance_to(Count picoseconds);
  void flush();

  struct Code {
    std::string identifier;
    unsigned width;
  };

  std::ofstream file_;
  fmt::memory_buffer text_;
  Bytes flushed_ = 0;
  std::vector<Code> codes_;
  Count time_ = kNever;
};

}  // namespace atlasim
