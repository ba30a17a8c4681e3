#include "testbenches/report/run_report.h"

#include "testbenches/common/files.h"
#include "testbenches/report/advice.h"
#include "testbenches/report/cores.h"
#include "testbenches/report/page.h"
#include "testbenches/report/peaks.h"

namespace atlasim {
namespace {

constexpr std::size_t kInstructionsShown = 150;

bool is_shown_over_time(const Probes::Gauge& gauge) {
  return gauge.name.starts_with("l2.occupancy.") || gauge.name.starts_with("pipes.") ||
         (gauge.name.ends_with("_bytes") && (gauge.name.starts_with("l2.") || gauge.name.starts_with("dram.")));
}

}  // namespace

void RunReport::begin(Chip& chip, const Experiment& experiment) {
  experiment_ = &experiment;
  std::vector<Probes::Gauge> gauges = chip.probes().gauges;
  std::erase_if(gauges, std::not_fn(is_shown_over_time));
  timeline_.emplace(std::move(gauges));
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) follow_first_instructions(chip, kind);
}

void RunReport::follow_first_instructions(Chip& chip, CoreKind kind) {
  const std::vector<UsedCore> cores = used_cores(chip, kind);
  if (cores.empty()) return;
  listen_to_retirement(*cores[0].core, [this, &chip, core = cores[0].name()](const Instruction& done, Cycle end) {
    const bool is_work = done.op == Instruction::Op::copy || done.op == Instruction::Op::compute;
    if (instructions_.size() == kInstructionsShown || !is_work) return;
    const auto time = [&](Cycle cycle) { return chip.config.clock.microseconds(cycle - chip.epoch()); };
    const std::string tensor = tensor_of(done, experiment_->kernel().tensors);
    instructions_.push_back({fmt::format("{}.{}", core, name_of(done.pipe)),
                             tensor.empty() ? done.name : fmt::format("{} {}", done.name, tensor), time(done.started),
                             time(end)});
  });
}

Cycle RunReport::sample(Chip& chip) {
  return chip.epoch() + timeline_->sample(chip.context.wheel.now() - chip.epoch());
}

void RunReport::end(Chip& chip, const Json* result) {
  if (result == nullptr) return;
  sample(chip);
  const Kernel& kernel = experiment_->kernel();
  const std::string& platform = experiment_->platform().base();
  Json data{{"kind", "run"},
            {"title", experiment_->shown_name() + (platform.empty() ? "" : " on " + platform)},
            {"family", kFamilyNames[static_cast<std::size_t>(chip.config.family)]},
            {"dies", kernel.dies},
            {"result", *result},
            {"config", experiment_->config_yaml()},
            {"timeline", timeline_->to_json(chip.config.clock)},
            {"instructions", instructions_},
            {"paths", path_loads(chip, kernel, *result)},
            {"roofline", roofline(chip, kernel, *result)},
            {"what_if", what_if_(*result)},
            {"tensors", Json::array()},
            {"advice", Json::array()}};
  for (const Tensor& tensor : kernel.tensors) data["tensors"].push_back({{"name", tensor.name}, {"id", tensor.id}});
  for (const Advice& advice : advise(*result, kernel.dies, kernel.warmup_passes)) {
    data["advice"].push_back({{"text", advice.text}, {"evidence", advice.evidence}, {"settings", advice.settings}});
  }
  write_file(path_, report_page(data));
}

}  // namespace atlasim
