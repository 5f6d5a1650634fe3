// Forks the workers and collects their answers.

#include "driver/lint/Workers.h"
#include "driver/lint/Interruption.h"
#include "driver/project/Options.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cudatidy::lint {

static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("n"),
         cl::desc("Files to analyse at once (default: the cores available)"),
         cl::cat(project::optionCategory()));

static cl::opt<unsigned> TimeLimit(
    "time-limit", cl::init(600), cl::value_desc("seconds"),
    cl::desc("CPU time after which a file is reported as not analysed "
             "(default: 600; 0 for no limit)"),
    cl::cat(project::optionCategory()));

static void limit(int Resource, rlim_t Most) {
  rlimit Limit{};
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Most, Limit.rlim_max);
  setrlimit(Resource, &Limit);
}

/// A worker touches all its memory for the first time, and in small pages that
/// is a tenth of its work. So the heap is grown at once, and asked to use large
/// ones. Only what is touched becomes resident.
static void useLargePages() {
  constexpr size_t Bytes = 256 << 20, Page = 2 << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 2 * Bytes);
  void *Heap = aligned_alloc(Page, Bytes);
  madvise(Heap, Bytes, MADV_HUGEPAGE);
  free(Heap);
}

[[noreturn]] static void work(function_ref<std::string()> Task, int Pipe,
                              pid_t Parent) {
  // However the command ends, no worker outlives it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  InterruptionGuard::release();
  limit(RLIMIT_CORE, 0);
  if (TimeLimit)
    limit(RLIMIT_CPU, TimeLimit);
  // Clang and the engines recurse as deep as the code nests. The stack grows on
  // demand, up to the gap that the kernel leaves below it.
  constexpr rlim_t StackBytes = 120 << 20;
  limit(RLIMIT_STACK, StackBytes);
  useLargePages();
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  Out << Task();
  Out.flush();
  // The parent's buffers and destructors are not this process's to run.
  _exit(Out.has_error());
}

static Error interruption() {
  return errorCodeToError(make_error_code(std::errc::interrupted));
}

void Workers::start(function_ref<std::string()> Task, Done Then) {
  while (Busy.size() >= hardware_concurrency(Jobs).compute_thread_count())
    waitForOne();
  if (isInterrupted())
    return Then(interruption());
  int Ends[2];
  if (pipe(Ends) != 0)
    return Then(errorCodeToError(errnoAsErrorCode()));
  const pid_t Parent = getpid(), Process = fork();
  if (Process == 0)
    work(Task, Ends[1], Parent);
  const std::error_code Failed = errnoAsErrorCode();
  close(Ends[1]);
  if (Process > 0)
    return Busy.push_back({Process, Ends[0], std::move(Then)});
  close(Ends[0]);
  Then(errorCodeToError(Failed));
}

static Error causeOfDeath(int Status) {
  if (!WIFSIGNALED(Status))
    return createStringError("the analysis ended with status " +
                             Twine(WEXITSTATUS(Status)));
  if (WTERMSIG(Status) == SIGXCPU)
    return createStringError(std::errc::timed_out,
                             "the analysis took more than %u s of CPU time",
                             TimeLimit.getValue());
  return createStringError("the analysis crashed (" +
                           Twine(strsignal(WTERMSIG(Status))) + ")");
}

/// Reads what is waiting in \p Pipe. False once the worker has closed it.
static bool receive(int Pipe, std::string &Output) {
  char Buffer[1 << 16];
  const ssize_t Size =
      sys::RetryAfterSignal(-1, read, Pipe, &Buffer, sizeof(Buffer));
  if (Size > 0)
    Output.append(Buffer, Size);
  return Size > 0;
}

void Workers::waitForOne() {
  SmallVector<pollfd> Pipes;
  for (const Running &Worker : Busy)
    Pipes.push_back({Worker.Pipe, POLLIN, 0});
  while (true) {
    if (isInterrupted())
      for (const Running &Worker : Busy)
        kill(Worker.Process, SIGKILL);
    // The limit is for a signal that comes just before the wait.
    constexpr int Milliseconds = 1000;
    if (poll(Pipes.data(), Pipes.size(), Milliseconds) <= 0)
      continue;
    for (size_t I = 0; I < Busy.size(); ++I) {
      if (!Pipes[I].revents || receive(Busy[I].Pipe, Busy[I].Output))
        continue;
      Running Ended = std::move(Busy[I]);
      Busy.erase(Busy.begin() + static_cast<ptrdiff_t>(I));
      close(Ended.Pipe);
      int Status = 0;
      sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
      if (Status != 0)
        return Ended.Then(isInterrupted() ? interruption()
                                          : causeOfDeath(Status));
      return Ended.Then(std::move(Ended.Output));
    }
  }
}

void Workers::finish() {
  while (!Busy.empty())
    waitForOne();
}

} // namespace cudatidy::lint
