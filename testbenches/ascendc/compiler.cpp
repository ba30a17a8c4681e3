#include "testbenches/ascendc/compiler.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <sstream>

#include "models/common/errors.h"
#include "testbenches/ascendc/cache.h"
#include "testbenches/common/child_program.h"
#include "testbenches/common/files.h"

namespace atlasim::ascendc {
namespace {

namespace fs = std::filesystem;

constexpr Bytes kMaxIncludedBytes = 256 * kMiB;
constexpr std::size_t kMaxErrorLines = 12;

std::vector<std::string> compiler_command(const std::string& headers) {
  const char* compiler = std::getenv("CXX");
  // Huawei's compiler is a Clang that lets much pass, hence the lenient options.
  return {compiler == nullptr || *compiler == 0 ? "c++" : compiler,
          "-std=gnu++20",
          "-O1",
          "-shared",
          "-fPIC",
          "-pipe",
          "-w",
          "-fpermissive",
          "-Wno-narrowing",
          "-fno-strict-aliasing",
          "-fwrapv",
          "-fvisibility=hidden",
          "-fstack-clash-protection",
          "-fmax-errors=5",
          "-Wl,-z,defs,-Bsymbolic",
          "-I" + headers};
}

/// The compiler's errors without the candidates and contexts that surround them.
std::string summarise(const std::string& log, const std::string& headers) {
  const auto has_any = [](const std::string& text, std::initializer_list<const char*> signs) {
    return std::ranges::any_of(signs, [&](const char* sign) { return boost::contains(text, sign); });
  };
  std::vector<std::string> lines;
  std::istringstream stream(boost::erase_all_copy(log, headers + "/"));
  for (std::string line; std::getline(stream, line) && lines.size() < kMaxErrorLines;) {
    if (has_any(line, {"error: ", "required from here", "undefined reference"})) lines.push_back(line.substr(0, 400));
  }
  if (lines.empty()) return fmt::format("{}Ascend C needs g++ 12 or later, as `c++` or in CXX", log.substr(0, 1000));
  std::string errors = boost::join(lines, "\n  ");
  if (has_any(errors,
              {"a member of", "no member named", "not declared", "does not name", "no matching", "No such file"})) {
    errors += "\n  If that name is Ascend C's own, it is not supported: docs/ascend-c-support.md lists those that are.";
  }
  return errors;
}

/// The files that a rule for `make` depends on, a line each.
std::string dependencies(std::string rule, const fs::path& generated) {
  rule.erase(0, rule.find(':') + 1);
  for (const auto& [from, to] :
       {std::pair{"\\\n", ""}, {"\\ ", "\t"}, {"\\#", "#"}, {"$$", "$"}, {" ", "\n"}, {"\t", " "}}) {
    boost::replace_all(rule, from, to);
  }
  std::string files;
  std::istringstream stream(rule);
  for (std::string file; std::getline(stream, file);) {
    if (!file.empty() && file != generated) files += file + '\n';
  }
  return files;
}

/// The library's name in the cache, which changes with any of `files`.
fs::path library_name(const fs::path& stem, const std::string& files) {
  std::string digests;
  std::istringstream stream(files);
  for (std::string file; std::getline(stream, file);) {
    digests += fs::exists(file) ? digest(read_file(file, kMaxIncludedBytes)) : "?";
  }
  return fmt::format("{}-{}.so", stem.string(), digest(digests));
}

}  // namespace

fs::path compile(const std::string& cpp, const std::vector<std::string>& options) {
  const fs::path folder = unpack_headers();
  const std::string headers = (folder / "include").string();
  std::vector<std::string> command = compiler_command(headers);
  command.insert(command.end(), options.begin(), options.end());
  const fs::path stem = folder / digest(fmt::format("{}\n{}", fmt::join(command, "\n"), cpp));
  const fs::path list = stem.string() + ".files";
  if (fs::exists(list)) {
    fs::path cached = library_name(stem, read_file(list, kMaxIncludedBytes));
    if (fs::exists(cached)) return cached;
  }

  const TemporaryFolder workshop(folder / "partial-");
  const fs::path unit = workshop / "kernel.cpp";
  write_file(unit, cpp);
  command.insert(command.end(),
                 {"-MMD", "-MT", "kernel", "-MF", workshop / "rule", unit, "-o", workshop / "kernel.so"});
  command.insert(command.begin(), {"env", "LC_ALL=C"});  // Its messages are read in English.
  if (run_program(command, "/dev/null", workshop / "log") != 0) {
    throw InputError("does not compile:\n  {}", summarise(read_file(workshop / "log", kMaxIncludedBytes), headers));
  }
  const std::string files = dependencies(read_file(workshop / "rule", kMaxIncludedBytes), unit);
  fs::path built = library_name(stem, files);
  fs::rename(workshop / "kernel.so", built);
  write_file(workshop / "files", files);
  fs::rename(workshop / "files", list);
  return built;
}

}  // namespace atlasim::ascendc
