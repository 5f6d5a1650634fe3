// Turns any compile command, nvcc's, gcc's or Clang's, into one that Clang can
// parse with. Nothing that the command names is run or loaded.

#pragma once

#include "driver/nvcc/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace cudatidy::nvcc {

/// The target that stands for the host side of a CUDA file.
inline constexpr llvm::StringLiteral HostTarget = "host";

/// Defined on the command line of a file that is written in nvcc's dialect.
inline constexpr llvm::StringLiteral DialectMacro = "__CUDA_TIDY_NVCC__";

struct Translation {
  /// Parses the file for the first of Targets. The file is its last argument.
  clang::tooling::CompileCommand Command;

  /// What the build compiles a CUDA file for: architectures such as "sm_90",
  /// newest first, then HostTarget. Empty for C and C++.
  std::vector<std::string> Targets;

  std::optional<Toolkit> Headers;

  /// The folders that the original command searches for includes.
  std::vector<std::string> IncludeFolders;

  /// Why Command will not parse as the build does, and the cure; or empty.
  std::string Problem;

  /// The arguments that are the same for every target.
  std::vector<std::string> Common;

  /// Whether the compiler defines `specificMacrosOf` a target.
  bool HasSpecificMacros = false;

  /// The command line that parses the file for one of Targets.
  std::vector<std::string> commandLineFor(llvm::StringRef Target) const;
};

/// May be called from several threads, and on its own result.
Translation translate(const clang::tooling::CompileCommand &Original);

} // namespace cudatidy::nvcc
