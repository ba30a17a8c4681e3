// An Ascend C source file: what its text says about its kernels, and the C++ that stands for it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim::ascendc {

/// The cores that one block takes.
enum class Cores : std::uint8_t { vector, cube, mix, mix_1_1 };

/// A `__global__` function.
struct Entry {
  std::string name;
  std::optional<Cores> cores;
  std::vector<std::string> parameters;
};

/// Reads tokens only, and expands no macro; the compiler does the rest.
class Source {
 public:
  /// Throws `InputError`.
  explicit Source(std::filesystem::path path);
  Source(const Source&) = delete;  // The tokens point into the text.
  Source& operator=(const Source&) = delete;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The entry that an expression such as `ops::add<half>` names, if this file defines it.
  [[nodiscard]] const Entry* find(const std::string& expression) const;
  [[nodiscard]] bool has_main() const { return has_main_; }
  /// An argument of the first use of a macro, or nothing.
  [[nodiscard]] std::string argument_of(std::string_view macro, int number = 0) const;
  /// The text with its launches made C++. Lines keep their numbers. Without host code, the functions
  /// that call the host's libraries are emptied, so they need not compile.
  [[nodiscard]] std::string as_cpp(bool with_host_code) const;

 private:
  [[nodiscard]] std::size_t closing(std::size_t open) const;
  [[nodiscard]] bool has(Span tokens, std::string_view token) const;
  [[nodiscard]] std::size_t offset(std::size_t token) const;
  [[nodiscard]] std::optional<Cores> cores_of(Span head, Span body) const;
  void tokenise();
  void find_functions();
  void add_function(Span head, Span body);

  std::filesystem::path path_;
  std::string text_;
  std::vector<std::string_view> tokens_;
  std::vector<Entry> entries_;
  std::vector<Span> host_bodies_;
  std::vector<std::size_t> c_linkages_;  ///< The `extern` of each entry that has one.
  bool has_main_ = false;
};

}  // namespace atlasim::ascendc
