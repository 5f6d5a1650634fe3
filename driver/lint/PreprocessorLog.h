// What the preprocessor did in one part of a translation unit: in the user's
// files, or in the headers that are being precompiled.

#pragma once

#include "driver/lint/Frontend.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy::lint {

/// Most of the cost of each of some headers, and what they have in common. It
/// counts as included just before the first of them. The costliest come first
/// in the table, since a layer is shared only by files that have the same below
/// it.
struct Core {
  llvm::StringLiteral Name, Family;
};
inline constexpr Core Cores[] = {
    {"ATen/core/Tensor.h",
     "ATen/ATen.h ATen/Functions.h ATen/Tensor.h torch/all.h torch/extension.h "
     "torch/python.h torch/script.h torch/torch.h torch/types.h"},
    {"ATen/Functions.h",
     "ATen/ATen.h torch/all.h torch/extension.h torch/python.h "
     "torch/script.h torch/torch.h torch/types.h"},
    {"ATen/ATen.h", "torch/all.h torch/extension.h torch/python.h "
                    "torch/script.h torch/torch.h torch/types.h"},
    {"torch/library.h",
     "torch/all.h torch/custom_class.h torch/extension.h torch/python.h "
     "torch/script.h torch/torch.h torch/types.h"},
    {"torch/extension.h", ""},
    {"thrust/device_ptr.h",
     "thrust/device_vector.h thrust/host_vector.h thrust/execution_policy.h "
     "thrust/copy.h thrust/for_each.h thrust/reduce.h thrust/scan.h "
     "thrust/sort.h thrust/transform.h"},
    {"cub/cub.cuh", ""},
    {"istream", "iostream fstream sstream"},
    {"cuda/std/atomic",
     "cooperative_groups.h cuda/atomic cuda/barrier cuda/pipeline"},
};

struct PreprocessorLog {
  struct Include {
    std::string Name;
    std::string Path;
  };
  /// The system headers that the user's files include, once each, in order.
  std::vector<Include> Includes;
  llvm::StringSet<> SystemFiles; ///< Their paths.

  /// For each macro, how many of Includes had begun when it was first defined
  /// or undefined, and first tested.
  llvm::StringMap<unsigned> Defined, Tested;

  /// Every name in an `#include` of the part.
  llvm::StringSet<> Spelled;

  struct Inclusion {
    unsigned Offset; ///< Of its `#`.
    /// A system header's name, or the path of one of the user's.
    std::string Header;
    bool IsSystem;
  };
  struct File {
    unsigned Entered = 0;
    std::vector<std::pair<unsigned, unsigned>> Skipped;
    /// What it included when it was first entered.
    std::vector<Inclusion> Inclusions;

    /// Whether any inclusion left the byte at \p Offset outside a false `#if`.
    bool shows(unsigned Offset) const;
  };
  /// The user's files by their names.
  llvm::StringMap<File> Files;

  struct Expansion {
    std::string Macro;
    unsigned Offset = 0;
  };
  struct ExpansionsIn {
    std::string File;
    std::vector<Expansion> All;
  };
  /// Where the user's code expands its own macros, conditions aside.
  std::vector<ExpansionsIn> Expansions;
};

enum class Part { Users, System };

/// Fills \p Out while \p PP runs.
void logPreprocessor(clang::Preprocessor &PP, Part Watched,
                     PreprocessorLog &Out);

/// Gets the log of the user's part in a few milliseconds, with no parse
/// and so with no Expansions. Without \p EnterSystem, system headers count as
/// empty.
PreprocessorLog skim(const clang::CompilerInvocation &Invocation,
                     bool EnterSystem, SourceCache &Files);

} // namespace cudatidy::lint
