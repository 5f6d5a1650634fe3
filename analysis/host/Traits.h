// What a function may do, with all that it calls, as far as its syntax shows.

#pragma once

#include "analysis/Program.h"
#include "analysis/api/Table.h"

namespace cudatidy::host {

class Traits {
public:
  Traits(const Program &Code, const api::Table &Api);

  /// It acquires or releases something, or has to do with CUDA.
  bool isRelevant(const FunctionDecl *Definition) const {
    return Relevant.contains(Definition);
  }

  /// It may store a pointer where it outlives the call, or run unseen code.
  bool mayKeep(const FunctionDecl *Definition) const {
    return Keeping.contains(Definition);
  }

  /// These two speak of any function of the translation unit.
  bool asksForPageableAccess() const { return AsksForPageable; }
  bool pinsMemory() const { return Pins; }

private:
  void scan(const FunctionDecl *Definition, const Program &Code,
            const api::Table &Api);

  llvm::SetVector<const FunctionDecl *> Relevant, Keeping;
  bool AsksForPageable = false, Pins = false;
};

/// Whether \p Function is given a status, and so is there to check or to
/// translate it.
bool takesStatus(const FunctionDecl *Function);

} // namespace cudatidy::host
