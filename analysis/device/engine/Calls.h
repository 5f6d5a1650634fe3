// Follows calls into the user's functions, methods, constructors and lambdas,
// and hands the others to their models.

#pragma once

#include "analysis/device/engine/CallSite.h"
#include "analysis/device/engine/Frame.h"

namespace cudatidy::device {

struct Interpreter;

class Calls {
public:
  Calls(Interpreter &I, Run &R) : I(I), R(R) {}

  Value call(const ir::Node &Call);
  /// A launch from device code.
  void launch(const ir::Node &Launch);
  /// The value of a pointer to \p Function.
  Value addressOf(const ir::Function &Function);

  void runDestructor(const ir::Function &Destructor, const Value &Object,
                     const ir::Node &At);
  /// Stands in for the destructors of objects that cannot be told apart.
  void skipDestructors(const Value &Objects, const ir::Node &At);

  /// Runs the function of \p New, whose parameters are bound, to its end.
  void run(Frame &New);

private:
  SmallVector<Argument, 4> evaluateArguments(const ir::Node &Call);
  Value dispatch(const CallSite &Call, bool HasObject);
  Value callLibrary(const CallSite &Call, bool HasObject);
  Value enter(const CallSite &Call, bool HasObject);
  void bindParameter(Frame &New, const ir::Variable &Parameter,
                     const Argument &Passed, const CallSite &Call);

  Interpreter &I;
  Run &R;
  llvm::DenseMap<int64_t, const ir::Function *> Pointees;
};

} // namespace cudatidy::device
