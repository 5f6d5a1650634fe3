// The part of the interpreter that runs loops.
//
// A loop runs round by round for as long as its test is certain and it stays
// cheap. If it goes on after that, its counters are moved ahead by an unknown
// number of rounds and one more round runs, which stands for the last:
//
//   for (i = 0; i < n; ++i)    runs with i = 0, then with i = 1 + k, k >= 0
//
// So the first round, the last round and the step from one round to a later one
// are all seen, and the code after the loop is always reached.

#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

constexpr unsigned MaxRounds = 12;
constexpr size_t MaxStepsInRounds = 1500;

void Interpreter::widen(size_t FirstChange, Paths &All) {
  llvm::MapVector<Value, Change> Changed;
  for (const Change &Each : llvm::drop_begin(R.Changes, FirstChange))
    if (auto [Entry, IsNew] = Changed.insert({Each.Place, Each});
        !IsNew && Entry->second.Step != Each.Step)
      Entry->second.Step = nullptr;
  for (const auto &[Place, Each] : Changed) {
    const Value Rounds = T.symbol(0), Any = T.symbol(), Positive = T.symbol(1);
    Any->IsBlurred = Positive->IsBlurred = true;
    for (Path &P : All) {
      const Value Held = P.Memory.find(Place);
      if (!Held || Held->HasStatus)
        continue;
      if (Each.Step) {
        const Value Ahead = T.multiply(Each.Step, Rounds);
        // What is known of a sum says nothing of a longer one.
        const std::optional<int64_t> Now = P.Known.number(Held);
        P.Memory.set(Place, Each.IsPointer
                                ? T.offset(Held, Ahead)
                                : T.add(Now ? T.integer(*Now) : Held, Ahead));
      } else if (Each.IsPointer || Held->object()) {
        // Buffers that take turns are all filled after some rounds.
        Cuda.markFilled(P, Held);
      } else if (!P.find(Held) && !Held->isInput()) {
        // A size or a capacity that has become positive stays so.
        P.Memory.set(Place, P.Known.rangeOf(Held).low() > 0 ? Positive : Any);
      }
    }
  }
}

/// Returns the paths that leave.
Paths Interpreter::test(const Loop &Parts, Paths &All) {
  if (!Parts.Test)
    return {};
  Parts.Test(All);
  return split(All);
}

void Interpreter::runRound(const Loop &Parts, Paths &All, Paths &Done) {
  const unsigned Since = R.Loops.back().RoundStarted = R.now();
  inScope(Parts.Node, All, [&] { Parts.Body(All); });
  Paths Continued = land(Since, Jump::Continue);
  Paths Left = land(Since, Jump::Break);
  append(All, Continued);
  append(Done, Left);
  settle(Parts.Node, All);
  if (Parts.Step)
    Parts.Step(All);
}

void Interpreter::runLastRound(const Loop &Parts, size_t FirstChange,
                               Paths &All, Paths &Done) {
  Paths Now = All;
  Paths Left = test(Parts, Now);
  append(Done, Left);
  widen(FirstChange, All);
  test(Parts, All);
  const size_t Before = Done.size();
  runRound(Parts, All, Done);
  Left = test(Parts, All);
  append(Done, Left);
  if (Done.size() > Before || !Parts.Test)
    return;
  // What ends the loop was not seen to happen, but it must.
  widen(FirstChange, All);
  Left = test(Parts, All);
  append(Done, !Left.empty() || !Done.empty() ? Left : All);
}

void Interpreter::repeat(const Loop &Parts, Paths &All) {
  const unsigned Started = R.now();
  const size_t FirstChange = R.Changes.size(), FirstStep = R.Steps;
  const auto Owned = Lifetimes::ownedIn(All);
  R.Loops.push_back({R.here(Parts.Node), Started, Started});
  ++R.RecordsChanges;
  Paths Done;
  bool IsExact = true;
  for (unsigned Round = 0;; ++Round) {
    if (Round > 0 && (!IsExact || !Parts.Test || Round == MaxRounds ||
                      R.Steps - FirstStep > MaxStepsInRounds)) {
      Paths Probe = IsExact && Parts.Test ? All : Paths();
      Paths Left = test(Parts, Probe);
      if (!Left.empty() && Probe.empty()) {
        append(Done, Left);
        break;
      }
      IsExact = false;
      runLastRound(Parts, FirstChange, All, Done);
      break;
    }
    if (Round > 0 || Parts.TestsFirst) {
      Paths Left = test(Parts, All);
      IsExact &= Left.empty() || All.empty();
      append(Done, Left);
      if (All.empty() && (Round > 0 || !Done.empty()))
        break;
    }
    const size_t Before = Done.size();
    runRound(Parts, All, Done);
    if (All.empty())
      break;
    IsExact &= Done.size() == Before;
  }
  R.Loops.pop_back();
  if (--R.RecordsChanges == 0)
    R.Changes.clear();
  All = std::move(Done);
  if (!IsExact)
    Cuda.Lives.settleLoop(All, Owned, Started);
}

void Interpreter::executeRangeFor(const CXXForRangeStmt *For, Paths &All) {
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  const QualType Type = Range->getType().getNonReferenceType();
  const VarDecl *Variable = For->getLoopVariable();
  const QualType Element =
      Type->isArrayType()
          ? R.Unit.Context.getAsArrayType(Type)->getElementType()
          : api::typeArgument(Type, 0);
  const bool IsModelled = Type->isConstantArrayType() ||
                          api::classOf(Type) == api::Class::Vector ||
                          api::classOf(Type) == api::Class::Array;
  execute(For->getInit(), All);
  declare(Range, For, All);
  const Value Index = objectFor(For, Storage::Local, R.Unit.Context.IntTy);
  Locals.push_back({Index, {}});
  // The compiler's `*begin`, which the loop variable is initialized from.
  const Expr *Current = nullptr;
  walk(Variable->getInit(), [&](const Stmt *Node) {
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(Node);
    if (!Current && ((Unary && Unary->getOpcode() == UO_Deref) ||
                     (Overloaded && Overloaded->getOperator() == OO_Star)))
      Current = cast<Expr>(Node);
    return !Current;
  });
  for (Path &P : All) {
    Mem.write(P, Index, T.integer(0));
    if (!IsModelled)
      Mem.surrender(P, addressOf(P, Range));
  }
  const Value Length = T.symbol(0);
  auto Test = [&](Paths &Some) {
    for (Path &P : Some)
      P.push(
          T.less(Mem.read(P, Index),
                 IsModelled ? lengthOf(P, addressOf(P, Range), Type) : Length));
  };
  auto Body = [&](Paths &Some) {
    const Value Slot = objectFor(Current, Storage::Temporary, {});
    const Value Unknown = T.symbol(1);
    for (Path &P : Some)
      Mem.write(P, Slot,
                IsModelled ? T.offset(elementsOf(P, addressOf(P, Range), Type),
                                      T.multiply(Mem.read(P, Index),
                                                 T.integer(R.sizeOf(Element))))
                           : Unknown);
    Locals.push_back({Slot, {}});
    Substitutes[Current] = Slot;
    declare(Variable, For, Some);
    Substitutes.erase(Current);
    execute(For->getBody(), Some);
  };
  auto Step = [&](Paths &Some) {
    noteChange(Index, R.Unit.Context.IntTy, T.integer(1));
    for (Path &P : Some)
      Mem.write(P, Index, T.add(Mem.read(P, Index), T.integer(1)));
  };
  repeat({For, Test, Body, Step}, All);
}

void Interpreter::executeLoop(const Stmt *S, Paths &All) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    inScope(S, All, [&] { executeRangeFor(Range, All); });
    return;
  }
  const LoopParts Written = partsOf(S);
  const Expr *Condition = Written.Test;
  const bool TestsFirst = !isa<DoStmt>(S);
  auto Test = [&](Paths &Some) {
    execute(Written.TestVariable, Some);
    fullValue(Condition, Some);
  };
  auto Body = [&](Paths &Some) { execute(Written.Body, Some); };
  auto Step = [&](Paths &Some) { execute(Written.Step, Some); };
  Loop Parts{S, Test, Body, Step, TestsFirst};
  bool Holds = true;
  const bool IsConstant =
      !Condition ||
      (!Condition->isValueDependent() &&
       !Condition->HasSideEffects(R.Unit.Context) &&
       Condition->EvaluateAsBooleanCondition(Holds, R.Unit.Context));
  if (IsConstant && Holds)
    Parts.Test = nullptr;
  inScope(S, All, [&] {
    execute(Written.Start[0], All);
    if (TestsFirst || !IsConstant || Holds) {
      repeat(Parts, All);
      return;
    }
    // `do ... while (0)` is no loop.
    const unsigned Since = R.now();
    Body(All);
    Paths Left = land(Since, [](const Jump &Each) {
      return Each.How == Jump::Break || Each.How == Jump::Continue;
    });
    append(All, Left);
  });
}

} // namespace cudatidy::host
