// Lowers what is declared of functions and variables, apart from any code.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/syntax/Syntax.h"

namespace cudatidy::lower {

class Module;

class DeclarationTable {
public:
  explicit DeclarationTable(Module &Owner) : Owner(Owner) {}

  const ir::Function *function(const FunctionDecl *Declared);
  /// A method of a standard container that no declaration stands behind.
  const ir::Function *containerMethod(models::Model Does);
  const ir::Description &describe(const ir::Function &Function);
  ArrayRef<const ir::Function *> methodsOf(const ir::Type &Record);

  /// For a variable that is in no frame.
  const ir::Variable *global(const VarDecl *Declared);
  /// \p Declared is null for a temporary.
  ir::Variable *inFrame(const ValueDecl *Declared, QualType Type,
                        ir::Storage Lives, unsigned Index);

private:
  void describeMethod(ir::Function &Made, const CXXMethodDecl *Method);
  void addContents(const APValue &Held, QualType Type, int64_t Offset,
                   SmallVectorImpl<ir::ConstantPart> &Parts);

  Module &Owner;
  llvm::DenseMap<const FunctionDecl *, const ir::Function *> Functions;
  llvm::DenseMap<const VarDecl *, const ir::Variable *> Globals;
  llvm::SmallDenseMap<const ir::Function *, models::Model> ContainerMethods;
};

/// What \p Variable holds, if it is a constant that the compiler can work out.
const APValue *constantOf(const VarDecl *Variable);
/// \p Held as the IR holds a number of \p Type, if it is one.
std::optional<int64_t> numberIn(const APValue &Held, const ir::Type &Type);

} // namespace cudatidy::lower
