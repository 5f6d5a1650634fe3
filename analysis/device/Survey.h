// What can be told about device code by reading it, before any run.

#pragma once

#include "analysis/Program.h"
#include "analysis/api/DeviceBuiltins.h"
#include <array>
#include <map>

namespace cudatidy::device {

/// What a function or statement holds, with all that it calls.
struct Features {
  bool Barrier = false;
  bool BarrierUnderBranch = false;
  bool WarpOperation = false;
  bool Allocation = false;
  /// The axes along which it asks for the thread's and the block's index.
  std::array<bool, 3> ThreadAxes{}, BlockAxes{};
  llvm::SmallSetVector<const VarDecl *, 4> SharedVariables;
  /// The function's own, which add() leaves as it is.
  std::optional<unsigned> LaunchBound;

  void add(const Features &Other);
};

struct LoopOutline {
  llvm::SmallSetVector<const VarDecl *, 4> Assigned;
  /// Those of Assigned to which every round adds something, once.
  SmallVector<const VarDecl *, 2> Counters;
  bool HasJump = false;
  /// A branch, or a call that may hold one.
  bool HasBranch = false;
  bool HasBarrier = false;
};

class Survey {
public:
  explicit Survey(const Program &Code) : Code(Code) {}

  const Program &program() const { return Code; }
  const Features &featuresOf(const FunctionDecl *Definition);
  const LoopOutline &outlineOf(const Stmt *Loop);
  api::DeviceBuiltin builtin(const FunctionDecl *Function);

  /// Whether \p Definition may have lost a barrier, a write or a guard to a
  /// compile error or to a test of the architecture.
  bool mayLackCode(const FunctionDecl *Definition);

private:
  Features featuresOf(const Stmt *Root);
  void addCall(const FunctionDecl *Callee, Features &Found);

  const Program &Code;
  // Entries must stay in place while others are added.
  std::map<const FunctionDecl *, Features> OfFunctions;
  std::map<const Stmt *, LoopOutline> OfLoops;
  llvm::DenseMap<const FunctionDecl *, bool> Lacking;
  llvm::DenseMap<const FunctionDecl *, api::DeviceBuiltin> Builtins;
  unsigned CallDepth = 0;
};

/// Whether \p Node chooses between paths and is no loop.
bool isBranch(const Stmt *Node);

} // namespace cudatidy::device
