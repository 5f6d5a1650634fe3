// Evaluates the IR's expressions for all the running threads.

#pragma once

#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

struct Interpreter;

class Expressions {
public:
  Expressions(Interpreter &I, Run &R) : I(I), R(R) {}

  Value evaluate(const ir::Node &E);
  /// In which threads the condition \p E holds.
  Condition test(const ir::Node &E);
  /// Begins the variable of a Define or a Temporary, and gives its address.
  Value begin(const ir::Node &Definition);

private:
  Value compute(const ir::Node &E);
  Value addressOf(const ir::Variable &Named);
  Value access(const ir::Node &E);
  Value update(const ir::Node &Update);
  Value select(const ir::Node &Select);
  Condition testLogical(const ir::Node &E);
  Value allocate(const ir::Node &Allocate);
  void release(const ir::Node &Delete);
  Value evaluateUnknown(const ir::Node &Unknown);

  Interpreter &I;
  Run &R;
};

} // namespace cudatidy::device
