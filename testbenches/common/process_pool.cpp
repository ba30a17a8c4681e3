#include "testbenches/common/process_pool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>
#include <system_error>
#include <thread>

namespace atlasim {
namespace {

/// The exit status of a task that returned. Users' kernels run inside, and may call `exit(0)`.
constexpr int kTaskReturned = 100;

int checked_call(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

[[noreturn]] void be_the_task(const std::function<std::string()>& task, int reply, pid_t parent, unsigned timeout) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  for (const int number : {SIGINT, SIGTERM, SIGALRM}) static_cast<void>(std::signal(number, SIG_DFL));
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  alarm(timeout);
  int status = kTaskReturned;
  std::string text;
  try {
    text = task();
  } catch (const std::exception& error) {
    text = error.what();
    status = 1;
  }
  _exit(write(reply, text.data(), text.size()) == std::ssize(text) ? status : 1);
}

TaskEnd read_task_end(int status, int reply, unsigned timeout) {
  std::string text(static_cast<std::size_t>(lseek(reply, 0, SEEK_END)), '\0');
  checked_call(static_cast<int>(pread(reply, text.data(), text.size(), 0)), "reading a task's reply");
  close(reply);
  if (WIFSIGNALED(status)) {
    return {false, WTERMSIG(status) == SIGALRM ? fmt::format("still running after {} s", timeout)
                                               : fmt::format("crashed: {}", strsignal(WTERMSIG(status)))};
  }
  if (WEXITSTATUS(status) == kTaskReturned) return {true, text};
  return {false, text.empty() ? fmt::format("ended early, with exit status {}", WEXITSTATUS(status)) : text};
}

}  // namespace

Count ProcessPool::all_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

void ProcessPool::run(Count count, const std::function<std::string(Count)>& task,
                      const std::function<void(Count, const TaskEnd&)>& on_end) const {
  struct Running {
    Count index;
    int reply;  ///< A file in memory: unlike a pipe, it never blocks its writer.
  };
  std::map<pid_t, Running> running;
  const pid_t parent = getpid();
  for (Count next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < jobs) {
      const int reply = checked_call(memfd_create("reply", MFD_CLOEXEC), "starting a process");
      static_cast<void>(std::fflush(nullptr));
      const pid_t child = checked_call(fork(), "starting a process");
      if (child == 0) be_the_task([&] { return task(next); }, reply, parent, timeout_seconds);
      running[child] = {next++, reply};
      continue;
    }
    int status = 0;
    if (const auto ended = running.extract(checked_call(wait(&status), "waiting for a process"))) {
      on_end(ended.mapped().index, read_task_end(status, ended.mapped().reply, timeout_seconds));
    }
  }
}

}  // namespace atlasim
