#include "analysis/host/engine/Statements.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/host/engine/Loops.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/PathDump.h"
#include "analysis/host/engine/Resources.h"
#include "analysis/host/state/Join.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

Paths split(Run &R, Paths &All, const Node *Then, const Node *Else) {
  Paths Sides[2];
  for (Path &P : All) {
    const Value Condition = P.pop();
    R.inspect(P, Condition);
    auto Take = [&](Path Side, bool Holds) {
      if (!Side.Known.assume(Condition, Holds))
        return;
      forEachTerm(Condition, [&](Value Part) {
        const bool IsFailure = Part->Is == Kind::Object
                                   ? !Side.mayExist(Part)
                                   : Part->Is == Kind::Status &&
                                         Side.Known.truth(Part) == true &&
                                         !R.Statuses.lookup(Part).IsQuery;
        Side.Failing |= IsFailure;
        return Part->HasStatus || Part->Is == Kind::Test;
      });
      R.Events.onBranch(Side, Condition, Holds ? Then : Else);
      Sides[Holds].push_back(std::move(Side));
    };
    const std::optional<bool> Holds = P.Known.truth(Condition);
    if (!Holds) {
      R.Steps += P.Memory.all().size() / 64;
      Take(P, false);
    }
    Take(std::move(P), Holds.value_or(true));
  }
  All = std::move(Sides[1]);
  return std::move(Sides[0]);
}

void settle(Run &R, const Node *At, Paths &All) {
  for (Path &P : All)
    sweep(R, P, At, Loss::Dropped);
  joinAlike(R, All);
}

static bool isNamedLabel(const Node *S) {
  return S->Is == Op::Label && S->has(ir::IsWritten);
}

static void executeFrom(Run &R, const Node &Block, size_t First, Paths &All) {
  for (const Node *Child : Block.Operands.drop_front(First))
    if (Block.has(ir::YieldsValue) && Child == Block.Operands.back())
      evaluate(R, *Child, All);
    else
      execute(R, Child, All);
}

/// A jump backwards makes a loop. It gets one more round, as any round.
static void repeatFromLabels(Run &R, const Node &Block, unsigned Since,
                             size_t FirstChange, Paths &All) {
  for (const auto [Index, Child] : llvm::enumerate(Block.Operands)) {
    auto GoesBack = [Child = Child](const Jump &Each) {
      return Each.How == Jump::Goto && Each.Label == Child->Number;
    };
    Paths Again =
        isNamedLabel(Child) ? R.Scopes.land(Since, GoesBack) : Paths();
    if (Again.empty() || Block.has(ir::YieldsValue))
      continue;
    Paths Finished = std::exchange(All, std::move(Again));
    widen(R, FirstChange, All);
    executeFrom(R, Block, Index, All);
    R.Scopes.land(Since, GoesBack);
    append(All, Finished);
  }
}

void executeBlock(Run &R, const Node &Block, Paths &All) {
  R.Scopes.inScope(&Block, All, [&] {
    if (!Block.has(ir::HoldsLabel))
      return executeFrom(R, Block, 0, All);
    const unsigned Since = R.now();
    const size_t FirstChange = R.Changes.size();
    const bool HasLabel = llvm::any_of(Block.Operands, isNamedLabel);
    R.RecordsChanges += HasLabel;
    executeFrom(R, Block, 0, All);
    R.RecordsChanges -= HasLabel;
    repeatFromLabels(R, Block, Since, FirstChange, All);
    R.Scopes.land(Since, [&](const Jump &Each) {
      if (Each.How != Jump::Goto || !ir::findLabel(Block, Each.Label))
        return false;
      // With no steps left, no label was reached.
      if (!R.Exhausted)
        R.note(
            Shortfall::Gap,
            "a jump back into a statement that has been left is not followed",
            Each.From);
      return true;
    });
  });
}

static void executeIf(Run &R, const Node &If, Paths &All) {
  evaluateFully(R, *If[0], All);
  Paths Others = split(R, All, If[1], If[2]);
  execute(R, If[1], All);
  execute(R, If[2], Others);
  append(All, Others);
}

static void executeSwitch(Run &R, const Node &Switch, Paths &All) {
  evaluateFully(R, *Switch[0], All);
  const unsigned Since = R.now();
  const Node *Default = nullptr;
  for (const Node *Case : Switch.Operands.drop_front(2)) {
    if (Case->Operands.empty()) {
      Default = Case;
      continue;
    }
    if (!R.step(All))
      break;
    const std::optional<int64_t> Low = (*Case)[0]->constant();
    const auto High = (*Case)[1] ? (*Case)[1]->constant() : Low;
    for (Path &P : All)
      P.push(Low && High ? R.T.test(P.operand(0), *Low, *High) : R.unknown());
    Paths Others = split(R, All);
    popAll(All);
    R.Scopes.jump(Jump::Goto, &Switch, All, Case->Number);
    All = std::move(Others);
  }
  for (Path &P : All)
    R.inspect(P, P.pop());
  // A switch that names every enumerator is meant to take one of them.
  Paths Unmatched;
  if (Default)
    R.Scopes.jump(Jump::Goto, &Switch, All, Default->Number);
  else if (!Switch.has(ir::CoversEnum))
    append(Unmatched, All);
  All.clear();
  execute(R, Switch[1], All);
  Paths Left = R.Scopes.land(Since, Jump::Break);
  append(All, Left);
  append(All, Unmatched);
}

/// Where main may return 0, that is the way that matters. But an early return
/// of a code that need not be 0 is most likely a failure:
///
///   if (int code = load(path)) return code;
static void judgeExitCode(Run &R, const Node &Return, Path &P) {
  const Value Code = P.operand(0);
  const ArrayRef<const Node *> Body =
      R.frame().Function->body()->Code->Operands;
  const bool IsEarly = Body.empty() || Body.back() != &Return;
  P.Doomed = P.Failing || !P.Known.allows(R.T.negate(Code)) ||
             (IsEarly && P.Known.truth(Code) != false) ||
             !P.Known.assume(Code, false);
}

static void executeReturn(Run &R, const Node &Return, Paths &All) {
  const Value Result = R.frame().Result;
  R.Scopes.inScope(&Return, All, [&] {
    if (Return[0])
      evaluate(R, *Return[0], All);
    else
      pushAll(All, R.unknown());
    for (Path &P : All)
      if (Result)
        P.operand(0) = Result;
  });
  for (Path &P : All) {
    if (Return.variable())
      llvm::erase(P.Alive, R.objectFor(*Return.variable()));
    if (R.depth() == 0)
      R.inspect(P, P.operand(0));
    if (R.frame().Function->IsMain)
      judgeExitCode(R, Return, P);
  }
  R.Scopes.jump(Jump::Return, &Return, All);
}

static bool catches(const Node &Handler, const ir::Type &Thrown) {
  const ir::Type *Caught = Handler.Source;
  if (!Caught || Thrown.Is == ir::Type::Void)
    return true;
  if (Caught->Is != ir::Type::Record || Thrown.Is != ir::Type::Record)
    return Caught->Is != ir::Type::Record && Thrown.Is != ir::Type::Record;
  return ir::pathToBase(Thrown, *Caught).has_value();
}

static void executeTry(Run &R, const Node &Try, Paths &All) {
  const unsigned Since = R.now();
  ++R.frame().Tries;
  execute(R, Try[0], All);
  --R.frame().Tries;
  SmallVector<Paths, 2> Caught;
  for (const Node *Handler : Try.Operands.drop_front())
    Caught.push_back(R.Scopes.land(Since, [&](const Jump &Each) {
      return Each.How == Jump::Throw && catches(*Handler, *Each.From->Of);
    }));
  for (auto [Handler, Handled] : llvm::zip(Try.Operands.drop_front(), Caught)) {
    for (Path &P : Handled)
      P.Doomed = false;
    settle(R, &Try, Handled);
    execute(R, (*Handler)[0], Handled);
    append(All, Handled);
  }
}

static void dispatch(Run &R, const Node &S, Paths &All) {
  switch (S.Is) {
  case Op::Evaluate:
    return R.Scopes.inScope(&S, All, [&] { discard(R, S[0], All); });
  case Op::Define:
    define(R, S, All);
    return;
  case Op::Block:
    return executeBlock(R, S, All);
  case Op::Group:
    return executeFrom(R, S, 0, All);
  case Op::Constructed:
    if (const Value Part = evaluateTarget(R, *S[0], All))
      R.Scopes.addPart(Part, S.Source, All);
    return;
  case Op::If:
    return executeIf(R, S, All);
  case Op::Loop:
    return executeLoop(R, S, All);
  case Op::Switch:
    return executeSwitch(R, S, All);
  case Op::Label: {
    Paths Arrived = R.Scopes.land(R.frame().Entered, [&](const Jump &Each) {
      return Each.How == Jump::Goto && Each.Label == S.Number;
    });
    return append(All, Arrived);
  }
  case Op::Goto:
    return R.Scopes.jump(Jump::Goto, &S, All, S.Number);
  case Op::Break:
    return R.Scopes.jump(Jump::Break, &S, All);
  case Op::Continue:
    return R.Scopes.jump(Jump::Continue, &S, All);
  case Op::Return:
    return executeReturn(R, S, All);
  case Op::Try:
    return executeTry(R, S, All);
  case Op::Asm:
    return;
  default:
    CUDA_TIDY_ASSERT(S.Is == Op::Unknown);
    R.note(Shortfall::Gap, "it is not known where control goes from here");
    All.clear();
  }
}

void execute(Run &R, const Node *S, Paths &All) {
  if (!S || (All.empty() && !R.Scopes.isAwaitedIn(*S)))
    return;
  const llvm::SaveAndRestore Deeper(R.Nesting, R.Nesting + 1);
  const llvm::SaveAndRestore Inside(R.Statement, S);
  if (!R.step(All))
    return;
  dispatch(R, *S, All);
  settle(R, S, All);
  CUDA_TIDY_ASSERT(llvm::all_of(
      All, [&](const Path &P) { return P.Stack.size() == R.Scopes.base(); }));
  if (R.PathDump && R.depth() == 0 && !All.empty() && S->Is != Op::Block)
    dumpPaths(R, *S, All, *R.PathDump);
}

} // namespace cudatidy::host
