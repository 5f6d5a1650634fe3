#include "analysis/cache/Stamp.h"
#include "llvm/ADT/StableHashing.h"
#include <ctime>
#include <sys/stat.h>

namespace cudatidy::cache {

uint64_t stampOf(const llvm::Twine &Path, llvm::sys::fs::UniqueID Seen) {
  constexpr time_t SettlingSeconds = 2;
  const time_t Now = std::time(nullptr);
  // LLVM's status has no change time.
  struct stat Info = {};
  if (::stat(Path.str().c_str(), &Info) != 0 ||
      llvm::sys::fs::UniqueID(Info.st_dev, Info.st_ino) != Seen ||
      Info.st_ctim.tv_nsec == 0 || Info.st_ctim.tv_sec + SettlingSeconds > Now)
    return 0;
  const uint64_t Parts[] = {Info.st_dev,
                            Info.st_ino,
                            uint64_t(Info.st_size),
                            uint64_t(Info.st_ctim.tv_sec),
                            uint64_t(Info.st_ctim.tv_nsec),
                            uint64_t(Info.st_mtim.tv_sec),
                            uint64_t(Info.st_mtim.tv_nsec)};
  return llvm::stable_hash_combine(Parts);
}

} // namespace cudatidy::cache
