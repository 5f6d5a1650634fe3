// Reads and writes the cache's files.

#include "driver/cache/Store.h"
#include "analysis/cache/Entries.h"
#include "analysis/cache/Stamp.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <link.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cudatidy::cache {

static cl::opt<std::string>
    CacheDir("cache-dir", cl::value_desc("folder"),
             cl::desc("Where to keep results and precompiled headers "
                      "(default: ~/.cache/cuda-tidy)"),
             cl::cat(project::optionCategory()));

static cl::opt<bool> NoCache("no-cache",
                             cl::desc("Neither read nor write the cache"),
                             cl::cat(project::optionCategory()));

static cl::opt<unsigned>
    CacheSize("cache-size", cl::init(2048), cl::value_desc("MiB"),
              cl::desc("The cache's size bound (default: 2048)"),
              cl::cat(project::optionCategory()));

static std::unique_ptr<MemoryBuffer> open(const Twine &Path) {
  auto Bytes = MemoryBuffer::getFile(Path, false, false);
  return Bytes ? std::move(*Bytes) : MemoryBuffer::getMemBuffer("");
}

/// Among the program's notes is the linker's hash of all its code, Clang's too.
static std::string buildId() {
  auto OfProgram = [](dl_phdr_info *Program, size_t, void *Out) {
    for (const auto &Segment :
         ArrayRef(Program->dlpi_phdr, Program->dlpi_phnum))
      if (Segment.p_type == PT_NOTE)
        static_cast<std::string *>(Out)->append(
            llvm::bit_cast<const char *>(Program->dlpi_addr + Segment.p_vaddr),
            Segment.p_memsz);
    return 1;
  };
  std::string Notes;
  dl_iterate_phdr(OfProgram, &Notes);
  return Notes;
}

std::string keyOf(ArrayRef<std::string> Parts) {
  static const std::string Build = buildId();
  return hashOf(Build + '\0' + join(Parts, StringRef("\0", 1)));
}

Store::Store() {
  const std::string Path =
      CacheDir.empty() ? defaultFolder() : CacheDir.getValue();
  if (!NoCache &&
      !sys::fs::create_directories(Path, true, sys::fs::owner_all) &&
      sys::fs::is_directory(Path) && sys::fs::can_write(Path))
    Folder = nvcc::realPath(Path);
  else
    useTemporaryFolder();
}

/// A process of its own removes the folder once nobody holds the other end of
/// its pipe, so that not even a kill leaves precompiled headers behind.
void Store::useTemporaryFolder() {
  SmallString<128> Path;
  int Ends[2];
  if (pipe(Ends) != 0)
    return;
  if (!sys::fs::createUniqueDirectory("cuda-tidy", Path))
    Folder = nvcc::realPath(Path);
  Janitor = fork();
  if (Janitor == 0) {
    setsid();
    for (const int Open : {Ends[1], STDOUT_FILENO, STDERR_FILENO})
      close(Open);
    char Never = 0;
    sys::RetryAfterSignal(-1, ::read, Ends[0], &Never, 1);
    _exit(!Folder.empty() && sys::fs::remove_directories(Folder));
  }
  close(Ends[0]);
  Lifeline = Ends[1];
}

Store::~Store() {
  if (Lifeline >= 0)
    close(Lifeline);
  if (Janitor > 0)
    sys::RetryAfterSignal(-1, waitpid, Janitor, nullptr, 0);
}

std::string Store::pathOf(const Twine &Key) const {
  return pathOfEntry(Folder, Key);
}

/// Writes under another name first, so that nobody reads half a file.
static bool replace(StringRef Path, const Twine &Bytes) {
  if (Path.empty())
    return false;
  Expected<sys::fs::TempFile> File =
      sys::fs::TempFile::create(Path + "-%%%%%%%%");
  if (!File)
    return !errorToBool(File.takeError());
  raw_fd_ostream Out(File->FD, /*shouldClose=*/false);
  Out << Bytes;
  Out.flush();
  const bool Full = Out.has_error();
  Out.clear_error();
  return !errorToBool(Full ? File->discard() : File->keep(Path)) && !Full;
}

std::optional<std::string> Store::read(StringRef Key) const {
  return readEntry(Folder, Key);
}

void Store::write(StringRef Key, StringRef Bytes) const {
  replace(pathOf(Key), hashOf(Bytes) + Bytes);
}

std::string Store::putFile(StringRef Bytes) const {
  const std::string Path = pathOf(hashOf(Bytes));
  return replace(Path, Bytes) ? Path : "";
}

bool Store::isIntact(StringRef Path) const {
  sys::fs::UniqueID File;
  if (sys::fs::getUniqueID(Path, File))
    return false;
  const uint64_t Stamp = stampOf(Path, File);
  const std::string Vouched = hashOf(Path) + ".stamp";
  if (Stamp && read(Vouched) == utostr(Stamp))
    return true;
  if (Path != pathOf(hashOf(open(Path)->getBuffer())))
    return false;
  if (Stamp)
    write(Vouched, utostr(Stamp));
  return true;
}

void Store::exclusively(StringRef Key, function_ref<void()> Work) const {
  // The lock only saves work, so a file system without locks does no harm.
  int Lock = -1;
  if (!sys::fs::openFileForWrite(pathOf(Key + ".lock"), Lock,
                                 sys::fs::CD_OpenAlways))
    std::ignore = sys::fs::lockFile(Lock);
  Work();
  std::ignore = sys::fs::remove(pathOf(Key + ".lock"));
  if (Lock >= 0)
    close(Lock);
}

void Store::trim() const {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  Policy.MaxSizeBytes = std::max<uint64_t>(uint64_t{CacheSize} << 20, 1);
  if (!Folder.empty())
    pruneCache(Folder, Policy);
}

} // namespace cudatidy::cache
