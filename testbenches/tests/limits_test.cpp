// Input past a limit of docs/limits.md is refused under a cap on memory and time, and trouble on the host
// leaves earlier results whole.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

#include "platforms/yaml.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

namespace fs = std::filesystem;

const std::string kTinyAdd = "kernel: add\ndtype: fp32\nshape: [8, 512]\n";

void cap(int resource, rlim_t limit) {
  const rlimit both{limit, limit};
  ASSERT_EQ(setrlimit(resource, &both), 0);
}

/// The programs that `body` starts get 512 MiB and a few seconds.
void under_caps(const std::function<void()>& body) {
  const auto capped = [&] {
#ifdef __SANITIZE_ADDRESS__  // The sanitizer reserves terabytes of addresses, and is slow.
    cap(RLIMIT_CPU, 60);
#else
    cap(RLIMIT_AS, 512 * kMiB);
    cap(RLIMIT_CPU, 10);
#endif
    body();
    return std::string();
  };
  EXPECT_EQ(in_child(capped), "");
}

std::string repeated(const std::string& text, Count times) {
  std::string all;
  for (Count i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Limits, YamlOfAnySizeOrShapeIsRefusedQuickly) {
  under_caps([] {
    const Scratch scratch;
    const std::string full = kTinyAdd + std::string(kMaxYamlBytes - kTinyAdd.size(), '\n');
    scratch.run(full);
    EXPECT_CONTAINS(scratch.refusal(full + "\n"), "larger than 1024 KiB");
    EXPECT_CONTAINS(scratch.atlasim({"run", "/dev/zero"}).err, "larger than");
    EXPECT_CONTAINS(scratch.refusal("a: " + repeated("[", 100'000)), "nested more than 16 deep");
    EXPECT_CONTAINS(scratch.refusal(repeated("{a: ", 17) + "1" + repeated("}", 17)), "nested more than 16 deep");
    EXPECT_CONTAINS(scratch.refusal("a: &a {b: *a}"), "nested more than 16 deep");
    std::string laughs = "a0: &a0 [1, 1]\n";
    for (int i = 1; i < 12; ++i) {
      laughs += fmt::format("a{0}: &a{0} [{1}]\n", i, repeated(fmt::format("*a{}, ", i - 1), 9));
    }
    EXPECT_CONTAINS(scratch.refusal(laughs), "aliases expanded");
    EXPECT_CONTAINS(scratch.refusal("a: &a " + std::string(500'000, 'x') + "\nb: [" + repeated("*a,", 10'000) + "]"),
                    "aliases expanded");
    EXPECT_CONTAINS(scratch.refusal("a: [" + repeated("1,", kMaxYamlNodes) + "]"), "more than 200000 values");
    EXPECT_CONTAINS(scratch.refusal("\n, a"), ":2: not valid YAML");
    EXPECT_CONTAINS(scratch.refusal(kTinyAdd, {"--set", "l2.ways=[1],"}), "not valid YAML");
    EXPECT_CONTAINS(
        scratch.refusal(kTinyAdd + "platform:\n  base: atlas-a2\n  ? " + repeated("a.", 400'000) + "\n  : 1"),
        "a key is longer");
    scratch.write("loop.yaml", "base: loop.yaml");
    EXPECT_CONTAINS(scratch.refusal(kTinyAdd, {"--platform", "loop.yaml"}), "loop?");
  });
}

TEST(Limits, WhatNoMemoryHoldsIsRefusedQuickly) {
  under_caps([] {
    const Scratch scratch;
    EXPECT_CONTAINS(scratch.refusal("{kernel: add, dtype: fp32, shape: [131072, 131072]}"), "does not fit");
    EXPECT_CONTAINS(scratch.refusal("{kernel: add, dtype: fp32, shape: [4294967296, 4294967296]}"), "do not fit");
    EXPECT_CONTAINS(scratch.refusal("{kernel: matmul, dtype: fp16, shape: {m: 4294967296, n: 4294967296, k: 1}}"),
                    "fit");
    EXPECT_CONTAINS(scratch.refusal(kTinyAdd, {"--set", "l2.capacity=1 TiB"}), "l2.capacity");
    EXPECT_CONTAINS(scratch.refusal(kTinyAdd, {"--set", "l2={capacity: 8 GiB, line_size: 128, fetch_size: 128}"}),
                    "lines");
    EXPECT_CONTAINS(scratch.refusal(kTinyAdd, {"--set", "dram={stacks: 32, rows: 1048576}"}), "at most 1024 GiB");
    EXPECT_CONTAINS(scratch.refusal("{kernel: add, dtype: fp32, shape: [262144, 131072]}",
                                    {"--check-data", "--set", "dram.stacks=32"}),
                    "this machine has");
    EXPECT_CONTAINS(scratch.refusal("{kernel: trace, file: /dev/zero}"), "plain, readable file");
  });
}

TEST(Limits, LongTrafficRunsInLittleMemory) {
  under_caps([] {
    const Scratch scratch;
    // All to one channel, so that the others read as far ahead as they may; then all over the memory.
    scratch.run("{platform: hbm2-stack, kernel: traffic, pattern: row_conflict, requests: 300000}");
    scratch.run("{platform: hbm2-stack, kernel: traffic, pattern: random, requests: 20000}", {"--check-data"});
  });
}

/// A folder with the results of one run.
class EarlierResults : public testing::Test {
 protected:
  EarlierResults() {
    scratch_.run(kTinyAdd, {"--waves"});
    before_ = files();
  }

  /// Hidden files are the program's own.
  [[nodiscard]] std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> all;
    for (auto entry = fs::recursive_directory_iterator(scratch_ / "run"); entry != end(entry); ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        all[entry->path()] = read_text(entry->path());
      }
    }
    return all;
  }

  const Scratch scratch_;
  std::map<fs::path, std::string> before_;
};

TEST_F(EarlierResults, SurviveAFullDisk) {
  for (const Arguments& options : {Arguments{}, {"--waves"}, {"--dram-commands"}, {"--dram-trace", "dramsys"}}) {
    const std::string message = in_child([&] {
      std::signal(SIGXFSZ, SIG_IGN);  // Writes then fail, as they do on a full disk.
      cap(RLIMIT_FSIZE, 1000);
      return scratch_.refusal("{kernel: add, dtype: fp16, shape: [64, 4096]}", options, 1);
    });
    EXPECT_CONTAINS(message, "cannot write");
    EXPECT_FALSE(message.starts_with("exception")) << message;
    EXPECT_TRUE(files() == before_);
  }
}

TEST_F(EarlierResults, SurviveARunIntoAReadOnlyFolder) {
  // Root may write anywhere, so it gives up that right.
  Arguments command{program(), "run", "workload.yaml", "--out", "run"};
  if (geteuid() == 0) command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override"});
  fs::permissions(scratch_ / "run", fs::perms::owner_write, fs::perm_options::remove);
  const Outcome outcome = scratch_.execute(command);
  fs::permissions(scratch_ / "run", fs::perms::owner_write, fs::perm_options::add);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "run: cannot write to this folder");
  EXPECT_TRUE(files() == before_);
}

TEST_F(EarlierResults, SurviveCtrlCAndKill) {
  const std::string endless = scratch_.write("long.yaml", "{kernel: traffic, pattern: random, requests: 1e9}");
  const fs::path log = scratch_ / "run/.atlasim-staging/dram-commands.log";
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    fs::remove(log);
    const pid_t child = fork();
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);
      cap(RLIMIT_CPU, 20);
      execl(program().c_str(), "atlasim", "run", endless.c_str(), "--dram-commands", "--out",
            (scratch_ / "run").c_str(), nullptr);
      _exit(127);
    }
    int status = 0;
    while (!fs::exists(log) || fs::is_empty(log)) {
      ASSERT_EQ(waitpid(child, &status, WNOHANG), 0);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    EXPECT_CONTAINS(scratch_.refusal(kTinyAdd), "another run is writing");
    kill(child, signal);
    waitpid(child, &status, 0);
    EXPECT_EQ(WTERMSIG(status), signal);
    EXPECT_TRUE(files() == before_);
  }
  scratch_.run(kTinyAdd, {"--waves"});
  EXPECT_FALSE(fs::exists(log.parent_path()));
}

}  // namespace
}  // namespace atlasim::test
