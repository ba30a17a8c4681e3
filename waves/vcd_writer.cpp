#include "waves/vcd_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "waves/signal_name.h"

namespace atlasim {
namespace {

constexpr Bytes kVcdBufferBytes = 64 * kKiB;

/// Letters alone, so that no identifier can look like a keyword or a time stamp.
std::string vcd_identifier(std::size_t index) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string identifier(1, kLetters[index % kLetters.size()]);
  while ((index /= kLetters.size()) > 0) identifier += kLetters[index % kLetters.size()];
  return identifier;
}

}  // namespace

VcdWriter::VcdWriter(const std::filesystem::path& path, std::span<const Variable> variables,
                     std::span<const std::string> comments) {
  file_.exceptions(std::ios::failbit | std::ios::badbit);
  file_.open(path, std::ios::binary);
  fmt::format_to(fmt::appender(text_), "$version atlasim waves 1 $end\n$timescale 1 ps $end\n");
  for (const std::string& comment : comments) fmt::format_to(fmt::appender(text_), "$comment {} $end\n", comment);
  for (const Variable& variable : variables) codes_.push_back({vcd_identifier(codes_.size()), variable.width});
  declare(variables);
}

void VcdWriter::declare(std::span<const Variable> variables) {
  // Sorted by name, the variables of a scope lie together, and each scope opens once.
  std::vector<std::size_t> order(variables.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) -> const std::string& { return variables[i].name; });

  const fmt::appender out(text_);
  std::vector<std::string> open;
  const auto enter = [&](const std::vector<std::string>& scopes) {
    const auto [to_close, to_open] = std::ranges::mismatch(open, scopes);
    std::for_each(to_close, open.end(), [&](const std::string&) { fmt::format_to(out, "$upscope $end\n"); });
    std::for_each(to_open, scopes.end(),
                  [&](const std::string& scope) { fmt::format_to(out, "$scope module {} $end\n", scope); });
    open = scopes;
  };
  for (const std::size_t i : order) {
    std::vector<std::string> scopes = name_parts(variables[i].name);
    const std::string leaf = scopes.back();
    scopes.pop_back();
    enter(scopes);
    const auto& [identifier, width] = codes_[i];
    if (width == kReal) {
      fmt::format_to(out, "$var real 64 {} {} $end\n", identifier, leaf);
    } else {
      fmt::format_to(out, "$var wire {} {} {} [{}:0] $end\n", width, identifier, leaf, width - 1);
    }
  }
  enter({});
  fmt::format_to(out, "$enddefinitions $end\n");
}

void VcdWriter::write(Count picoseconds, std::size_t variable, std::uint64_t value) {
  advance_to(picoseconds);
  const auto& [identifier, width] = codes_[variable];
  if (width == kReal) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("r{:.5g} {}\n"), std::bit_cast<double>(value), identifier);
  } else {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("b{:b} {}\n"), value & low_bits(width), identifier);
  }
  if (text_.size() >= kVcdBufferBytes) flush();
}

void VcdWriter::close(Count picoseconds) {
  advance_to(time_ == kNever ? picoseconds : std::max(picoseconds, time_ + 1));
  flush();
  file_.close();
}

void VcdWriter::advance_to(Count picoseconds) {
  if (picoseconds == time_) return;
  time_ = picoseconds;
  fmt::format_to(fmt::appender(text_), FMT_COMPILE("#{}\n"), picoseconds);
}

void VcdWriter::flush() {
  file_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
  flushed_ += text_.size();
  text_.clear();
}

}  // namespace atlasim
