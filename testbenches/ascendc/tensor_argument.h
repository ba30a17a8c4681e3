// An argument that is a tensor: what it starts with, and what becomes of it.
#pragma once

#include "testbenches/ascendc/argument.h"

namespace atlasim::ascendc {

class TensorArgument final : public Argument {
 public:
  /// `tensor` is the kernel's tensor of this name, and null if the name is a bad one.
  TensorArgument(Schema& schema, const std::string& key, Tensor* tensor);

  [[nodiscard]] bool is_output() const { return !save_.empty() || !expect_.empty(); }

  void resolve(const Schema& schema, const std::filesystem::path& folder) override;
  /// Refuses to be saved in the file of an earlier tensor.
  void check_against(const Schema& schema, const TensorArgument& earlier) const;
  /// Macros for its type.
  [[nodiscard]] std::string preamble(const TilingUse& use) const override;
  device::Argument bind(const Schema& schema, const device::Signature& parameter, GlobalMemory& memory) override;

  /// Puts in what the tensor starts with. Without data, a large one is sealed instead.
  void fill(bool has_data) const;
  /// Returns the bytes found equal to `expect`. Throws `WorkloadFault`.
  [[nodiscard]] Bytes check() const;
  void save(const std::filesystem::path& folder) const;

 private:
  void resolve_file(const Schema& schema, const std::filesystem::path& folder, const char* key, std::string& path);
  void resolve_size(const Schema& schema);
  void resolve_numbers(const Schema& schema);

  std::string name_;
  Type type_ = Type::uint8;
  std::vector<Count> shape_;
  std::string file_;
  std::string fill_;
  std::vector<std::string> values_;
  std::string save_;
  std::string expect_;
  double tolerance_ = 0;

  Bytes bytes_ = 0;
  std::vector<double> numbers_;  ///< Of `values_`, or the one of `fill_`.
  Tensor* tensor_;
  Allocation* allocation_ = nullptr;
};

}  // namespace atlasim::ascendc
