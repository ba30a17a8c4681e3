#include "testbenches/ascendc/arguments.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>
#include <set>

#include "platforms/yaml.h"
#include "testbenches/ascendc/source.h"

namespace atlasim::ascendc {
namespace {

constexpr Bytes kMaxTensorBytes = 1024 * kGiB;
/// Up to this size a tensor always gets its contents, as it may be a table that the kernel reads through a pointer.
constexpr Bytes kAlwaysFilledBytes = 4 * kMiB;
constexpr Count kFillBatch = 4096;

/// Exact for every 64-bit integer.
std::optional<long double> number_in(const std::string& text) {
  if (boost::iequals(text, "true")) return 1;
  if (boost::iequals(text, "false")) return 0;
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

bool fits(long double number, Bytes bytes, bool is_signed) {
  const long double top = std::ldexp(1.0L, static_cast<int>(8 * bytes) - (is_signed ? 1 : 0));
  return number == std::floor(number) && number < top && number >= (is_signed ? -top : 0);
}

/// The type of a field whose struct is ours to declare: that of a cast, or the usual one for such a number.
std::string field_type(const std::vector<std::string>& items) {
  bool is_real = false;
  bool is_signed = false;
  bool is_wide = false;
  for (const std::string& item : items) {
    const auto number = number_in(item);
    if (!number || item == "true" || item == "false") return fmt::format("decltype({})", item);
    is_real |= !boost::istarts_with(item, "0x") && item.find_first_of(".eE") != std::string::npos;
    is_signed |= *number < 0;
    is_wide |= !fits(*number, 4, *number < 0);
  }
  return is_real ? "float" : fmt::format("{}int{}_t", is_signed ? "" : "u", is_wide ? 64 : 32);
}

}  // namespace

bool is_identifier(std::string_view word) {
  return !word.empty() && boost::all(word, boost::is_alnum() || boost::is_any_of("_")) && !boost::is_digit()(word[0]);
}

std::string blame(const std::string& origin) {
  const std::size_t colon = origin.rfind(':');
  if (colon == std::string::npos) return fmt::format("\n#line 1 {}\n", literal(origin));
  return fmt::format("\n#line {} {}\n", origin.substr(colon + 1), literal(origin.substr(0, colon)));
}

Argument::Argument(Schema& schema, const KernelSetting& setting, std::string key) : key_(std::move(key)) {
  Settings all = setting.settings;
  Settings own = extract(all, key_);
  fields_ = extract(own, "tiling");
  if (!fields_.empty() || own.contains("tiling")) {
    declare_tiling(schema, setting.settings);
  } else if (own.empty()) {
    schema.text(key_, value_, "a number, true, false or nullptr, converted to the parameter's type").required();
  } else {
    declare_tensor(schema);
    if (own.contains("tensor") && !own["tensor"].items.empty()) name_ = own["tensor"].items[0];
  }
}

void Argument::declare_tensor(Schema& schema) {
  kind_ = Kind::tensor;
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

void Argument::declare_tiling(Schema& schema, const Settings& settings) {
  kind_ = Kind::tiling;
  name_ = "tiling";
  if (const auto whole = settings.find(key_ + ".tiling"); whole != settings.end()) {
    throw InputError("{}: {}: takes the struct's fields, as in {{totalLength: 16384}}", whole->second.origin,
                     whole->first);
  }
  schema.text(key_ + ".type", own_type_, "the tiling's struct, which the source defines");
  schema.text(key_ + ".declare", declared_type_, "or a name under which a struct of these fields is declared for it");
  for (auto& entry : fields_) {
    Setting& field = entry.second;
    Parameter& parameter = schema.texts(key_ + ".tiling." + entry.first, field.items, "a field of the tiling");
    parameter.print = [&field] { return field; };
  }
}

void Argument::resolve(const Schema& schema, const std::filesystem::path& folder) {
  if (kind_ == Kind::tensor) resolve_tensor(schema, folder);
  for (const auto& [name, field] : fields_) {
    std::vector<std::string> parts;
    boost::split(parts, name, boost::is_any_of("."));
    if (!std::ranges::all_of(parts, is_identifier))
      schema.refuse(key_ + ".tiling." + name, "is not the name of a field");
    if (field.items.empty()) schema.refuse(key_ + ".tiling." + name, "is an empty list");
  }
  if (!own_type_.empty() && !declared_type_.empty()) schema.refuse(key_ + ".declare", "cannot go with `type`");
  if (!declared_type_.empty() && !is_identifier(declared_type_))
    schema.refuse(key_ + ".declare", "must be a plain name");
}

void Argument::resolve_file(const Schema& schema, const std::filesystem::path& folder, const char* key,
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
    schema.refuse(key_ + key, "{} holds {}, not {}", path, kTypeNames[static_cast<std::size_t>(*file.type)],
                  kTypeNames[static_cast<std::size_t>(type_)]);
  }
  if (!has_type && !file.type) schema.refuse(key_ + ".dtype", "missing; a raw file does not say its type");
  if (!has_type) type_ = file.type.value_or(type_);
  if (shape_.empty()) shape_ = file.type ? file.shape : std::vector{file.bytes / facts(type_).bytes};
  long double bytes = facts(type_).bytes;
  for (const Count size : shape_) bytes *= size;
  if (bytes != file.bytes || file.bytes == 0)
    schema.refuse(key_ + key, "{} holds {} B of elements, and the tensor {:.0f} B", path, file.bytes, bytes);
  bytes_ = file.bytes;
}

void Argument::resolve_tensor(const Schema& schema, const std::filesystem::path& folder) {
  if (!is_identifier(name_)) schema.refuse(key_ + ".tensor", "must be made of letters, digits and _");
  if (std::ranges::count(std::array{file_.empty(), fill_.empty(), values_.empty()}, false) > 1) {
    schema.refuse(key_, "takes only one of file, fill and values");
  }
  resolve_file(schema, folder, ".file", file_);
  resolve_file(schema, folder, ".expect", expect_);
  if (shape_.empty() && !values_.empty()) shape_ = {values_.size()};
  if (bytes_ == 0 && !schema.is_given(key_ + ".dtype"))
    schema.refuse(key_, "needs a dtype: {}", fmt::join(kTypeNames, ", "));
  if (shape_.empty()) schema.refuse(key_, "needs a shape");
  bytes_ = facts(type_).bytes;
  for (const Count size : shape_) {
    if (size > kMaxTensorBytes / bytes_)
      schema.refuse(key_ + ".shape", "is larger than {} GiB", kMaxTensorBytes / kGiB);
    bytes_ *= size;
  }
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
      schema.refuse(key_ + (fill_.empty() ? ".values" : ".fill"), "'{}' is not a value of {}", text,
                    kTypeNames[static_cast<std::size_t>(type_)]);
    }
    numbers_.push_back(static_cast<double>(number.value_or(0)));
  }
  const std::filesystem::path saved = save_;
  if (!save_.empty() &&
      (saved.has_parent_path() || !(boost::iends_with(save_, ".npy") || boost::iends_with(save_, ".bin")))) {
    schema.refuse(key_ + ".save",
                  "must be a name that ends in .npy or .bin, with no folder: it goes in the output folder");
  }
  if (!schema.is_given(key_ + ".tolerance")) tolerance_ = facts(type_).tolerance;
}

/// The declarations of the fields under `prefix`. A group with a matmul's shape in it is a TCubeTiling.
std::string Argument::members(const std::string& prefix) const {
  std::string text;
  std::string group;
  for (const auto& [path, field] : fields_) {
    if (!path.starts_with(prefix) || (!group.empty() && path.starts_with(group))) continue;
    const std::string name = path.substr(prefix.size(), path.find('.', prefix.size()) - prefix.size());
    if (prefix + name == path) {
      text += fmt::format("{}{} {}{};", blame(field.origin), field_type(field.items), name,
                          field.is_list ? fmt::format("[{}]", field.items.size()) : "");
      continue;
    }
    group = prefix + name + '.';
    text += fields_.contains(group + "Ka")     ? fmt::format("TCubeTiling {};", name)
            : fields_.contains(group + "srcK") ? fmt::format("SoftMaxTiling {};", name)
                                               : fmt::format("struct {{ {} }} {};", members(group), name);
  }
  return text;
}

std::string Argument::struct_name(const std::string& registered, bool gets_tiling_data) const {
  if (!own_type_.empty()) return own_type_;
  if (!declared_type_.empty()) return declared_type_;
  if (!registered.empty()) return registered;
  if (fields_.contains("Ka") && fields_.contains("M") && fields_.contains("N") && !gets_tiling_data)
    return "TCubeTiling";
  // Fields are in no particular order, so a struct of ours will not do for a kernel that reads the bytes its own way.
  return gets_tiling_data ? "AtlasimTiling" : "void";
}

std::string Argument::preamble(const std::string& registered, bool gets_tiling_data) const {
  if (kind_ == Kind::tensor) {
    return fmt::format(
        "#ifndef DTYPE_{0}\n#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_ND\n#endif\n",
        boost::to_upper_copy(name_), facts(type_).in_cpp, facts(type_).in_graph);
  }
  if (kind_ == Kind::value) return "";
  const std::string name = struct_name(registered, gets_tiling_data);
  const bool is_ours = !declared_type_.empty() || name == "AtlasimTiling";
  return (is_ours ? fmt::format("struct {} {{ {} }};\n", name, members("")) : "") +
         fmt::format("#ifndef ATLASIM_TILING\n#define ATLASIM_TILING {}\n#endif\n", name);
}

std::string Argument::binding(const std::string& registered, bool gets_tiling_data, Count cores) const {
  if (kind_ != Kind::tiling) return "AscendC::Sim::Plain{}";
  std::string statements;
  if (struct_name(registered, gets_tiling_data) == "AtlasimTiling")
    statements = blame(fields_.begin()->second.origin) + "ATLASIM_REQUIRE_OWN_GET_TILING_DATA;";
  std::set<std::string> groups{""};
  for (const auto& [path, field] : fields_) {
    statements += blame(field.origin);
    for (std::size_t i = 0; i < field.items.size(); ++i) {
      statements += fmt::format("AscendC::Sim::assign(t.{}{}, {}); ", path, field.is_list ? fmt::format("[{}]", i) : "",
                                field.items[i]);
    }
    if (const std::size_t dot = path.rfind('.'); dot != std::string::npos) groups.insert('.' + path.substr(0, dot));
  }
  for (const std::string& group : groups) statements += fmt::format("AscendC::Sim::settle(t{}, {});", group, cores);
  return fmt::format("AscendC::Sim::tiling<{}>([](auto& t) {{ {} }})", struct_name(registered, gets_tiling_data),
                     statements);
}

device::Argument Argument::convert(const Schema& schema, const device::Signature& parameter) {
  using enum device::Signature::Kind;
  if (kind_ == Kind::tiling) {
    bytes_ = parameter.kind == pointer ? parameter.bytes : 0;
    return {};
  }
  if (parameter.kind == structure)
    schema.refuse(key_, "the parameter is a struct: give it as {{tiling: {{field: value}}}}");
  if (kind_ == Kind::tensor) {
    if (parameter.kind != pointer) schema.refuse(key_, "is a tensor, but the parameter is a number");
    return {};
  }
  if (parameter.kind == pointer) {
    if (value_ != "0" && value_ != "nullptr")
      schema.refuse(key_, "the parameter is a pointer: give a tensor, a tiling or nullptr");
    return {};
  }
  const auto number = number_in(value_);
  if (!number) schema.refuse(key_, "'{}' is not a number", value_);
  const long double value = number.value_or(0);
  if (parameter.kind == real) return {.real = static_cast<double>(value)};
  if (!fits(value, parameter.bytes, parameter.kind == integer)) {
    schema.refuse(key_, "{} does not fit the parameter, {} integer of {} bits", value_,
                  parameter.kind == integer ? "a signed" : "an unsigned", 8 * parameter.bytes);
  }
  return {.integer = value < 0 ? static_cast<std::int64_t>(value)
                               : static_cast<std::int64_t>(static_cast<std::uint64_t>(value))};
}

void Argument::fill(Allocation& allocation, bool has_data) const {
  const bool is_given = !file_.empty() || !fill_.empty() || !values_.empty();
  allocation.has_contents |= is_given || kind_ == Kind::tiling;
  if (!is_given) return;
  if (!has_data && bytes_ > kAlwaysFilledBytes) return allocation.seal();
  if (!file_.empty()) return TensorFile::read(file_, {allocation.start(), bytes_});
  if (!values_.empty()) return set_values(type_, numbers_, allocation.start());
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
               allocation.start() + done * facts(type_).bytes);
  }
}

Bytes Argument::check(const Allocation& allocation) const {
  if (expect_.empty()) return 0;
  std::vector<char> wanted(bytes_);
  TensorFile::read(expect_, wanted);
  for (Bytes at = 0; at < bytes_; at += facts(type_).bytes) {
    if (is_close(type_, allocation.start() + at, &wanted[at], tolerance_)) continue;
    throw WorkloadFault("wrong data: element {} of {} is {}, and {} has {}", at / facts(type_).bytes, name_,
                        value_at(type_, allocation.start() + at), expect_, value_at(type_, &wanted[at]));
  }
  return bytes_;
}

void Argument::save(const Allocation& allocation, const std::filesystem::path& folder) const {
  if (!save_.empty() && !folder.empty()) TensorFile::write(folder / save_, type_, shape_, {allocation.start(), bytes_});
}

}  // namespace atlasim::ascendc
