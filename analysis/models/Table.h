// Answers what a function does, from the rows, the rules and the user's names.

#pragma once

#include "analysis/models/ClassRows.h"
#include "analysis/models/Function.h"
#include "analysis/models/Types.h"
#include "analysis/models/UserFunctions.h"
#include <memory>

namespace cudatidy::models {

class Table {
public:
  explicit Table(UserFunctions Named = {});

  /// Null if \p Declaration is not a function that the table describes.
  const Function *find(const clang::FunctionDecl *Declaration) const;

private:
  std::optional<Function>
  describe(const clang::FunctionDecl *Declaration) const;

  /// On the heap, since the rows point into it.
  std::unique_ptr<const UserFunctions> Named;
  std::vector<ClassRow> UsersRows;
  mutable llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Function>>
      Found;
};

/// A function's name as users write it, without the suffix that a macro adds.
llvm::StringRef plainName(const clang::FunctionDecl *Declaration);
llvm::StringRef plainName(llvm::StringRef Name);

/// Whether it releases, unregisters or closes something.
bool undoesSomething(const clang::FunctionDecl *Declaration,
                     const Function &Described);

} // namespace cudatidy::models
