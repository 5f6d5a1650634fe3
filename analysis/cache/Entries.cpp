#include "analysis/cache/Entries.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudatidy::cache {

constexpr size_t HashLength = 32;

std::string defaultFolder() {
  SmallString<128> Path;
  if (sys::path::cache_directory(Path))
    sys::path::append(Path, "cuda-tidy");
  return Path.str().str();
}

std::string hashOf(StringRef Bytes) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, HashLength / 2) +
         utohexstr(Hash.low64, true, HashLength / 2);
}

/// pruneCache touches only files with this prefix, whatever else is there.
std::string pathOfEntry(StringRef Folder, const Twine &Key) {
  return Folder.empty() ? "" : (Folder + "/llvmcache-" + Key).str();
}

std::optional<std::string> readEntry(StringRef Folder, StringRef Key) {
  const auto Entry =
      MemoryBuffer::getFile(pathOfEntry(Folder, Key), false, false);
  const StringRef Whole = Entry ? (*Entry)->getBuffer() : "";
  const StringRef Bytes = Whole.substr(HashLength);
  if (!Whole.starts_with(hashOf(Bytes)))
    return std::nullopt;
  return Bytes.str();
}

} // namespace cudatidy::cache
