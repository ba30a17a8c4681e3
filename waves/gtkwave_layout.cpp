#include "waves/gtkwave_layout.h"

#include <fmt/os.h>

#include <algorithm>
#include <bit>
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
constexpr int kNamesWidth = 330;
constexpr int kFrameWidth = 70;
/// At zoom -z, GTKWave fits 2^z time units into this many pixels.
constexpr double kPixelsPerZoomUnit = 200;
/// GTKWave finds a save file's other files by their place relative to the path that it gives for itself.
constexpr std::string_view kNominalFolder = "/run-folder";

/// The parts of the layout, from the top.
enum class Section : std::uint8_t { picked, activity, plots, details, other_cores };

struct WaveGroup {
  Section section;
  std::string title;
  std::vector<const Wave*> waves{};
};

WaveGroup group_of(const Wave& wave) {
  const std::string scope = top_scope(wave.name);
  if (wave.was_picked) return {Section::picked, scope};
  if (!wave.kind) {
    if (scope == "pipes") return {Section::details, "pipes, over all cores"};
    return {Section::plots, "memory system"};
  }
  // A group for each signal sets the cores side by side.
  if (!is_first_of_its_kind(wave.name)) return {Section::other_cores, family_of(wave.name)};
  if (wave.labels.empty()) return {Section::details, scope + " queues and flags"};
  return {Section::activity, scope};
}

/// Leaves out what the user did not pick and has nothing to show, such as most pairs of pipes' flags.
std::vector<WaveGroup> group_waves(std::span<const Wave> waves) {
  std::vector<WaveGroup> groups;
  for (const Wave& wave : waves) {
    if (wave.peak == 0 && !wave.was_picked) continue;
    const WaveGroup wanted = group_of(wave);
    auto group = std::ranges::find_if(
        groups, [&](const WaveGroup& each) { return each.section == wanted.section && each.title == wanted.title; });
    if (group == groups.end()) group = groups.insert(group, wanted);
    group->waves.push_back(&wave);
  }
  std::ranges::stable_sort(groups, {}, &WaveGroup::section);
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
    const bool is_open = group.section != Section::other_cores;
    const unsigned closed = is_open ? 0U : kDrawClosed;
    file_.print("@{:x}\n-{}\n", kDrawGroupBegin | kDrawBlank | closed, group.title);
    for (const Wave* wave : group.waves) add(*wave);
    file_.print("@{:x}\n-{}\n", kDrawGroupEnd | kDrawBlank | (is_open ? 0U : closed | kDrawCollapsed), group.title);
  }

  void add(const Wave& wave) {
    file_.print("@{:x}\n", style_of(wave));
    if (!wave.labels.empty()) {
      const std::size_t filter = filter_for(wave);
      file_.print("^{} {}/{}\n", filter, kNominalFolder, filter_file(filter));
    }
    file_.print("+{{{}}} {}", caption_of(wave), wave.name);
    if (wave.kind) {
      file_.print("[{}:0]\n", wave.width() - 1);
    } else {
      file_.print("\n@{:x}\n-\n", kDrawTaller);
    }
  }

  /// GTKWave draws no scale for a plot, and shows a name only from its last dot.
  static std::string caption_of(const Wave& wave) {
    std::string name = fmt::to_string(fmt::join(name_parts(wave.name), " "));
    if (wave.kind && wave.kind != Probes::Kind::level) return name;
    const double peak = wave.kind ? static_cast<double>(wave.peak) : std::bit_cast<double>(wave.peak);
    if (wave.name.ends_with("share")) return fmt::format("{} (max {:.0f}%)", name, 100 * peak);
    if (peak > 0 && peak < 1) return fmt::format("{} (max {:.0f}/1000)", name, std::ceil(1000 * peak));
    return fmt::format("{} (max {:.0f})", name, std::ceil(peak));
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
