// Recognises the functions, variables and classes that device code is given.

#pragma once

#include "analysis/models/DeviceOps.h"
#include "clang/AST/ExprCXX.h"

namespace cudatidy::models {

/// Describes a function of the compiler, the toolkit or the standard library.
DeviceBuiltin deviceBuiltin(const clang::FunctionDecl *Function);

/// How many calls of a barrier are spelled in \p Text.
size_t countBarriersIn(llvm::StringRef Text);

/// Recognises `threadIdx` and its kin.
std::optional<DeviceOp> coordinatesNamedBy(const clang::Expr *E);

/// Recognises `threadIdx.x` and its kin.
std::optional<Coordinate> coordinateNamedBy(const clang::Expr *E);

/// Recognises the classes of cooperative groups.
std::optional<ThreadGroup> threadGroupOf(clang::QualType Type);

/// Whether \p Record is a library's class whose members say nothing.
bool isHandleClass(const clang::RecordDecl *Record);

} // namespace cudatidy::models
