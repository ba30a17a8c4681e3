#include "testbenches/report/msprof_reader.h"

#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>
#include <fstream>
#include <numeric>
#include <set>

#include "models/common/schema.h"
#include "testbenches/report/msprof_format.h"

namespace atlasim {
namespace {

constexpr Bytes kMaxMsprofBytes = 64 * kMiB;
/// OPPROF_…/device0/KERNEL/0/, and the folder that was given to msprof above it.
constexpr int kMaxMsprofDepth = 4;

/// `NAME.csv`, or `NAME_TIMESTAMP.csv` when several kernels were profiled.
std::vector<std::filesystem::path> find_msprof_files(const std::filesystem::path& folder, std::string_view name) {
  std::vector<std::filesystem::path> found;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk walk(folder, std::filesystem::directory_options::skip_permission_denied); walk != Walk(); ++walk) {
    if (walk.depth() == kMaxMsprofDepth) walk.disable_recursion_pending();
    const std::string stem = walk->path().stem();
    if (walk->is_regular_file() && boost::iequals(walk->path().extension().string(), ".csv") &&
        boost::iequals(stem.substr(0, stem.find('_')), name)) {
      found.push_back(walk->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

/// The cells of each column that are not NA.
class MsprofColumns {
 public:
  /// A column that an earlier file had too keeps that file's cells.
  void read(const std::filesystem::path& path, const std::string& required) {
    if (file_size(path) > kMaxMsprofBytes) throw InputError("{}: is larger than 64 MiB", path.string());
    std::ifstream file(path);
    std::vector<std::string> header;
    Columns fresh;
    Count number = 0;
    for (std::string line; std::getline(file, line);) {
      const std::string origin = fmt::format("{}:{}", path.string(), ++number);
      const std::vector<std::string> cells = split_line(boost::erase_first_copy(line, "\uFEFF"));
      if (std::ranges::all_of(cells, &std::string::empty)) continue;
      if (header.empty()) {
        header = cells;
        if (std::ranges::none_of(header, [&](const std::string& name) { return boost::iequals(name, required); })) {
          throw InputError("{}: has no column {}; expected msprof's header, in UTF-8 with commas", origin, required);
        }
        continue;
      }
      if (cells.size() != header.size()) {
        throw InputError("{}: has {} cells, but the header has {}", origin, cells.size(), header.size());
      }
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const bool is_missing = cells[i].empty() || boost::iequals(cells[i], "NA") || boost::iequals(cells[i], "N/A");
        // A row of totals, added in a spreadsheet, would count as one more core.
        if (boost::iequals(header[i], required) && cells[i].find_first_of("0123456789") != 0) {
          throw InputError("{}: {}: '{}' is not a number", origin, required, cells[i]);
        }
        if (!is_missing) fresh[header[i]].push_back({cells[i], origin});
      }
    }
    if (!fresh.contains(required)) throw InputError("{}: has no row with a {}", path.string(), required);
    columns_.merge(fresh);
  }

  [[nodiscard]] std::string text(const std::string& name) const {
    return columns_.contains(name) ? columns_.at(name).front().text : "";
  }

  [[nodiscard]] std::vector<double> numbers(std::initializer_list<std::string> names) const {
    std::vector<double> values;
    for (const std::string& name : names) {
      if (!columns_.contains(name)) continue;
      for (const Cell& cell : columns_.at(name)) {
        try {
          values.push_back(parse_quantity(cell.text, Dimension::number));
        } catch (const InputError& error) {
          throw InputError("{}: {}: {}", cell.origin, name, error.what());
        }
      }
    }
    return values;
  }

 private:
  struct Cell {
    std::string text;
    std::string origin;
  };
  using Columns = std::map<std::string, std::vector<Cell>, IgnoringCase>;

  /// Without the empty cell after msprof's closing comma, which a spreadsheet may drop.
  static std::vector<std::string> split_line(const std::string& line) {
    using Separator = boost::escaped_list_separator<char>;
    std::vector<std::string> cells;
    for (const std::string& cell : boost::tokenizer<Separator>(line, Separator("", ",", "\""))) {
      cells.push_back(boost::trim_copy(cell));
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
  }

  Columns columns_;
};

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

Figures msprof_figures(const MsprofColumns& columns) {
  Figures figures;
  const auto add_mean = [&](const std::string& name, const std::vector<double>& values) {
    if (!values.empty()) figures.emplace_back(name, ratio(sum_of(values), values.size()));
  };
  const double time_us = columns.numbers({"Task Duration(us)"}).front();
  figures.emplace_back("kernel", columns.text("Op Name"));
  add_mean("clock_mhz", columns.numbers({"Current Freq"}));
  figures.emplace_back("time_us", time_us);
  const std::vector<double> core_times = columns.numbers({"aic_time(us)", "aiv_time(us)"});
  if (core_times.empty()) return figures;
  figures.emplace_back("cores", core_times.size());
  add_mean("core_time_us.mean", core_times);
  figures.emplace_back("core_time_us.max", std::ranges::max(core_times));
  for (const Pipe pipe : kAllPipes) {
    const std::string column = fmt::format("_{}_time(us)", msprof_name(pipe));
    add_mean(fmt::format("pipes.{}.busy_us", name_of(pipe)), columns.numbers({"aic" + column, "aiv" + column}));
  }
  if (!columns.text("read_main_memory_datas(KB)").empty()) {
    const double read = sum_of(columns.numbers({"read_main_memory_datas(KB)"})) * kKiB;
    const double written = sum_of(columns.numbers({"write_main_memory_datas(KB)"})) * kKiB;
    figures.emplace_back("traffic.read_bytes", std::round(read));
    figures.emplace_back("traffic.write_bytes", std::round(written));
    figures.emplace_back("traffic.gb_per_s", ratio(read + written, time_us) / 1e3);
  }
  std::set<std::string> seen{"block_id", "sub_block_id"};
  for (const MsprofFile& file : kMsprofCoreFiles) {
    for (const std::string& name : file.columns()) {
      if (seen.insert(name).second) add_mean("msprof." + name, columns.numbers({name}));
    }
  }
  return figures;
}

}  // namespace

Figures read_msprof(const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> launches = find_msprof_files(folder, kMsprofBasicInfo.name);
  if (launches.empty()) return {};
  if (launches.size() > 1) {
    throw InputError("{}: holds {} profiles; name the folder of one, such as {}", folder.string(), launches.size(),
                     launches.front().parent_path().string());
  }
  MsprofColumns columns;
  columns.read(launches.front(), "Task Duration(us)");
  for (const MsprofFile& file : kMsprofCoreFiles) {
    for (const auto& path : find_msprof_files(launches.front().parent_path(), file.name)) {
      columns.read(path, "block_id");
    }
  }
  return msprof_figures(columns);
}

}  // namespace atlasim
