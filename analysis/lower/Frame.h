// What is known while one function is lowered: its variables, its labels and
// what it captures.

#pragma once

#include "analysis/lower/Builder.h"

namespace cudatidy::lower {

class Frame {
public:
  Frame(Module &Owner, const ir::Function &Lowered,
        const FunctionDecl *Definition, ir::Body &Made);
  /// Completes the body.
  void finish(Code Whole);

  ASTContext &context() const { return Owner.context(); }

  /// The variable that stands for \p Declared in this function.
  const ir::Variable *local(const ValueDecl *Declared);
  /// A reference type makes an alias.
  const ir::Variable *temporary(QualType Type);
  /// A Temporary for a new variable, which \p Initialize is given the address
  /// of.
  Code inTemporary(const Stmt *At, QualType Type,
                   llvm::function_ref<Code(Code)> Initialize);
  /// Evaluates \p Address once, and lets \p Use name it any number of times.
  Code withAlias(const Stmt *At, QualType Type, Code Address,
                 llvm::function_ref<Code(Code)> Use);

  /// The address of \p Declared if the running lambda captures it, else null.
  Code captured(const Stmt *At, const ValueDecl *Declared);
  /// The value of `this`.
  Code self(const Stmt *At);
  int64_t labelNumber(const void *Label);

  /// These note that the body uses a function.
  const ir::Function *use(const FunctionDecl *Callee);
  void useDestructorOf(const ir::Type *Type);

  Module &Owner;
  Builder Build;
  const ir::Function &Lowered;
  const FunctionDecl *const Definition;
  ir::Body &Made;

  /// Expressions that stand for an address which is already lowered.
  llvm::SmallDenseMap<const Expr *, Code> Substitutes;
  /// What `this` means in a default member initializer within a list.
  Code ObjectBeingListed = nullptr;
  /// A temporary that outlives its full expression has been met.
  bool SawExtendedTemporary = false;
  /// The number of each call that is written as the argument of a macro.
  llvm::SmallDenseMap<SourceLocation, int64_t> MacroArguments;
  unsigned Depth = 0;

private:
  llvm::SmallDenseMap<const ValueDecl *, const ir::Variable *, 16> Locals;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *CapturedThis = nullptr;
  llvm::SmallDenseMap<const void *, int64_t> Labels;
  llvm::SmallSetVector<const ir::Function *, 8> Used;
};

/// Counts one level of nesting for as long as it lives.
class Nested {
public:
  explicit Nested(Frame &F) : F(F) { ++F.Depth; }
  Nested(const Nested &) = delete;
  ~Nested() { --F.Depth; }

  /// What stands for \p At if that lies too deep to lower, else null.
  Code cutOff(const Stmt *At);

private:
  Frame &F;
};

} // namespace cudatidy::lower
