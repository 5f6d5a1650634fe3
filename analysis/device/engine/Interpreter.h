// Executes code for all the threads of a block at once. Each part has one job,
// and may use those that are declared before it. The last four call one another
// as the code nests.

#pragma once

#include "analysis/device/engine/Builtins.h"
#include "analysis/device/engine/Calls.h"
#include "analysis/device/engine/Expressions.h"
#include "analysis/device/engine/Operators.h"
#include "analysis/device/engine/Scopes.h"
#include "analysis/device/engine/Statements.h"
#include "analysis/device/sync/Clusters.h"

namespace cudatidy::device {

struct Interpreter {
  explicit Interpreter(Run &R) : R(R) {}
  Interpreter(const Interpreter &) = delete;

  Run &R;
  /// The function that is running.
  Frame *Current = nullptr;

  Coordinates Where{R};
  Objects Things{R};
  Accesses Traced{R, Things};
  Operators Operate{R, Things};
  Branches Paths{R, Things};
  Barriers Order{R, Things.memory()};
  Clusters Cluster{R, Things};
  AsyncCopies Async{R, Things, Traced, Paths, Order};
  Atomics Atomic{R, Traced, Things, Where, Order};
  UnknownCalls Unknown{R, Order};
  Builtins Library{R, Where, Paths, Order, Async, Atomic, Unknown};

  Scopes Lifetimes{*this};
  Expressions Values{*this, R};
  Statements Control{*this, R};
  Calls Call{*this, R};
};

} // namespace cudatidy::device
