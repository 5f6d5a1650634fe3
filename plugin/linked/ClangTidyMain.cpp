// cuda-clang-tidy: the real clang-tidy, changed only by Wraps.cpp.

#include "clang-tidy/tool/ClangTidyMain.h"

int main(int argc, const char **argv) {
  return clang::tidy::clangTidyMain(argc, argv);
}
