#include "testbenches/report/chrome_trace.h"

#include <boost/algorithm/string/case_conv.hpp>

#include "testbenches/common/files.h"

namespace atlasim {
namespace {

constexpr std::size_t kLanesPerPipe = 10'000;

}  // namespace

void ChromeTrace::begin(Chip& chip, const Experiment& experiment) {
  experiment_ = &experiment;
  epoch_ = chip.epoch();
  file_ = create_file(path_);
  file_ << R"({"displayTimeUnit":"ns","otherData":{"version":1},"traceEvents":[)" << '\n'
        << R"({"ph":"M","name":"process_name","pid":0,"args":{"name":"chip"}})";
  for (const CoreKind kind : {CoreKind::cube, CoreKind::vector}) {
    for (const UsedCore& used : used_cores(chip, kind)) {
      if (used.number >= most_cores_) break;
      Process& process = processes_.emplace_back();
      process.id = processes_.size();
      name_track("process", process.id, 0, used.name());
      listen_to_retirement(*used.core, [this, &process](const Instruction& instruction, Cycle end) {
        record(process, instruction, end);
      });
    }
  }
}

void ChromeTrace::name_track(std::string_view kind, std::size_t process, std::size_t lane, const std::string& name) {
  file_ << fmt::format(R"(,
{{"ph":"M","name":"{0}_name","pid":{1},"tid":{2},"args":{{"name":"{3}"}}}},
{{"ph":"M","name":"{0}_sort_index","pid":{1},"tid":{2},"args":{{"sort_index":{4}}}}})",
                       kind, process, lane, name, process + lane);
}

std::size_t ChromeTrace::take_lane(Process& process, Pipe pipe, Cycle start, Cycle end) {
  std::vector<Cycle>& lanes = process.lanes[index(pipe)];
  const auto lane =
      static_cast<std::size_t>(std::ranges::find_if(lanes, [&](Cycle free) { return free <= start; }) - lanes.begin());
  // Viewers take thread numbers to be unique over all processes.
  const std::size_t id = (process.id * kPipes + index(pipe)) * kLanesPerPipe + lane;
  if (lane == lanes.size()) {
    lanes.emplace_back();
    name_track("thread", process.id, id, boost::to_upper_copy(std::string(name_of(pipe))));
  }
  lanes[lane] = end;
  return id;
}

void ChromeTrace::record(Process& process, const Instruction& instruction, Cycle end) {
  using Op = Instruction::Op;
  // Whole nanoseconds, as viewers keep them, so that rounding never makes neighbours overlap.
  const auto nanoseconds = [&](Cycle cycle) {
    return std::round(1e3 * experiment_->platform().config().clock.microseconds(cycle - epoch_));
  };
  const bool is_set = instruction.op == Op::set_flag;
  const Cycle start = is_set ? end : instruction.started;
  const std::string place =
      fmt::format(R"("pid":{},"tid":{})", process.id, take_lane(process, instruction.pipe, start, end));

  std::string details = fmt::format(
      R"("code":{})", json_text(fmt::format("{}:{}", std::filesystem::path(instruction.where.file).filename().string(),
                                            instruction.where.line)));
  std::string arrow;
  if (instruction.op == Op::copy) {
    details += fmt::format(R"(,"tensor":{},"bytes":{},"address":"{:#x}")",
                           json_text(tensor_of(instruction, experiment_->kernel().tensors)),
                           instruction.transfer.bytes(), instruction.transfer.address);
  } else if (is_set || instruction.op == Op::wait_flag) {
    const Pipe from = is_set ? instruction.pipe : instruction.peer;
    const Pipe to = is_set ? instruction.peer : instruction.pipe;
    const std::size_t flag = ((process.id * kPipes + index(from)) * kPipes + index(to)) * kFlagIds + instruction.id;
    details += fmt::format(R"(,"flag":"{} to {}, id {}")", name_of(from), name_of(to), instruction.id);
    arrow = fmt::format(R"(,
{{{},"name":"flag","cat":"flag","id":{},{},"ts":{:.3f}}})",
                        is_set ? R"("ph":"s")" : R"("ph":"f","bp":"e")",
                        process.flags[flag][is_set ? 0 : 1]++ << 22 | flag, place, nanoseconds(end) / 1e3);
  }
  file_ << fmt::format(R"(,
{{"ph":"X","name":{},{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}}}}{})",
                       json_text(instruction.name), place, nanoseconds(start) / 1e3,
                       (nanoseconds(end) - nanoseconds(start)) / 1e3, details, arrow);
}

void ChromeTrace::end(Chip& /*chip*/, const Json* /*result*/) {
  if (!file_.is_open()) return;
  file_ << "\n]}\n";
  file_.close();
}

}  // namespace atlasim
