// Executes the IR's statements for all the running threads.

#pragma once

#include "analysis/device/engine/Frame.h"

namespace cudatidy::device {

struct Interpreter;

class Statements {
public:
  Statements(Interpreter &I, Run &R) : I(I), R(R) {}

  /// \p S may be null.
  void execute(const ir::Node *S);
  /// Gives the value of a block that yields one.
  Value executeBlock(const ir::Node &Block);
  /// Tests a condition as a full expression.
  Condition decide(const ir::Node &Test);

private:
  void dispatch(const ir::Node &S);
  void executeAll(const ir::Node &Whole, ArrayRef<const ir::Node *> Parts);
  void executePart(const ir::Node &Whole, const ir::Node *Part);
  void repeatFromLabel(ArrayRef<const ir::Node *> Done);
  Value evaluateFully(const ir::Node &E);
  void define(const ir::Node &Define);
  void executeIf(const ir::Node &If);
  void executeSwitch(const ir::Node &Switch);
  void executeReturn(const ir::Node &Return);
  void executeAssembly(const ir::Node &Asm);
  Target &label(int64_t Number);

  Interpreter &I;
  Run &R;
};

} // namespace cudatidy::device
