// Gives clangd and clang-tidy Clang's commands where a project has nvcc's.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace cudatidy {

using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;
using Database = std::unique_ptr<CompilationDatabase>;

/// The command with which Clang sees the file as its own compiler does. It may
/// be applied to its own result.
CompileCommand translate(CompileCommand Command);

/// Like \p Original, with each command translated.
Database translateAll(Database Original);

/// A view of \p Original without the commands that it only guesses.
Database listedIn(const CompilationDatabase &Original);

} // namespace cudatidy
