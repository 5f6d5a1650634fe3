// Puts off instantiating kernels until it is known which will be analysed.

#pragma once

#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Sema;
} // namespace clang

namespace cudatidy::lint {

class LateKernels : public clang::ASTMutationListener {
public:
  void InstantiationRequested(const clang::ValueDecl *Wanted) override;

  /// Once the file is parsed, makes the instances that the checks will take.
  void instantiateSample(clang::Sema &Actions, unsigned KernelEffort);

private:
  llvm::SetVector<const clang::FunctionTemplateDecl *> Templates;
  llvm::DenseSet<const clang::FunctionDecl *> PutOff;
  bool IsOver = false;
};

} // namespace cudatidy::lint
