// Answers what a function does, from the rows, the rules and the user's names.

#pragma once

#include "analysis/api/Function.h"
#include "analysis/api/UserFunctions.h"
#include <memory>

namespace cudatidy::api {

class Table {
public:
  explicit Table(UserFunctions Named = {}) : Named(std::move(Named)) {}

  /// Null if \p Declaration is not a function that the table describes.
  const Function *find(const clang::FunctionDecl *Declaration) const;

private:
  std::optional<Function>
  describe(const clang::FunctionDecl *Declaration) const;

  UserFunctions Named;
  mutable llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Function>>
      Found;
};

/// A function's name as users write it, without the suffix that a macro adds.
llvm::StringRef plainName(const clang::FunctionDecl *Declaration);

/// Whether it releases, unregisters or closes something.
bool undoesSomething(const clang::FunctionDecl *Declaration,
                     const Function &Described);

} // namespace cudatidy::api
