// Remembers which findings one compilation has shown. Clang compiles a CUDA
// file once for each GPU and then for the host, each in a process of its own.

#pragma once

#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy {

class Ledger {
public:
  /// Reads what the earlier passes over the same file have shown.
  explicit Ledger(const clang::CompilerInstance &Compiler);

  /// Leaves the entries to the next pass, or cleans up after the last.
  ~Ledger();

  /// Records \p Entry, and tells whether it is new.
  bool add(llvm::StringRef Entry) { return Entries.insert(Entry).second; }

private:
  /// Empty if this pass is the only one.
  std::string Path;
  bool IsLastPass;
  llvm::StringSet<> Entries;
};

} // namespace cudatidy
