#include "testbenches/ascendc/tiling_argument.h"

#include <boost/algorithm/string.hpp>
#include <set>

#include "testbenches/ascendc/cpp_text.h"

namespace atlasim::ascendc {
namespace {

constexpr const char* kUnnamedTiling = "AtlasimTiling";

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

TilingArgument::TilingArgument(Schema& schema, const std::string& key, Settings fields)
    : Argument(key), fields_(std::move(fields)) {
  schema.text(key_ + ".type", own_type_, "the tiling's struct, which the source defines");
  schema.text(key_ + ".declare", declared_type_, "or a name under which a struct of these fields is declared for it");
  for (auto& entry : fields_) {
    Setting& field = entry.second;
    Parameter& parameter = schema.texts(key_ + ".tiling." + entry.first, field.items, "a field of the tiling");
    parameter.print = [&field] { return field; };
  }
}

void TilingArgument::resolve(const Schema& schema, const std::filesystem::path& /*folder*/) {
  for (const auto& [name, field] : fields_) {
    std::vector<std::string> parts;
    boost::split(parts, name, boost::is_any_of("."));
    if (!std::ranges::all_of(parts, is_identifier)) {
      schema.refuse(key_ + ".tiling." + name, "is not the name of a field");
    }
    if (field.items.empty()) schema.refuse(key_ + ".tiling." + name, "is an empty list");
  }
  if (!own_type_.empty() && !declared_type_.empty()) schema.refuse(key_ + ".declare", "cannot go with `type`");
  if (!declared_type_.empty() && !is_identifier(declared_type_)) {
    schema.refuse(key_ + ".declare", "must be a plain name");
  }
}

/// The declarations of the fields under `prefix`. A group with a matmul's shape in it is a TCubeTiling.
std::string TilingArgument::members(const std::string& prefix) const {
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

std::string TilingArgument::struct_name(const TilingUse& use) const {
  if (!own_type_.empty()) return own_type_;
  if (!declared_type_.empty()) return declared_type_;
  if (!use.registered.empty()) return use.registered;
  if (fields_.contains("Ka") && fields_.contains("M") && fields_.contains("N") && !use.gets_tiling_data) {
    return "TCubeTiling";
  }
  // Fields are in no particular order, so a struct of ours will not do for a kernel that reads the bytes its own way.
  return use.gets_tiling_data ? kUnnamedTiling : "void";
}

std::string TilingArgument::preamble(const TilingUse& use) const {
  const std::string name = struct_name(use);
  const bool is_ours = !declared_type_.empty() || name == kUnnamedTiling;
  return (is_ours ? fmt::format("struct {} {{ {} }};\n", name, members("")) : "") +
         fmt::format("#ifndef ATLASIM_TILING\n#define ATLASIM_TILING {}\n#endif\n", name);
}

std::string TilingArgument::binding(const TilingUse& use) const {
  std::string statements;
  if (struct_name(use) == kUnnamedTiling) {
    statements = blame(fields_.begin()->second.origin) + "ATLASIM_REQUIRE_OWN_GET_TILING_DATA;";
  }
  std::set<std::string> groups{""};
  for (const auto& [path, field] : fields_) {
    statements += blame(field.origin);
    for (std::size_t i = 0; i < field.items.size(); ++i) {
      statements += fmt::format("AscendC::Sim::assign(t.{}{}, {}); ", path, field.is_list ? fmt::format("[{}]", i) : "",
                                field.items[i]);
    }
    if (const std::size_t dot = path.rfind('.'); dot != std::string::npos) groups.insert('.' + path.substr(0, dot));
  }
  for (const std::string& group : groups) statements += fmt::format("AscendC::Sim::settle(t{}, {});", group, use.cores);
  return fmt::format("AscendC::Sim::tiling<{}>([](auto& t) {{ {} }})", struct_name(use), statements);
}

device::Argument TilingArgument::bind(const Schema& /*schema*/, const device::Signature& parameter,
                                      GlobalMemory& memory) {
  if (parameter.kind != device::Signature::Kind::pointer) return {};
  Allocation& allocation = memory.allocate("tiling", parameter.bytes);
  allocation.has_contents = true;
  return {.pointer = allocation.start()};
}

}  // namespace atlasim::ascendc
