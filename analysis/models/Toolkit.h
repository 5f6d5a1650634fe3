// Tells the CUDA Toolkit's code from the user's.

#pragma once

#include "clang/AST/ASTContext.h"

namespace cudatidy::models {

/// The folders from which this translation unit took the toolkit's headers.
std::vector<std::string> toolkitFolders(clang::ASTContext &Context);

/// The same for PyTorch, pybind11 and RMM, which models describe.
std::vector<std::string> frameworkFolders(clang::ASTContext &Context);

/// A class of PyTorch's that a fix uses.
struct TorchClass {
  llvm::StringLiteral Name, Header;
  /// The code that the fix writes.
  llvm::StringLiteral Use;
};
constexpr TorchClass TorchStream{"CUDAStream", "c10/cuda/CUDAStream.h",
                                 "c10::cuda::getCurrentCUDAStream()"};
constexpr TorchClass TorchGuard{
    "CUDAGuard", "c10/cuda/CUDAGuard.h",
    "const c10::cuda::CUDAGuard device_guard({0}.device());"};
constexpr llvm::StringLiteral TorchTensor = "at::Tensor";

bool isDefined(const TorchClass &Class, clang::ASTContext &Context);

/// Whether \p Class is one of PyTorch's tensor accessors, or a base of one.
bool isTensorAccessor(const clang::CXXRecordDecl *Class);

/// The name, without its folder, of the file that holds \p Declaration.
llvm::StringRef headerOf(const clang::Decl *Declaration);

/// Whether \p Declaration stands in a system header, or beside the header that
/// defines the status which it returns.
bool isToolkitHeader(const clang::FunctionDecl *Declaration);

/// The namespace at file level that holds \p Declaration, or "".
llvm::StringRef outermostNamespace(const clang::Decl *Declaration);

/// Whether \p Declaration belongs to CUB, Thrust or libcu++, of which projects
/// often keep a copy.
bool isTemplateLibrary(const clang::Decl *Declaration);

} // namespace cudatidy::models
