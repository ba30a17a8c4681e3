#include "testbenches/kernels/common_keys.h"

#include <set>

namespace atlasim {

void declare_cores(Schema& schema, Count& cores) {
  schema.count("cores", cores, {1, 1 << 20}, "Cores that take part, over all dies; by default all of them");
}

void declare_shape(Schema& schema, std::vector<Count>& shape, DataType& type) {
  schema.choice("dtype", type, kDataTypeNames, "Element type").required();
  schema.counts("shape", shape, {1, 8}, {1, kMaxExtent}, "[rows, columns]").required();
}

Extent resolve_extent(const Schema& schema, const std::string& key, const std::vector<Count>& shape) {
  Count elements = 1;
  for (const Count length : shape) {
    if (length > kMaxCount / elements) schema.refuse(key, "more than 2^40 elements do not fit in any memory");
    elements *= length;
  }
  return {elements / shape.back(), shape.back()};
}

void resolve_cores(const Schema& schema, const PlatformConfig& platform, Count dies, CoreKind kind, Count& cores) {
  const bool uses_sms = platform.family == Family::gpu && kind == CoreKind::vector;
  if (platform.family != Family::atlas && !uses_sms) {
    schema.refuse("kernel", "needs AI Cores, which only the Atlas platforms have");
  }
  const Count available = uses_sms ? platform.gpu.sms : dies * platform.core.cores(kind);
  if (cores == 0) cores = available;
  if (cores > available) {
    schema.refuse(schema.culprit({"cores", "grid"}), "{} cores are asked for, and the platform has {} {}{}", cores,
                  available, uses_sms ? "SMs" : fmt::format("{} cores", name_of(kind)),
                  dies < platform.dies ? " on one die (`dies: 2` uses both)" : "");
  }
}

std::optional<std::string> overflow_of(const CoreConfig& core, Buffer buffer, Bytes need, const std::string& what) {
  if (need <= core.size_of(buffer)) return std::nullopt;
  return fmt::format("overflows {}: {} need {} B, and it holds {} B", name_of(buffer), what, need,
                     core.size_of(buffer));
}

void require_fit(const Schema& schema, const std::string& key, const CoreConfig& core, Buffer buffer, Bytes need,
                 const std::string& what) {
  if (const auto reason = overflow_of(core, buffer, need, what)) schema.refuse(key, "{}", *reason);
}

Span contiguous_share(Extent extent, DataType type, Count cores, Count core) {
  const Count unit = extent.rows >= cores ? extent.columns : 512 / size_of(type);
  const Span units = even_share(ceil_div(extent.elements(), unit), cores, core);
  return {std::min(units.begin * unit, extent.elements()), std::min(units.end * unit, extent.elements())};
}

void blame_workload(Program& program, const Kernel& kernel) {
  static std::set<std::string> files;  // Instructions point at the name.
  const std::size_t colon = kernel.origin.rfind(':');
  if (colon == std::string::npos) return;
  program.at({files.insert(kernel.origin.substr(0, colon)).first->c_str(),
              static_cast<unsigned>(std::strtoul(&kernel.origin[colon + 1], nullptr, 10))});
}

}  // namespace atlasim
