// `atlasim reference`: the manual's reference pages, from the declarations.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "testbenches/cli/command.h"
#include "testbenches/common/files.h"
#include "testbenches/input/experiment.h"
#include "testbenches/run/output_folder.h"
#include "waves/signal_name.h"
#include "waves/wave.h"

namespace atlasim {
namespace {

std::string reference_heading(std::string_view title, std::string_view introduction) {
  return fmt::format(
      "<!-- Written by `atlasim reference docs/reference`; change the declarations, not this page. -->\n# {}\n\n{}\n",
      title, introduction);
}

std::string markdown_row(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    boost::replace_all(cell, "|", "\\|");
    boost::replace_all(cell, "<", "\\<");
  }
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string markdown_header(const std::vector<std::string>& titles) {
  return "\n" + markdown_row(titles) + markdown_row({titles.size(), "---"});
}

std::string as_code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string parameters_page() {
  struct Entry {
    Parameter parameter;
    std::vector<std::string_view> families{};
  };
  std::map<std::string, std::map<std::string, Entry>> sections;
  for (std::size_t family = 0; family < kFamilyNames.size(); ++family) {
    PlatformConfig config{};
    config.family = static_cast<Family>(family);
    Schema schema;
    config.declare(schema);
    for (const Parameter& parameter : schema.parameters()) {
      const bool is_nested = parameter.name.find('.') != std::string::npos;
      auto& section = sections[is_nested ? top_scope(parameter.name) : ""];
      section.try_emplace(parameter.name, Entry{parameter}).first->second.families.push_back(kFamilyNames[family]);
    }
  }
  std::string page =
      reference_heading("Platform parameters",
                        "Set these in a platform file or with `--set KEY=VALUE`. `atlasim platforms NAME` prints a "
                        "preset's values, each\n"
                        "with its source. A platform has the parameters of its `family`. Counts are for one die.");
  for (const auto& [title, entries] : sections) {
    if (!title.empty()) page += fmt::format("\n## {}\n", title);
    page += markdown_header({"Parameter", "Meaning", "Allowed", "Families"});
    for (const auto& [name, entry] : entries) {
      page += markdown_row({as_code(name), entry.parameter.help, entry.parameter.allowed,
                            fmt::to_string(fmt::join(entry.families, ", "))});
    }
  }
  return page;
}

std::string workload_table(const Schema& schema) {
  std::string table = markdown_header({"Key", "Meaning", "Allowed", "Default"});
  for (const Parameter& key : schema.parameters()) {
    // Where the meaning tells of the default, it depends on other keys, and the field holds only a placeholder.
    const bool is_chosen = key.help.find("by default") != std::string::npos;
    const std::string fallback = is_chosen ? "" : as_code(fmt::to_string(fmt::join(key.print().items, ", ")));
    table += markdown_row({as_code(key.name), key.help, key.allowed, key.is_required ? "required" : fallback});
  }
  return table;
}

std::string workloads_page() {
  const Platform platform("atlas-a3");
  const Settings none;
  const KernelSetting setting{platform.config(), none, {}};
  std::string page = reference_heading(
      "Workload keys",
      "A workload names its `kernel`, and may name a `platform` and the format's `version`. Dots stand for nesting.\n"
      "`--set workload.KEY=VALUE` overrides a key. Where no default is shown, the meaning says what is chosen.");

  const auto any_kernel = Kernels::make("add");
  any_kernel->tensors = {Tensor{"TENSOR"}};
  Schema common;
  declare_common_keys(common, *any_kernel, setting);
  page += "\n## Every kernel\n" + workload_table(common);

  for (const std::string_view name : Kernels::names()) {
    const auto kernel = Kernels::make(std::string(name));
    Schema schema;
    kernel->declare(schema, setting);
    page += fmt::format("\n## {}\n", name);
    std::vector<std::string> tensors;
    for (const Tensor& tensor : kernel->tensors) tensors.push_back(as_code(tensor.name));
    if (!tensors.empty()) page += fmt::format("\nTensors: {}.\n", fmt::join(tensors, ", "));
    page += workload_table(schema);
  }
  return page;
}

/// With one core of each kind in use.
Probes probes_of(Chip& chip) {
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
    if (!chip.cores(kind).empty()) chip.launch(kind, 1, [](Program&, Count) {});
  }
  Probes probes = chip.probes();
  if (chip.gpu) chip.gpu->sms[0].expose(probes, chip.gpu->sms[0].basename());
  return probes;
}

std::string signals_page() {
  constexpr std::array<std::string_view, 6> kKinds{"state", "tensor",  "a bit for each flag",
                                                   "count", "address", "number"};
  constexpr std::array<std::string_view, 3> kDetails{"every core", "first core", "no"};
  std::string signals = markdown_header({"Signal", "Value", "In the overview"});
  std::string plots;
  std::set<std::string> seen;
  for (const char* preset : {"atlas-a3", "h100"}) {
    const Platform platform(preset);
    Chip chip(preset, platform.config());
    std::ignore = chip.context.pages.allocate(1, {});
    const Probes probes = probes_of(chip);
    for (const Probes::SignalProbe& probe : probes.signals) {
      std::string name = family_of(probe.name);
      if (probe.kind == Probes::Kind::flags) name = name.substr(0, name.rfind('.')) + ".FROM_TO";
      if (name.starts_with("die*") || !seen.insert(name).second) continue;
      std::string value(kKinds.at(static_cast<std::size_t>(probe.kind)));
      if (!probe.labels.empty()) value = fmt::to_string(fmt::join(probe.labels, ", "));
      if (probe.labels.data() == kPipeStateNames.data()) value = "a pipe's state";
      signals += markdown_row({as_code(name), value, std::string(kDetails.at(static_cast<std::size_t>(probe.detail)))});
    }
    for (const Probes::Gauge& gauge : probes.gauges) {
      const Wave plot(gauge, std::vector<std::string>{"TENSOR"}, platform.config().clock);
      if (seen.insert(plot.name).second) plots += fmt::format("- `{}`\n", plot.name);
    }
  }
  return reference_heading(
             "Signals",
             "What `--wave-signals` can pick; [Waves](../waves.md) says how to read them. `*` stands for a number.\n"
             "The second die's L2 and DRAM are under `die1`.") +
         signals +
         fmt::format("\nA pipe's states, from 0: {}.\n\n## Plots\n\nAll are in the overview.\n\n",
                     fmt::join(kPipeStateNames, ", ")) +
         plots;
}

class ReferenceCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"DIR", "Write pages that list every parameter, workload key and signal", 1, 1};
  }

  int run(const std::vector<std::string>& operands) override {
    const std::filesystem::path folder = operands[0];
    const OutputFolder must_be_writable(folder);
    const std::map<std::string, std::string> pages{
        {"parameters.md", parameters_page()}, {"workloads.md", workloads_page()}, {"signals.md", signals_page()}};
    for (const auto& [name, text] : pages) refuse_to_lose(folder / name, text.substr(0, text.find('\n')));
    for (const auto& [name, text] : pages) write_file(folder / name, text);
    return 0;
  }
};

const Commands::Registration<ReferenceCommand> kReferenceCommand("reference");

}  // namespace
}  // namespace atlasim
