// One precompiled header of a chain, shared between files and between runs.

#pragma once

#include "driver/lint/Prefix.h"
#include "driver/lint/Workplace.h"

namespace cudatidy::lint {

struct Layer {
  /// A macro, and how many of Headers had begun when it was first defined or
  /// tested.
  struct Macro {
    std::string Name;
    unsigned Begun = 0;
  };

  std::string Path; ///< Empty if the headers do not compile by themselves.
  std::vector<std::string> Headers;
  std::vector<Macro> Defined, Tested;
  std::vector<std::string> Spelled; ///< Every name that it includes, sorted.
  std::vector<cache::Input> Inputs;

  /// For the user's headers: Clang's numbers for the declarations at their top
  /// level, and for the instances of their templates in the order of creation.
  std::vector<uint64_t> TopLevel, Instances;
  std::vector<PreprocessorLog::ExpansionsIn> Expansions;

  /// It has no Path because nobody else has asked for it yet.
  bool IsPutOff = false;
};

/// Clang merges the name tables of five layers whenever it reads them, which
/// loads every global declaration. A layer on top stores the merged table, so
/// such a chain is given an empty one.
inline bool wantsCap(size_t Layers) { return Layers > 0 && Layers % 5 == 0; }

/// Makes \p Invocation start from the precompiled header at \p Path.
void startFrom(llvm::StringRef Path, clang::CompilerInvocation &Invocation);

/// The system's \p Headers, precompiled on top of whatever \p Invocation starts
/// from. Comes from the cache if its inputs hold.
Layer layerOf(llvm::ArrayRef<std::string> Headers,
              const clang::CompilerInvocation &Invocation,
              const Workplace &Place);

/// The same for a stage of the user's headers.
Layer ownLayerOf(const Stage &Wanted,
                 const clang::CompilerInvocation &Invocation,
                 const Workplace &Place);

} // namespace cudatidy::lint
