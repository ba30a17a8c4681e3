#include "testbenches/report/msprof_writer.h"

#include "testbenches/common/files.h"
#include "testbenches/report/cores.h"
#include "testbenches/report/msprof_format.h"

namespace atlasim {
namespace {

/// Cells by column. A column that is not there is NA.
using MsprofCells = std::map<std::string, std::string, std::less<>>;

std::string msprof_real(double value) { return fmt::format("{:.6f}", value); }

std::string msprof_csv(const MsprofFile& file, const std::vector<MsprofCells>& rows) {
  const std::vector<std::string> columns = file.columns();
  std::string text = fmt::format("{}\n", file.header);
  for (const MsprofCells& row : rows) {
    for (const std::string& column : columns) text += (row.contains(column) ? row.at(column) : "NA") + ",";
    text += "\n";
  }
  return text;
}

/// msprof's caps on each path are those of the 910B1, scaled for the B2 and B3. The B4's are not known.
double msprof_cap_scale(const std::string& part) {
  if (part == "atlas-a2-b4") return 0;
  return part == "atlas-a2" || part == "atlas-a2-b2" || part == "atlas-a2-b3" ? 1800.0 / 1850 : 1;
}

/// The cells of one core, in all the files.
class MsprofRow {
 public:
  /// A mix kernel's rates are over the whole task, `mix_task_us`.
  MsprofRow(const AiCore& core, Clock clock, double cap_scale, std::optional<double> mix_task_us)
      : core_(core),
        clock_(clock),
        cap_scale_(cap_scale),
        prefix_(core.core_kind() == CoreKind::cube ? "aic_" : "aiv_"),
        rate_us_(mix_task_us.value_or(clock.microseconds(core.end() - core.start()))),
        ratio_us_(mix_task_us ? std::floor(rate_us_) : rate_us_) {
    own("time(us)") = msprof_real(clock.microseconds(core.end() - core.start()));
    own("total_cycles") = std::to_string(core.end() - core.start());
    add_pipes();
    add_traffic();
    add_hits();
  }

  MsprofCells cells;

 private:
  std::string& own(const std::string& column) { return cells[prefix_ + column]; }
  [[nodiscard]] double time_in(Pipe pipe, PipeState state) const {
    return clock_.microseconds(core_.cycles_in(pipe, state));
  }
  static double gib_per_second(Bytes bytes, double microseconds) { return ratio(bytes, microseconds) * 1e6 / kGiB; }
  [[nodiscard]] std::string rate(Bytes bytes) const { return msprof_real(gib_per_second(bytes, rate_us_)); }

  void add_pipes() {
    double scalar_wait = time_in(Pipe::scalar, PipeState::wait_pipes);
    for (const Pipe pipe : kAllPipes) {
      if (!has_pipe(core_.core_kind(), pipe)) continue;
      const std::string name = msprof_name(pipe);
      const double busy = time_in(pipe, PipeState::busy);
      const CopyEngineCounters moved = moved_by(core_, pipe);
      own(name + "_time(us)") = msprof_real(busy);
      if (ratio_us_ > 0) own(name + "_ratio") = msprof_real(busy / ratio_us_);
      own(name + "_instructions") = std::to_string(core_.work.instructions[index(pipe)]);
      own(name + "_active_bw(GB/s)") = msprof_real(gib_per_second(moved.read_bytes + moved.write_bytes, busy));
      own(fmt::format("scalar_{}_stall_time(us)", name_of(pipe))) =
          msprof_real(time_in(Pipe::scalar, queue_full(pipe)));
      scalar_wait += time_in(Pipe::scalar, waiting_for(pipe));
    }
    own("scalar_wait_time(us)") = msprof_real(scalar_wait);
  }

  void add_path(const std::string& name, Bytes bytes, double cap, const std::string& suffix = "") {
    cells[name + "_datas(KB)" + suffix] = msprof_real(ratio(bytes, kKiB));
    if (cap_scale_ == 0) return;
    const double usage = gib_per_second(bytes, rate_us_) / (cap * cap_scale_);
    cells[name + "_bw_usage_rate(%)" + suffix] = msprof_real(100 * std::min(1.0, usage));
  }

  void add_traffic() {
    const Bytes read = moved_by(core_, Pipe::mte2).read_bytes;
    const Bytes stored = moved_by(core_, Pipe::mte3).write_bytes;
    const Bytes fixed = moved_by(core_, Pipe::fixpipe).write_bytes;
    own("main_mem_read_bw(GB/s)") = rate(read);
    own("main_mem_write_bw(GB/s)") = rate(stored + fixed);
    cells["read_main_memory_datas(KB)"] = msprof_real(ratio(read, kKiB));
    cells["write_main_memory_datas(KB)"] = msprof_real(ratio(stored + fixed, kKiB));
    if (core_.core_kind() == CoreKind::vector) {
      own("gm_to_ub_bw(GB/s)") = rate(read);
      own("ub_to_gm_bw(GB/s)") = rate(stored);
      add_path("GM_to_UB", read, 220.06);
      add_path("UB_to_GM", stored, 186.8);
    } else {
      own("l1_read_bw(GB/s)") = rate(core_.work.buffer_read_bytes[index(Buffer::l1)]);
      own("l1_write_bw(GB/s)") = rate(core_.work.buffer_write_bytes[index(Buffer::l1)]);
      add_path("GM_to_L1", read, 264);
      add_path("L1_to_GM", stored, 199.43, "(estimate)");
      add_path("L0C_to_GM", fixed, 209.32);
    }
  }

  /// A read counts once for each 128 B, on two channels in turn. A bypass is a miss with no column.
  void add_hits() {
    const CopyEngineCounters moved = moved_by(core_, Pipe::mte2);
    const auto count = [&](Served served) {
      return ceil_div(moved.read_bytes_by_served[static_cast<std::size_t>(served)], 128);
    };
    const Count hits = count(Served::near_hit) + count(Served::copy_hit) + count(Served::far_hit);
    const Count misses = count(Served::miss);
    for (const Count channel : {0U, 1U}) {
      own(fmt::format("r{}_read_cache_hit", channel)) = std::to_string(even_share(hits, 2, channel).size());
      own(fmt::format("r{}_read_cache_miss_allocate", channel)) = std::to_string(even_share(misses, 2, channel).size());
    }
    own("read_hit_rate(%)") = msprof_real(100 * ratio(hits, hits + misses + count(Served::bypass)));
  }

  const AiCore& core_;
  Clock clock_;
  double cap_scale_;
  std::string prefix_;
  double rate_us_;
  double ratio_us_;
};

}  // namespace

void MsprofWriter::end(Chip& chip, const Json* result) {
  const std::vector<UsedCore> cubes = used_cores(chip, CoreKind::cube);
  const std::vector<UsedCore> vectors = used_cores(chip, CoreKind::vector);
  const Count blocks = cubes.empty() ? vectors.size() : cubes.size();
  if (result == nullptr || blocks == 0) return;
  const bool is_mix = !cubes.empty() && !vectors.empty();
  const auto task_us = result->at("time_us").get<double>();

  std::vector<MsprofCells> rows;
  for (Count block = 0; block < blocks; ++block) {
    const auto add_row = [&](const UsedCore& used, const std::string& sub_block) {
      MsprofRow row(*used.core, chip.config.clock, msprof_cap_scale(experiment_->platform().base()),
                    is_mix ? std::optional(task_us) : std::nullopt);
      row.cells.insert({{"block_id", std::to_string(block)}, {"sub_block_id", sub_block}});
      rows.push_back(std::move(row.cells));
    };
    if (!cubes.empty()) add_row(cubes[block], "cube0");
    const Span own = even_share(vectors.size(), blocks, block);
    for (Count i = own.begin; i < own.end; ++i) add_row(vectors[i], fmt::format("vector{}", i - own.begin));
  }

  const std::string mhz = fmt::format("{:.0f}", chip.config.clock.hertz / 1e6);
  const char* single_type = cubes.empty() ? "vector" : "cube";
  const MsprofCells basic{{"Op Name", experiment_->shown_name()},
                          {"Op Type", is_mix ? "mix" : single_type},
                          {"Task Duration(us)", msprof_real(task_us)},
                          {"Block Dim", std::to_string(blocks)},
                          {"Mix Block Dim", is_mix ? std::to_string(vectors.size()) : "NA"},
                          {"Device Id", "0"},
                          {"Current Freq", mhz},
                          {"Rated Freq", mhz}};
  create_directories(folder_);
  write_file(folder_ / fmt::format("{}.csv", kMsprofBasicInfo.name), msprof_csv(kMsprofBasicInfo, {basic}));
  for (const MsprofFile& file : kMsprofCoreFiles) {
    write_file(folder_ / fmt::format("{}.csv", file.name), msprof_csv(file, rows));
  }
}

}  // namespace atlasim
