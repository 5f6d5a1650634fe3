// Ends a tool that loads these checks but has another LLVM's classes, before
// any of them is used.

#include "clang/Basic/Version.h"
#include <cstdio>
#include <cstdlib>

// Nothing of LLVM but this function, which all versions share, may be called
// here. The priority puts the guard before the constructors that register the
// checks.
[[gnu::constructor(101)]] static void refuseOtherVersion() {
  const std::string Found = clang::getClangFullVersion();
  if (Found.find("version " CLANG_VERSION_MAJOR_STRING ".") !=
      std::string::npos)
    return;
  std::fprintf(stderr,
               "cuda-tidy: error: this library is built for LLVM %s, and the "
               "tool that loads it is %s.\nUse the tool of LLVM %s, or "
               "cuda-tidy or cuda-clang-tidy, which need no library.\n",
               CLANG_VERSION_MAJOR_STRING, Found.c_str(),
               CLANG_VERSION_MAJOR_STRING);
  std::_Exit(2);
}
