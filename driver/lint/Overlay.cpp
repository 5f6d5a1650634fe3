// A file system that finds an overlaid file however its path is spelled.

#include "driver/lint/Overlay.h"
#include "driver/nvcc/Tree.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::lint {
namespace {

class Overlaid : public vfs::ProxyFileSystem {
public:
  explicit Overlaid(const Overlay &Replaced)
      : ProxyFileSystem(vfs::getRealFileSystem()), Replaced(Replaced) {
    for (const auto &[Path, Text] : Replaced)
      Memory->addFile(Path, 0, MemoryBuffer::getMemBuffer(Text, Path));
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const std::string Real = resolve(Path);
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Path);
    const ErrorOr<vfs::Status> InMemory = Memory->status(Real);
    // A folder that only the overlay has comes from there too.
    if (InMemory && (!OnDisk || Replaced.count(Real)))
      return vfs::Status::copyWithNewName(*InMemory, Path);
    return OnDisk;
  }

  bool exists(const Twine &Path) override { return !!status(Path); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Real = resolve(Path);
    return Replaced.count(Real) ? Memory->openFileForRead(Real)
                                : ProxyFileSystem::openFileForRead(Path);
  }

private:
  std::string resolve(const Twine &Path) const {
    SmallString<256> Real(nvcc::realPath(Path));
    std::ignore = makeAbsolute(Real);
    sys::path::remove_dots(Real, /*remove_dot_dot=*/true);
    return Real.str().str();
  }

  const Overlay &Replaced;
  IntrusiveRefCntPtr<vfs::InMemoryFileSystem> Memory =
      makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> diskWith(const Overlay &Replaced) {
  if (Replaced.empty())
    return vfs::getRealFileSystem();
  return makeIntrusiveRefCnt<Overlaid>(Replaced);
}

} // namespace cudatidy::lint
