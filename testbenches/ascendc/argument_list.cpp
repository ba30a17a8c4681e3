#include "testbenches/ascendc/argument_list.h"

#include <boost/algorithm/string/predicate.hpp>

#include "platforms/yaml.h"
#include "testbenches/ascendc/cpp_text.h"
#include "testbenches/ascendc/tiling_argument.h"
#include "testbenches/ascendc/value_argument.h"

namespace atlasim::ascendc {
namespace {

/// The kernel's tensor that these keys name, which is added if it is new. Null if they give no proper name.
Tensor* tensor_named_by(Settings own, Kernel& kernel) {
  const std::vector<std::string>& names = own["tensor"].items;
  if (names.empty() || !is_identifier(names[0])) return nullptr;
  const auto found =
      std::ranges::find_if(kernel.tensors, [&](const Tensor& tensor) { return boost::iequals(tensor.name, names[0]); });
  return found != kernel.tensors.end() ? &*found : &kernel.tensors.emplace_back(Tensor{names[0]});
}

}  // namespace

void ArgumentList::declare(Schema& schema, const Settings& settings, Kernel& kernel) {
  for (Settings rest = settings;;) {
    const std::string key = fmt::format("arguments.{}", all.size());
    Settings own = extract(rest, key);
    if (own.empty() && !rest.contains(key)) break;
    if (all.size() == kMaxArguments) throw InputError("{}: arguments: more than {}", kernel.origin, kMaxArguments);
    add(schema, key, std::move(own), kernel);
  }
  if (!all.empty()) return;
  schema.texts("arguments", plain_values_,
               "in the entry's order: tensors, tilings and plain values; with none, the source's main gives them");
}

void ArgumentList::add(Schema& schema, const std::string& key, Settings own, Kernel& kernel) {
  if (own.contains("tiling")) {
    throw InputError("{}: {}.tiling: takes the struct's fields, as in {{totalLength: 16384}}", own["tiling"].origin,
                     key);
  }
  if (Settings fields = extract(own, "tiling"); !fields.empty()) {
    all.push_back(std::make_unique<TilingArgument>(schema, key, std::move(fields)));
  } else if (own.empty()) {
    all.push_back(std::make_unique<ValueArgument>(schema, key));
  } else {
    auto tensor = std::make_unique<TensorArgument>(schema, key, tensor_named_by(std::move(own), kernel));
    tensors.push_back(tensor.get());
    all.push_back(std::move(tensor));
  }
}

void ArgumentList::resolve(const Schema& schema, const std::filesystem::path& folder) {
  for (const std::string& value : plain_values_) all.push_back(std::make_unique<ValueArgument>("arguments", value));
  for (const auto& argument : all) argument->resolve(schema, folder);
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    for (const TensorArgument* earlier : std::span(tensors).first(i)) tensors[i]->check_against(schema, *earlier);
  }
}

}  // namespace atlasim::ascendc
