#include "waves/gtkwave_layout.h"

#include <fmt/os.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "waves/signal_name.h"
#include "waves/value_colours.h"

namespace atlasim {
namespace {

/// The bits of a save file's `@` lines, which say how the traces after them are drawn.
enum DrawFlag : unsigned {
  kDrawHex = 0x22,
  kDrawDecimal = 0x24,
  kDrawBinary = 0x28,
  kDrawBlank = 0x200,
  kDrawCollapsed = 0x1000,
  kDrawFiltered = 0x2000,
  kDrawSteps = 0x8000,
  kDrawTaller = 0x20000,
  kDrawFullScale = 0x80000,
  kDrawClosed = 0x400000,
  kDrawGroupBegin = 0x800000,
  kDrawGroupEnd = 0x1000000,
};

constexpr int kWindowWidth = 1600;
constexpr int kWindowHeight = 1000;
constexpr int kNamesWidth = 290;
constexpr int kFrameWidth = 60;
/// At zoom -z, GTKWave fits 2^z time units into this many pixels.
constexpr double kPixelsPerZoomUnit = 200;
/// GTKWave finds a save file's other files by their place relative to the path that it gives for itself.
constexpr std::string_view kNominalFolder = "/run-folder";

struct WaveGroup {
  std::string title;
  bool is_open;
  std::vector<const Wave*> waves;
};

/// Open groups for the first core of each kind and for the memory system. Then, closed, one for each signal of the
/// other cores, which sets those cores side by side.
std::vector<WaveGroup> group_waves(std::span<const Wave> waves) {
  std::vector<WaveGroup> groups;
  for (const Wave& wave : waves) {
    const bool is_open = wave.was_picked || !wave.kind || is_first_of_its_kind(wave.name);
    const std::string title = is_open ? top_scope(wave.name) : family_of(wave.name);
    auto group = std::ranges::find(groups, title, &WaveGroup::title);
    if (group == groups.end()) group = groups.insert(group, {title, is_open, {}});
    group->waves.push_back(&wave);
  }
  std::ranges::stable_partition(groups, &WaveGroup::is_open);
  return groups;
}

class LayoutWriter {
 public:
  explicit LayoutWriter(const std::filesystem::path& folder)
      : folder_(folder), file_(fmt::output_file((folder / kLayoutFile).string())) {}

  void write(std::string_view dump, std::span<const Wave> waves, Span picoseconds) {
    const double per_pixel = ratio(std::max<Count>(picoseconds.size(), 1), kWindowWidth - kNamesWidth - kFrameWidth);
    file_.print("[*] atlasim waves 1\n[dumpfile] \"{0}/{1}\"\n[savefile] \"{0}/{2}\"\n", kNominalFolder, dump,
                kLayoutFile);
    file_.print("[timestart] {}\n[size] {} {}\n*{:.4f} -1\n[signals_width] {}\n[sst_expanded] 0\n", picoseconds.begin,
                kWindowWidth, kWindowHeight, -std::log2(per_pixel * kPixelsPerZoomUnit), kNamesWidth);
    for (const WaveGroup& group : group_waves(waves)) add(group);
    file_.close();
  }

 private:
  void add(const WaveGroup& group) {
    const unsigned closed = group.is_open ? 0U : kDrawClosed;
    file_.print("@{:x}\n-{}\n", kDrawGroupBegin | kDrawBlank | closed, group.title);
    for (const Wave* wave : group.waves) add(*wave);
    file_.print("@{:x}\n-{}\n", kDrawGroupEnd | kDrawBlank | (group.is_open ? 0U : closed | kDrawCollapsed),
                group.title);
  }

  void add(const Wave& wave) {
    file_.print("@{:x}\n", style_of(wave));
    if (!wave.labels.empty()) {
      const std::size_t filter = filter_for(wave);
      file_.print("^{} {}/{}\n", filter, kNominalFolder, filter_file(filter));
    }
    // Without an alias, GTKWave shows only the last part of a name.
    if (wave.kind) {
      file_.print("+{{{0}}} {0}[{1}:0]\n", wave.name, wave.width() - 1);
    } else {
      file_.print("+{{{0}}} {0}\n@{1:x}\n-\n", wave.name, kDrawTaller);
    }
  }

  static unsigned style_of(const Wave& wave) {
    constexpr unsigned kPlot = kDrawDecimal | kDrawSteps | kDrawFullScale;
    if (!wave.labels.empty()) return kDrawDecimal | kDrawFiltered;
    if (!wave.kind) return kPlot;
    switch (*wave.kind) {
      case Probes::Kind::level: return kPlot;
      case Probes::Kind::flags: return kDrawBinary;
      case Probes::Kind::address: return kDrawHex;
      default: return kDrawDecimal;
    }
  }

  static std::string filter_file(std::size_t number) { return fmt::format("waves.filters/{}.txt", number); }

  /// The number, from 1, of the filter for a wave's labels, which is written on first use.
  std::size_t filter_for(const Wave& wave) {
    const auto [filter, is_new] = filters_.try_emplace(wave.labels, filters_.size() + 1);
    if (is_new) {
      const std::filesystem::path path = folder_ / filter_file(filter->second);
      std::filesystem::create_directories(path.parent_path());
      fmt::ostream file = fmt::output_file(path.string());
      for (std::size_t value = 0; value < wave.labels.size(); ++value) {
        file.print("{} ?{}?{}\n", value, colour_of(wave, value), wave.labels[value]);
      }
      file.close();
    }
    return filter->second;
  }

  std::filesystem::path folder_;
  fmt::ostream file_;
  std::map<std::vector<std::string>, std::size_t> filters_;
};

}  // namespace

void write_gtkwave_layout(const std::filesystem::path& folder, std::string_view dump, std::span<const Wave> waves,
                          Span picoseconds) {
  LayoutWriter(folder).write(dump, waves, picoseconds);
}

}  // namespace atlasim
