// Has the command store the bodies that an open file needs from other files.
// The next analysis of that file then uses them.

#include "analysis/link/StoredLibrary.h"
#include "driver/nvcc/Installation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <chrono>
#include <mutex>

using namespace llvm;

namespace cudatidy {

/// A call that is typed but not saved is missed again at each keystroke.
constexpr std::chrono::seconds PauseBetweenRuns(20);

/// One run goes on at a time. A file that is passed over asks again when it is
/// next analysed.
static void runCommandOn(StringRef File) {
  static std::mutex Guard;
  static sys::ProcessInfo Running;
  static StringMap<std::chrono::steady_clock::time_point> Started;
  const std::scoped_lock Lock(Guard);
  if (Running.Pid && sys::Wait(Running, 0, nullptr, nullptr, true).Pid == 0)
    return;
  Running = {};
  const auto Now = std::chrono::steady_clock::now();
  const auto [Last, IsNew] = Started.try_emplace(File);
  if (!IsNew && Now - Last->second < PauseBetweenRuns)
    return;
  Last->second = Now;
  const std::string Command =
      (sys::path::parent_path(nvcc::programPath()) + "/cuda-tidy").str();
  const std::optional<StringRef> Nowhere = "";
  Running = sys::ExecuteNoWait(Command, {Command, "-j1", File}, std::nullopt,
                               {Nowhere, Nowhere, Nowhere});
}

[[maybe_unused]] static const auto Registration = link::StoredLibrary::OnMiss =
    runCommandOn;

} // namespace cudatidy
