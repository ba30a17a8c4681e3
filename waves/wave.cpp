#include "waves/wave.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "waves/signal_name.h"

namespace atlasim {
namespace {

/// A user's name, as one word that means nothing to a dump, a layout or a filter.
std::string as_word(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

std::string tensor_word(std::size_t id, std::span<const std::string> tensors) {
  if (id == 0) return "untagged";
  return id <= tensors.size() ? as_word(tensors[id - 1]) : "tensor" + std::to_string(id);
}

}  // namespace

Wave::Wave(const Probes::SignalProbe& probe, std::span<const std::string> tensors)
    : name(probe.name),
      kind(probe.kind),
      labels(probe.labels.begin(), probe.labels.end()),
      is_in_overview(probe.detail == Probes::Detail::overview ||
                     (probe.detail == Probes::Detail::instruction && is_first_of_its_kind(name))) {
  if (kind != Probes::Kind::tensor) return;
  labels = {"-"};
  std::ranges::transform(tensors, std::back_inserter(labels), as_word);
}

Wave::Wave(const Probes::Gauge& gauge, std::span<const std::string> tensors, Clock clock) : name(gauge.name) {
  const std::string last = name_parts(name).back();
  if (std::isdigit(static_cast<unsigned char>(last[0])) != 0) {  // The bytes of the tensor with that id.

    boost::replace_last(name, last, tensor_word(std::stoul(last), tensors) + "_mib");
    scale = 1.0 / kMiB;
  } else if (last.ends_with("bytes")) {
    boost::replace_last(name, "bytes", gauge.is_total ? "gb_per_s" : "mib");
    scale = gauge.is_total ? clock.hertz / 1e9 : 1.0 / kMiB;
  } else if (last.ends_with("cycles")) {
    boost::replace_last(name, "cycles", "share");
  }
}

unsigned Wave::width() const {
  if (!kind) return 0;
  switch (*kind) {
    case Probes::Kind::state:
    case Probes::Kind::flags: return 8;
    case Probes::Kind::address: return 64;
    default: return 32;
  }
}

}  // namespace atlasim
