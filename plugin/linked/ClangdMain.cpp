// cuda-clangd: the real clangd, changed only by Wraps.cpp and Headers.cpp.
// clangd installs no headers, so the little that is needed is declared here.

#include "llvm/Support/raw_ostream.h"
#include <memory>

namespace clang::clangd {

int clangdMain(int argc, char **argv);

class SymbolIndex {
public:
  virtual ~SymbolIndex();
};

namespace remote {

/// Stands in for the client of a remote index, which would bring gRPC and some
/// forty libraries into every package.
std::unique_ptr<SymbolIndex> getClient(llvm::StringRef, llvm::StringRef) {
  llvm::errs() << "cuda-clangd has no support for a remote index\n";
  return nullptr;
}

} // namespace remote
} // namespace clang::clangd

int main(int argc, char **argv) {
  return clang::clangd::clangdMain(argc, argv);
}
