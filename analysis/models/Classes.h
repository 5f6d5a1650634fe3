// Finds the script that describes a function of a C++ library.

#pragma once

#include "analysis/models/ClassRows.h"
#include "analysis/models/Function.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cudatidy::models {

/// Reads the models that a user wrote, one a line. The rows point into \p Text.
///
///   gpu::Buffer::constructor(int): this.pointer = allocate($0)
llvm::Expected<std::vector<ClassRow>> parseClassRows(StringRef Text);

/// Returns whether one of \p Rows describes \p Declaration.
bool applyClassRows(ArrayRef<ClassRow> Rows,
                    const clang::FunctionDecl *Declaration, Function &Result);

/// The same for the models that are built in.
bool applyBuiltInClassRows(const clang::FunctionDecl *Declaration,
                           Function &Result);

} // namespace cudatidy::models
