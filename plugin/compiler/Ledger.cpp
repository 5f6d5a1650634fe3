#include "plugin/compiler/Ledger.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using namespace llvm;

namespace cudatidy {

/// Identifies the compiler driver that started this pass, or is empty if none
/// did. Process numbers come round again, so the start time is a part.
static std::string runningDriver() {
  const std::string Parent = formatv("/proc/{0}", getppid());
  const auto Status = MemoryBuffer::getFileAsStream(Parent + "/stat");
  if (!Status || !sys::fs::equivalent(Parent + "/exe", "/proc/self/exe"))
    return "";
  // See proc(5). The count starts after the name, which may hold spaces.
  constexpr size_t StartTime = 19;
  SmallVector<StringRef, 64> Fields;
  (*Status)->getBuffer().rsplit(") ").second.split(Fields, ' ');
  return Fields.size() > StartTime ? Parent + " " + Fields[StartTime].str()
                                   : "";
}

Ledger::Ledger(const clang::CompilerInstance &Compiler)
    : IsLastPass(!Compiler.getLangOpts().CUDAIsDevice) {
  const std::string Driver = Compiler.getLangOpts().CUDA ? runningDriver() : "";
  if (Driver.empty())
    return;
  const StringRef File = Compiler.getFrontendOpts().Inputs.front().getFile();
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  Path = formatv("{0}/cuda-tidy-{1:x-}", Folder,
                 xxh3_64bits(Driver + " " + File.str()));
  if (const auto Text = MemoryBuffer::getFile(Path))
    for (const StringRef Entry : split((*Text)->getBuffer(), '\0'))
      add(Entry);
}

Ledger::~Ledger() {
  if (Path.empty())
    return;
  // A ledger that cannot be kept only makes a finding appear twice.
  if (IsLastPass) {
    std::ignore = sys::fs::remove(Path);
  } else if (!Entries.empty()) {
    consumeError(writeToOutput(Path, [&](raw_ostream &Out) {
      Out << join(Entries.keys(), StringRef("\0", 1));
      return Error::success();
    }));
  }
}

} // namespace cudatidy
