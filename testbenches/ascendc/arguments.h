// The `arguments` of a workload: tensors, tilings and plain values.
#pragma once

#include "testbenches/ascendc/global_memory.h"

namespace atlasim::ascendc {

class Argument {
 public:
  enum class Kind : std::uint8_t { value, tensor, tiling };

  /// Declares the keys under `key`, going by those that the user wrote.
  Argument(Schema& schema, const KernelSetting& setting, std::string key);
  /// An item of a list that holds nothing but values.
  Argument(std::string key, std::string value) : key_(std::move(key)), value_(std::move(value)) {}
  Argument(const Argument&) = delete;  // The schema points into it.
  Argument& operator=(const Argument&) = delete;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] bool is_output() const { return !save_.empty() || !expect_.empty(); }

  void resolve(const Schema& schema, const std::filesystem::path& folder);

  /// C++ for before the source: macros for a tensor's type, or a tiling's struct.
  /// `registered` is the struct that the source itself names, if any.
  [[nodiscard]] std::string preamble(const std::string& registered, bool gets_tiling_data) const;
  /// C++ for after it: what `bind` takes for this argument.
  [[nodiscard]] std::string binding(const std::string& registered, bool gets_tiling_data, Count cores) const;
  /// Checks the argument against its parameter, and converts a plain value.
  device::Argument convert(const Schema& schema, const device::Signature& parameter);

  /// Puts in what the tensor starts with. Without data, a large one is sealed instead.
  void fill(Allocation& allocation, bool has_data) const;
  /// Returns the bytes found equal to `expect`. Throws `WorkloadFault`.
  Bytes check(const Allocation& allocation) const;
  void save(const Allocation& allocation, const std::filesystem::path& folder) const;

 private:
  void declare_tensor(Schema& schema);
  void declare_tiling(Schema& schema, const Settings& settings);
  void resolve_tensor(const Schema& schema, const std::filesystem::path& folder);
  void resolve_file(const Schema& schema, const std::filesystem::path& folder, const char* key, std::string& path);
  [[nodiscard]] std::string members(const std::string& prefix) const;
  [[nodiscard]] std::string struct_name(const std::string& registered, bool gets_tiling_data) const;

  std::string key_;
  Kind kind_ = Kind::value;
  std::string value_;
  std::string name_;
  Bytes bytes_ = 0;

  Type type_ = Type::uint8;
  std::vector<Count> shape_;
  std::string file_;
  std::string fill_;
  std::vector<std::string> values_;
  std::vector<double> numbers_;  ///< Of `values_`, or the one of `fill_`.
  std::string save_;
  std::string expect_;
  double tolerance_ = 0;

  std::string own_type_;
  std::string declared_type_;
  Settings fields_;
};

bool is_identifier(std::string_view word);
/// A `#line` that makes the compiler blame a place in the workload.
std::string blame(const std::string& origin);

}  // namespace atlasim::ascendc
