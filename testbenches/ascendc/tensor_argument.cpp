#include "testbenches/ascendc/tensor_argument.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>

#include "testbenches/ascendc/cpp_text.h"
#include "testbenches/ascendc/tensor_file.h"

namespace atlasim::ascendc {
namespace {

constexpr Bytes kMaxTensorBytes = 1024 * kGiB;
/// Up to this size a tensor always gets its contents, as it may be a table that the kernel reads through a pointer.
constexpr Bytes kAlwaysFilledBytes = 4 * kMiB;
constexpr Count kFillBatch = 4096;

}  // namespace

TensorArgument::TensorArgument(Schema& schema, const std::string& key, Tensor* tensor)
    : Argument(key), tensor_(tensor) {
  schema.text(key_ + ".tensor", name_, "the tensor's name").required();
  schema.choice(key_ + ".dtype", type_, kTypeNames, "the type of its elements; a .npy file gives its own");
  schema.counts(key_ + ".shape", shape_, {1, 8}, {1, kMaxCount}, "its sizes; a file gives its own");
  schema.text(key_ + ".file", file_, "what it starts with: a .npy file, or any other as raw bytes");
  schema.text(key_ + ".fill", fill_, "or a number for every element, or `random`");
  schema.texts(key_ + ".values", values_, "or each element");
  schema.text(key_ + ".save", save_, "a .npy or .bin file in the output folder for what it ends with");
  schema.text(key_ + ".expect", expect_, "a file with what it must end with");
  schema.real(key_ + ".tolerance", tolerance_, Dimension::number, {0, 1},
              "for `expect`, relative; the default goes by the type");
}

void TensorArgument::resolve(const Schema& schema, const std::filesystem::path& folder) {
  if (!is_identifier(name_)) schema.refuse(key_ + ".tensor", "must be made of letters, digits and _");
  if (std::ranges::count(std::array{file_.empty(), fill_.empty(), values_.empty()}, false) > 1) {
    schema.refuse(key_, "takes only one of file, fill and values");
  }
  resolve_file(schema, folder, ".file", file_);
  resolve_file(schema, folder, ".expect", expect_);
  resolve_size(schema);
  resolve_numbers(schema);
  const bool has_extension = boost::iends_with(save_, ".npy") || boost::iends_with(save_, ".bin");
  if (!save_.empty() && (!has_extension || save_.find_first_of("/\n") != std::string::npos)) {
    schema.refuse(key_ + ".save",
                  "must be a name that ends in .npy or .bin, with no folder: it goes in the output folder");
  }
  if (!schema.is_given(key_ + ".tolerance")) tolerance_ = facts(type_).tolerance;
}

void TensorArgument::check_against(const Schema& schema, const TensorArgument& earlier) const {
  if (save_.empty() || save_ != earlier.save_ || tensor_ == earlier.tensor_) return;
  schema.refuse(key_ + ".save", "{} is saved there too, and would be lost", earlier.name_);
}

void TensorArgument::resolve_file(const Schema& schema, const std::filesystem::path& folder, const char* key,
                                  std::string& path) {
  if (path.empty()) return;
  path = std::filesystem::absolute(folder / path).lexically_normal().string();
  TensorFile file;
  try {
    file = TensorFile::inspect(path);
  } catch (const InputError& error) {
    schema.refuse(key_ + key, "{}", error.what());
  }
  const bool has_type = schema.is_given(key_ + ".dtype") || bytes_ > 0;
  // Files of bf16 are commonly saved as 16-bit integers.
  const bool is_bf16_as_bits = type_ == Type::bf16 && (file.type == Type::uint16 || file.type == Type::int16);
  if (file.type && has_type && file.type != type_ && !is_bf16_as_bits) {
    schema.refuse(key_ + key, "{} holds {}, not {}", path, type_name(*file.type), type_name(type_));
  }
  if (!has_type && !file.type) schema.refuse(key_ + ".dtype", "missing; a raw file does not say its type");
  if (!has_type) type_ = file.type.value_or(type_);
  if (shape_.empty()) shape_ = file.type ? file.shape : std::vector{file.bytes / facts(type_).bytes};
  long double bytes = facts(type_).bytes;
  for (const Count size : shape_) bytes *= size;
  if (bytes != file.bytes || file.bytes == 0) {
    schema.refuse(key_ + key, "{} holds {} B of elements, and the tensor {:.0f} B", path, file.bytes, bytes);
  }
  bytes_ = file.bytes;
}

void TensorArgument::resolve_size(const Schema& schema) {
  if (shape_.empty() && !values_.empty()) shape_ = {values_.size()};
  if (bytes_ == 0 && !schema.is_given(key_ + ".dtype")) {
    schema.refuse(key_, "needs a dtype: {}", fmt::join(kTypeNames, ", "));
  }
  if (shape_.empty()) schema.refuse(key_, "needs a shape");
  bytes_ = facts(type_).bytes;
  for (const Count size : shape_) {
    if (size > kMaxTensorBytes / bytes_) {
      schema.refuse(key_ + ".shape", "is larger than {} GiB", kMaxTensorBytes / kGiB);
    }
    bytes_ *= size;
  }
}

void TensorArgument::resolve_numbers(const Schema& schema) {
  if (!values_.empty() && values_.size() * facts(type_).bytes != bytes_) {
    schema.refuse(key_ + ".values", "has {} numbers, and the tensor {} elements", values_.size(),
                  bytes_ / facts(type_).bytes);
  }
  for (const std::string& text : fill_.empty() || boost::iequals(fill_, "random") ? values_ : std::vector{fill_}) {
    const auto number = number_in(text);
    const bool is_signed = type_ < Type::uint8 || type_ == Type::int64;
    // Values pass through doubles.
    if (!number ||
        (type_ >= Type::int8 && !(fits(*number, facts(type_).bytes, is_signed) && std::abs(*number) <= 0x1p53L))) {
      schema.refuse(key_ + (fill_.empty() ? ".values" : ".fill"), "'{}' is not a value of {}", text, type_name(type_));
    }
    numbers_.push_back(static_cast<double>(number.value_or(0)));
  }
}

std::string TensorArgument::preamble(const TilingUse& /*use*/) const {
  return fmt::format(
      "#ifndef DTYPE_{0}\n#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_ND\n#endif\n",
      boost::to_upper_copy(name_), facts(type_).in_cpp, facts(type_).in_graph);
}

device::Argument TensorArgument::bind(const Schema& schema, const device::Signature& parameter, GlobalMemory& memory) {
  refuse_struct(schema, parameter);
  if (parameter.kind != device::Signature::Kind::pointer) {
    schema.refuse(key_, "is a tensor, but the parameter is a number");
  }
  // A name that comes again is the same memory, for a kernel that works in place.
  const auto earlier = std::ranges::find(memory.allocations(), tensor_, &Allocation::tensor);
  allocation_ = earlier != memory.allocations().end() ? &*earlier : &memory.allocate(name_, bytes_);
  if (allocation_->bytes != bytes_) schema.refuse(key_, "{} is given earlier with another size", name_);
  allocation_->list_as(*tensor_, type_);
  return {.pointer = allocation_->start()};
}

void TensorArgument::fill(bool has_data) const {
  if (file_.empty() && fill_.empty() && values_.empty()) return;
  allocation_->has_contents = true;
  if (!has_data && bytes_ > kAlwaysFilledBytes) return allocation_->seal();
  if (!file_.empty()) return TensorFile::read(file_, {allocation_->start(), bytes_});
  if (!values_.empty()) return set_values(type_, numbers_, allocation_->start());
  const Count elements = bytes_ / facts(type_).bytes;
  std::uint64_t seed = 0;
  for (const char letter : name_) seed = random_at(seed, static_cast<unsigned char>(letter));
  std::vector<double> batch(kFillBatch, numbers_.empty() ? 0 : numbers_[0]);
  for (Count done = 0; done < elements; done += kFillBatch) {
    // Eighths from -2 to 2, which every real type holds exactly and whose long sums fp32 does; or integers below 8.
    for (Count i = 0; numbers_.empty() && i < kFillBatch; ++i) {
      const std::uint64_t bits = random_at(seed, done + i);
      batch[i] = type_ < Type::int8 ? static_cast<double>(bits % 32) / 8 - 2
                                    : static_cast<double>(bits % (type_ == Type::boolean ? 2 : 8));
    }
    set_values(type_, std::span(batch).first(std::min(kFillBatch, elements - done)),
               allocation_->start() + done * facts(type_).bytes);
  }
}

Bytes TensorArgument::check() const {
  if (expect_.empty()) return 0;
  std::vector<char> wanted(bytes_);
  TensorFile::read(expect_, wanted);
  for (Bytes at = 0; at < bytes_; at += facts(type_).bytes) {
    if (is_close(type_, allocation_->start() + at, &wanted[at], tolerance_)) continue;
    throw WorkloadFault("wrong data: element {} of {} is {}, and {} has {}", at / facts(type_).bytes, name_,
                        value_at(type_, allocation_->start() + at), expect_, value_at(type_, &wanted[at]));
  }
  return bytes_;
}

void TensorArgument::save(const std::filesystem::path& folder) const {
  if (!save_.empty() && !folder.empty()) {
    TensorFile::write(folder / save_, type_, shape_, {allocation_->start(), bytes_});
  }
}

}  // namespace atlasim::ascendc
