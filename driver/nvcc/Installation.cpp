// Locates installed files from the program's own path, so that it can be moved.

#include "driver/nvcc/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <tuple>

using namespace llvm;

namespace cudatidy::nvcc {

const std::string &programPath() {
  static char Anchor;
  static const std::string Path = sys::fs::getMainExecutable("", &Anchor);
  return Path;
}

static std::string installed(StringRef Name) {
  return (sys::path::parent_path(sys::path::parent_path(programPath())) +
          "/lib/cuda-tidy/" + Name)
      .str();
}

std::string dialectFolder() { return installed("dialect"); }

std::string resourceFolder() { return installed("clang"); }

std::string bundledToolkit() { return installed("toolkit"); }

std::string clangPath() {
  static const std::string Path = [] {
    SmallString<128> Folder;
    // A package with no compiler has no such folder, and the bare name will do.
    std::ignore =
        sys::fs::real_path(resourceFolder() + "/../../../bin", Folder);
    sys::path::append(Folder, "clang");
    return Folder.str().str();
  }();
  return Path;
}

} // namespace cudatidy::nvcc
