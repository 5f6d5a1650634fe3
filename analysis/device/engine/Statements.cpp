#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/engine/Loops.h"
#include "analysis/device/ptx/Assembly.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using ir::Node;
using ir::Op;

void Statements::execute(const Node *S) {
  if (!S || !R.proceed(*S))
    return;
  // Threads may wait at a label inside a block that nobody enters.
  const bool IsList = S->Is == Op::Block || S->Is == Op::Group;
  if (!R.Now.isAlive() &&
      (I.Current->Labels.empty() || (!IsList && S->Is != Op::Label)))
    return;
  const llvm::SaveAndRestore Deeper(R.Depth, R.Depth + 1);
  const unsigned Before = I.Things.locals();
  dispatch(*S);
  if (S->Is != Op::Define && S->Is != Op::Group && S->Is != Op::Label)
    I.Things.release(Before);
}

void Statements::dispatch(const Node &S) {
  Frame &Current = *I.Current;
  switch (S.Is) {
  case Op::Evaluate:
    evaluateFully(*S[0]);
    return;
  case Op::Block:
    executeBlock(S);
    return;
  case Op::Group:
    return executeAll(S, S.Operands);
  case Op::Define:
    return define(S);
  case Op::Constructed:
    return;
  case Op::If:
    return executeIf(S);
  case Op::Switch:
    return executeSwitch(S);
  case Op::Loop:
    return executeLoop(I, S);
  case Op::Return:
    return executeReturn(S);
  case Op::Break:
    if (Current.Break)
      I.Lifetimes.leave(Always, *Current.Break,
                        {Current.Switch ? Current.Switch : &S});
    return;
  case Op::Continue:
    if (Current.Continue)
      I.Lifetimes.leave(Always, *Current.Continue, {&S});
    return;
  case Op::Goto:
    return I.Lifetimes.leave(Always, label(S.Number), {&S});
  case Op::Label:
    if (auto Entry = Current.Labels.extract(S.Number))
      I.Paths.arrive(Entry.mapped());
    return;
  case Op::Asm:
    return executeAssembly(S);
  default:
    CUDA_TIDY_ASSERT(S.Is == Op::Unknown || S.Is == Op::Try);
    R.lackCode(S.Loc);
  }
}

Value Statements::evaluateFully(const Node &E) {
  const unsigned Before = I.Lifetimes.cleanups();
  Value Made = I.Values.evaluate(E);
  I.Lifetimes.unwind(Before);
  return Made;
}

Condition Statements::decide(const Node &Test) {
  const unsigned Before = I.Lifetimes.cleanups();
  Condition Holds = I.Values.test(Test);
  I.Lifetimes.unwind(Before);
  return Holds;
}

void Statements::define(const Node &Define) {
  const Target Before = I.Lifetimes.here();
  const Value Address = I.Values.begin(Define);
  if (!Define.has(ir::ExtendsTemporaries)) {
    I.Lifetimes.unwind(Before.Cleanups);
    // A call may have given an alias the address of a local that it made.
    if (!Define.variable()->IsAlias)
      I.Things.release(Before.Locals + 1);
  }
  I.Lifetimes.own(Define, Address);
}

Value Statements::executeBlock(const Node &Block) {
  const llvm::SaveAndRestore Inside(I.Current->Scope, &Block);
  const unsigned Before = I.Lifetimes.cleanups();
  const bool Yields = Block.has(ir::YieldsValue);
  executeAll(Block, Block.Operands.drop_back(Yields));
  Value Made = Yields ? I.Values.evaluate(*Block.Operands.back()) : Value();
  I.Lifetimes.unwind(Before);
  return Made;
}

void Statements::executeAll(const Node &Whole, ArrayRef<const Node *> Parts) {
  const bool IsWritten = Whole.Is == Op::Block && Whole.has(ir::IsWritten);
  for (const auto &[Index, Part] : llvm::enumerate(Parts)) {
    if (IsWritten && R.Now.isAlive() && R.Now.Running.isUniform() &&
        Part->Is != Op::Label)
      R.Log.Meetings.emplace_back(R.here(*Part), R.Log.Accesses.size());
    if (Index + 1 == Parts.size())
      executePart(Whole, Part);
    else
      execute(Part);
    if (!I.Current->Labels.empty())
      repeatFromLabel(Parts.take_front(Index + 1));
  }
}

/// Executes \p Part, with which \p Whole ends.
void Statements::executePart(const Node &Whole, const Node *Part) {
  const Node *&Last = I.Current->LastStatement;
  const llvm::SaveAndRestore Inside(Last, &Whole == Last ? Part : Last);
  execute(Part);
}

/// A jump backwards makes a loop, of which one more round is run.
void Statements::repeatFromLabel(ArrayRef<const Node *> Done) {
  std::map<int64_t, Target> &Labels = I.Current->Labels;
  Done = Done.drop_until([&](const Node *S) {
    return S->Is == Op::Label && Labels.count(S->Number);
  });
  if (Done.empty())
    return;
  const Node &Label = *Done.front();
  Target After = I.Lifetimes.here();
  I.Paths.jumpIf(Always, After, {Done.back()});
  for (const Node *S : Done)
    execute(S);
  I.Lifetimes.unwind(After.Cleanups);
  // Threads that would go round yet again go on with unknown values.
  if (auto Entry = Labels.extract(Label.Number)) {
    I.Paths.arrive(Entry.mapped());
    for (unsigned Index = 0; Index < I.Things.locals(); ++Index)
      if (!R.Now.shares(~Index, After.Waiting))
        R.Now.change(~Index).fill(Value::vague());
    R.Lost.approximation(Label, "only two rounds of this loop are run");
    R.notePointer(PointerEvent::Escape, 0, Label);
    I.Order.presumeEverything(Label);
  }
  I.Paths.arrive(After);
}

Target &Statements::label(int64_t Number) {
  std::map<int64_t, Target> &Labels = I.Current->Labels;
  const auto Known = Labels.find(Number);
  return Known != Labels.end()
             ? Known->second
             : Labels.emplace(Number, I.Lifetimes.atLabel(Number))
                   .first->second;
}

void Statements::executeIf(const Node &If) {
  const bool LeavesIdle = &If == I.Current->LastStatement && !If[2];
  I.Paths.branch(
      decide(*If[0]), {&If, false, LeavesIdle}, [&] { executePart(If, If[1]); },
      [&] { executePart(If, If[2]); });
}

void Statements::executeSwitch(const Node &Switch) {
  const Value Chosen = evaluateFully(*Switch[0]);
  auto Is = [&](Predicate Which, const Node *Bound) {
    return I.Operate
        .compare(Switch, Which, Chosen, I.Values.evaluate(*Bound),
                 *Switch[0]->Of)
        .Holds;
  };
  Target End = I.Lifetimes.here();
  Target *Otherwise = &End;
  for (const Node *Each : Switch.Operands.drop_front(2)) {
    const Node &Case = *Each;
    if (Case.Operands.empty()) {
      Otherwise = &label(Case.Number);
      continue;
    }
    Guards Matches =
        Is(Case[1] ? Predicate::GreaterOrEqual : Predicate::Equal, Case[0]);
    if (Case[1])
      Matches = R.Facts.both(Matches, Is(Predicate::LessOrEqual, Case[1]));
    if (Matches != Never)
      I.Paths.jumpIf(Matches, label(Case.Number), {&Switch});
  }
  I.Paths.jumpIf(Always, *Otherwise, {&Switch});
  const llvm::SaveAndRestore Breaks(I.Current->Break, &End);
  const llvm::SaveAndRestore Owner(I.Current->Switch, &Switch);
  execute(Switch[1]);
  I.Paths.arrive(End);
}

void Statements::executeReturn(const Node &Return) {
  Frame &Current = *I.Current;
  const ir::Type &Of = *Current.Function.Of;
  if (Return[0]) {
    const Value Made = evaluateFully(*Return[0]);
    if (!Of.isAggregate() && Of.Is != ir::Type::Void)
      I.Things.poke(Current.Result, Of, Made);
  }
  I.Lifetimes.leave(Always, Current.Returned, {&Return, Current.IsLast});
}

void Statements::executeAssembly(const Node &Asm) {
  const unsigned Before = I.Lifetimes.cleanups();
  device::executeAssembly(I, Asm);
  I.Lifetimes.unwind(Before);
}

} // namespace cudatidy::device
