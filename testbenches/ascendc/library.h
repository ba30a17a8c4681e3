// A compiled kernel, loaded into this process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace atlasim::ascendc {

class Library {
 public:
  /// Compiles `cpp` unless the cache has it, with the same options and included files. Throws `InputError`.
  Library(const std::string& cpp, const std::vector<std::string>& options);

  /// What the library exports under a name, or null.
  template <class T>
  [[nodiscard]] T* find(const char* name) const {
    return reinterpret_cast<T*>(symbol(name));
  }
  /// This library's version of a function that another exports, or null.
  [[nodiscard]] void* counterpart(void* function) const;
  /// Whether it calls anything by which it could read a file. In doubt, it does.
  [[nodiscard]] bool may_read_files() const;

 private:
  [[nodiscard]] void* symbol(const char* name) const;

  std::filesystem::path file_;
  void* handle_;  ///< Never closed: faults and waves point at the names of files in it.
};

/// The qualified name of a function that a library exports, without any template arguments; else "".
std::string exported_name(void* function);

}  // namespace atlasim::ascendc
