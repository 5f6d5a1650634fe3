// Works out how a file is compiled from the text of its project.

#pragma once

#include "driver/nvcc/Extensions.h"
#include "driver/nvcc/Translate.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace cudatidy::nvcc {

/// What the text of one file shows, whichever way its conditions go.
struct Skimmed {
  struct Include {
    std::string Name;
    bool Angled;
    bool IsConditional;
  };
  std::vector<Include> Includes;
  bool HasKernels = false; ///< Has syntax that only a CUDA compiler takes.
  bool NamesCuda = false;  ///< That, or a name from one of CUDA's libraries.
  bool HasMain = false;
  /// Has `__device__`, and no way round it for other compilers.
  bool NeedsNvcc = false;
  /// Defines `__device__`, as that way round for the files that follow.
  bool DefinesMarks = false;
};

/// Where the includes of one file lead within its project.
struct Reach {
  std::set<std::string> Files;      ///< Real paths, without the file itself.
  std::vector<std::string> Folders; ///< Those that had to be inferred.
  std::set<std::string> Libraries;  ///< The same, of installed libraries.
  bool UsesCuda = false;
  /// Of the headers of PyTorch that no folder holds.
  TorchUse Torch = TorchUse::None;
};

/// Remembers each file that it read and each tree that it walked.
class Inference {
public:
  const Skimmed &skim(llvm::StringRef File);

  /// Whether the name or the text of \p File itself shows CUDA.
  bool holdsCuda(llvm::StringRef File);

  /// Follows includes through \p Folders and `CPATH`, and failing those to the
  /// nearest file of that name in the project.
  Reach reach(llvm::StringRef File, std::vector<std::string> Folders);

  /// \p File, the files that \p How includes ahead of it, and all they reach.
  std::set<std::string> filesRead(const std::string &File,
                                  const Translation &How);

  /// \p Command made to compile \p File: with the include folders that it
  /// lacks, with PyTorch's flags and as CUDA if the text needs that.
  clang::tooling::CompileCommand
  complete(llvm::StringRef File, clang::tooling::CompileCommand Command);

private:
  /// The folder in which \p Name leads to the project's file nearest \p From.
  std::string folderFor(llvm::StringRef Name, llvm::StringRef From);

  /// Whether the project has a template for the toolkit's header \p Name.
  bool isGenerated(llvm::StringRef Name, llvm::StringRef From);

  /// Puts the flags of a PyTorch extension ahead of those of \p Command.
  void addExtensionFlags(llvm::StringRef File,
                         clang::tooling::CompileCommand &Command);

  Extensions Built;
  llvm::StringMap<Skimmed> Skims;
  llvm::StringMap<std::string> Roots;
  /// For each root, the paths of its files by their names.
  llvm::StringMap<llvm::StringMap<std::vector<std::string>>> Trees;
};

bool isHeader(llvm::StringRef File);
bool isSource(llvm::StringRef File);

/// `config.h` for a template such as `src/config.h.in`, and else "".
llvm::StringRef headerMadeFrom(llvm::StringRef File);

/// A `.cu` or `.cuh` file.
bool isCudaFile(llvm::StringRef File);

/// A header that holds another's definitions, such as a `.tpp` file.
bool isFragment(llvm::StringRef File);

/// Whether \p Name is `__device__` or comes from one of CUDA's libraries.
bool isCudaName(llvm::StringRef Name);

/// `nvcc` with the flags of the project's build files.
clang::tooling::CompileCommand plainCommand(llvm::StringRef File);

/// A command, still to be translated, for a file that no database lists.
clang::tooling::CompileCommand guessCommand(llvm::StringRef File);

} // namespace cudatidy::nvcc
