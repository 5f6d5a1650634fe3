#include "analysis/host/engine/Expressions.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Accesses.h"
#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Launches.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Statements.h"
#include "analysis/host/state/Join.h"
#include "analysis/symbolic/Arithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

void discard(Run &R, const Node *E, Paths &All) {
  if (!E)
    return;
  evaluate(R, *E, All);
  for (Path &P : All) {
    const Object *Dropped = P.pop()->object();
    P.MayHaveLeaked |= Dropped && Dropped->isOnHeap();
  }
}

void evaluateFully(Run &R, const Node &E, Paths &All) {
  R.Scopes.inScope(&E, All, [&] { evaluate(R, E, All); });
}

Value evaluateTarget(Run &R, const Node &E, Paths &All) {
  evaluate(R, E, All);
  Value Address = nullptr;
  for (Path &P : llvm::reverse(All))
    Address = P.pop();
  return Address;
}

/// Replaces the value of the only operand of \p E with `Apply(P, Value)`.
template <typename Function>
static void mapOperand(Run &R, const Node &E, Paths &All, Function Apply) {
  evaluate(R, *E[0], All);
  for (Path &P : All) {
    const Value Given = P.pop();
    P.push(Apply(P, Given));
  }
}

/// The same for two operands.
template <typename Function>
static void mapOperands(Run &R, const Node &E, Paths &All, Function Apply) {
  evaluate(R, *E[0], All);
  evaluate(R, *E[1], All);
  for (Path &P : All) {
    const Value B = P.pop(), A = P.pop();
    const Value Result = Apply(P, A, B);
    // A status that an operation folds away has still been looked at.
    if (!Result->HasStatus)
      for (const Value Operand : {A, B})
        R.inspect(P, Operand);
    P.push(R.bounded(P, Result));
  }
}

static void evaluateVariable(Run &R, const ir::Variable &Variable, Paths &All) {
  // A caught exception, or a declaration that a jump went past.
  const bool IsUndeclared =
      Variable.isInFrame() && !R.frame().Variables[Variable.Index];
  const Value Place = R.objectFor(Variable);
  for (Path &P : All) {
    if (IsUndeclared)
      R.Mem.resetBuffer(P, Place, R.Start);
    P.push(Variable.IsAlias ? R.Mem.read(P, Place) : Place);
  }
}

static Value memberAddress(Run &R, Path &P, Value Object,
                           const ir::Field &Part) {
  if (Part.IsBase)
    return baseAddress(R, Object, Part);
  assumeNotNull(P, Object);
  // What one member of a union is given, another may release.
  if (Part.IsInUnion && Object->object())
    P.record(Object->Root).Owner =
        Object->object()->isOnHeap() ? Ownership::Lent : Ownership::HandedOn;
  return R.T.member(Object, &Part);
}

static void evaluateUnknown(Run &R, const Node &E, Paths &All) {
  for (const Node *Part : E.Operands) {
    evaluate(R, *Part, All);
    for (Path &P : All) {
      const Value Given = P.pop();
      R.Mem.forEachReachable(P, Given, [&](Value Each) {
        R.inspect(P, Each);
        if (Each->object() && Each->object()->Lives == Storage::Acquired)
          R.note(Shortfall::Gap,
                 "a resource is given to code that is not understood", &E);
      });
      R.Mem.invalidate(P, Given);
    }
  }
  pushAll(All, R.T.symbol());
}

static void evaluateLogical(Run &R, const Node &E, Paths &All) {
  evaluate(R, *E[0], All);
  Paths Decided = split(R, All);
  if (E.Is == Op::Or)
    std::swap(All, Decided);
  pushAll(Decided, R.T.integer(E.Is == Op::Or));
  evaluate(R, *E[1], All);
  for (Path &P : All)
    P.push(R.T.truthOf(P.pop()));
  append(All, Decided);
  if (All.size() > budget::host::PathsInCondition)
    joinAlike(R, All);
}

static void evaluateSelect(Run &R, const Node &E, Paths &All) {
  evaluate(R, *E[0], All);
  Paths Others = split(R, All);
  evaluate(R, *E[1], All);
  evaluate(R, *E[2], Others);
  append(All, Others);
  joinAlike(R, All);
}

/// Whether an exception from here would end the program before any handler
/// could catch it, as one from a destructor does.
static bool mustTerminate(const Run &R) {
  for (const Frame &Running : llvm::reverse(R.Frames))
    if (Running.Tries || Running.Function->IsNoThrow)
      return !Running.Tries;
  return false;
}

static void evaluateThrow(Run &R, const Node &E, Paths &All) {
  if (E[0])
    evaluateUnknown(R, E, All);
  for (Path &P : All) {
    P.Stack.resize(R.Scopes.base());
    P.Failing = true;
    P.Doomed |= mustTerminate(R);
  }
  for (Path &P : All)
    P.ThrownAt = R.here(&E);
  R.Scopes.jump(Jump::Throw, &E, All);
}

/// A value that needs no operand and is the same on every path, else null.
static Value evaluateLeaf(Run &R, const Node &E) {
  switch (E.Is) {
  case Op::Constant:
    return Arithmetic::constant(R.T, E.Number, E.Of->number());
  case Op::Symbol:
  case Op::String: {
    Value &Known = E.Is == Op::Symbol ? R.Symbols[E.Text] : R.Strings[E.Number];
    return Known ? Known
                 : Known = R.T.symbol(E.Is == Op::Symbol ? E.Number : 1);
  }
  case Op::Function:
    return R.T.function(E.function());
  case Op::Coordinate:
    return R.T.symbol(0);
  case Op::Result:
    return R.frame().Result ? R.frame().Result : R.T.symbol(1);
  default:
    return nullptr;
  }
}

/// Evaluates \p E if it only computes, and returns whether it does.
static bool evaluateComputation(Run &R, const Node &E, Paths &All) {
  Terms &T = R.T;
  switch (E.Is) {
  case Op::Member:
    mapOperand(R, E, All, [&](Path &P, Value Object) {
      return memberAddress(R, P, Object, *E.field());
    });
    return true;
  case Op::Derived:
    mapOperand(R, E, All, [&](Path &, Value Base) {
      return Base->entity() == E.Named ? (*Base)[0]
             : Base->integer()         ? Base
                                       : T.member(Base, Slot::Derived);
    });
    return true;
  case Op::Offset:
    mapOperands(R, E, All, [&](Path &P, Value Pointer, Value Index) {
      R.inspect(P, Index);
      return T.offset(Pointer, T.multiply(Index, T.integer(E.Number)));
    });
    return true;
  case Op::Binary:
    mapOperands(R, E, All, [&](Path &P, Value A, Value B) {
      const Value Result = combine(R, P, E.operation(), A, B, *E.Of);
      R.Events.onArithmetic(E, A, B, Result);
      return Result;
    });
    return true;
  case Op::Compare:
    mapOperands(R, E, All, [&](Path &P, Value A, Value B) {
      return Arithmetic(T, P.Known)
          .compare(E.predicate(), A, B, E.Source->number());
    });
    return true;
  case Op::Convert:
    mapOperand(R, E, All, [&](Path &P, Value V) {
      const Value Result = convert(R, P, V, *E.Source, *E.Of);
      R.Events.onArithmetic(E, V, nullptr, Result);
      return Result;
    });
    return true;
  case Op::Not:
    mapOperand(R, E, All, [&](Path &, Value V) { return T.negate(V); });
    return true;
  case Op::Discard:
    mapOperand(R, E, All, [&](Path &P, Value V) {
      P.MayHaveLeaked |= V->object() != nullptr;
      R.inspect(P, V);
      return R.Start;
    });
    return true;
  default:
    return false;
  }
}

void evaluate(Run &R, const Node &E, Paths &All) {
  const llvm::SaveAndRestore Deeper(R.Nesting, R.Nesting + 1);
  if (All.empty() || !R.step(All))
    return;
  switch (E.Is) {
  case Op::Variable:
    return evaluateVariable(R, *E.variable(), All);
  case Op::This:
    for (Path &P : All)
      P.push(R.frame().This ? R.Mem.read(P, R.frame().This) : R.unknown());
    return;
  case Op::Load:
    return evaluateLoad(R, E, All);
  case Op::Store:
  case Op::Update:
    return evaluateStore(R, E, All);
  case Op::Copy:
    return evaluateCopy(R, E, All);
  case Op::Clear:
  case Op::Havoc:
    return evaluateFill(R, E, All);
  case Op::And:
  case Op::Or:
    return evaluateLogical(R, E, All);
  case Op::Select:
    return evaluateSelect(R, E, All);
  case Op::Sequence:
    for (const Node *Part : E.Operands.drop_back())
      discard(R, Part, All);
    return evaluate(R, *E.Operands.back(), All);
  case Op::Throw:
    return evaluateThrow(R, E, All);
  case Op::Temporary:
    define(R, E, All);
    return evaluateVariable(R, *E.variable(), All);
  case Op::Allocate:
    return evaluateAllocate(R, E, All);
  case Op::Delete:
    evaluate(R, *E[0], All);
    deleteObject(R, *E.Source, E.has(ir::IsArray), &E, All);
    return pushAll(All, R.Start);
  case Op::Destroy:
    evaluate(R, *E[0], All);
    destroy(R, *E.Source, &E, All);
    return pushAll(All, R.Start);
  case Op::Call:
    return evaluateCall(R, E, All);
  case Op::Launch:
    return evaluateLaunch(R, E, All);
  case Op::Block:
    R.Scopes.aboveOperands(All, false, [&] { executeBlock(R, E, All); });
    if (!E.has(ir::YieldsValue))
      pushAll(All, R.Start);
    return;
  case Op::Unknown:
    return evaluateUnknown(R, E, All);
  default:
    break;
  }
  if (evaluateComputation(R, E, All))
    return;
  const Value Leaf = evaluateLeaf(R, E);
  CUDA_TIDY_ASSERT(Leaf);
  pushAll(All, Leaf);
}

} // namespace cudatidy::host
