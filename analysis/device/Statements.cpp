// Executes statements: threads part at branches and jumps, and meet again.

#include "analysis/device/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

void Interpreter::execute(const Stmt *S) {
  if (!S || !proceed())
    return;
  // Threads may wait at a label inside a statement that nobody enters.
  if (!Now.isAlive() &&
      (Current->Labels.empty() ||
       !isa<CompoundStmt, LabelStmt, SwitchCase, AttributedStmt>(S)))
    return;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const unsigned Before = Locals.size();
  dispatch(S);
  if (!isa<DeclStmt, LabelStmt, SwitchCase>(S)) {
    Locals.resize(Before);
    Now.keep(Before);
  }
}

void Interpreter::dispatch(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S)) {
    Discarded = E->IgnoreImplicit()->IgnoreParenCasts();
    evaluate(E);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return executeBlock(cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass:
    for (const Decl *Declared : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(Variable);
    return;
  case Stmt::IfStmtClass:
    return executeIf(cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return executeSwitch(cast<SwitchStmt>(S));
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return executeLoop(S);
  case Stmt::ReturnStmtClass:
    return executeReturn(cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (Target *To = isa<BreakStmt>(S) ? Current->Break : Current->Continue)
      jumpIf(Always, *To, S);
    return;
  case Stmt::GotoStmtClass:
    return jumpIf(Always, label(cast<GotoStmt>(S)->getLabel()->getStmt()), S);
  case Stmt::LabelStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    if (auto Entry = Current->Labels.extract(S))
      arrive(Entry.mapped());
    return execute(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                                     : cast<SwitchCase>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    return executePart(S, cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::GCCAsmStmtClass:
    return executeAssembly(cast<GCCAsmStmt>(S));
  default:
    LacksCode |= !isa<NullStmt>(S);
  }
}

void Interpreter::executeBlock(const CompoundStmt *Block) {
  const ArrayRef<const Stmt *> Body(Block->body_begin(), Block->body_end());
  const bool IsLast =
      Block == LastStatement ||
      (Current->IsLast && Block == Current->Function->getBody());
  for (const auto &[Index, Child] : llvm::enumerate(Body)) {
    if (Now.isAlive() && Now.Running.isUniform())
      Log.Meetings.emplace_back(here(Child), Log.Accesses.size());
    if (IsLast && Index + 1 == Body.size())
      LastStatement = Child;
    execute(Child);
    if (!Current->Labels.empty())
      repeatFromLabel(Body.take_front(Index + 1));
  }
}

/// A jump backwards makes a loop, of which one more round is run.
void Interpreter::repeatFromLabel(ArrayRef<const Stmt *> Done) {
  Done = Done.drop_until([&](const Stmt *S) {
    return isa<LabelStmt>(S) && Current->Labels.count(S);
  });
  if (Done.empty())
    return;
  Target After{unsigned(Locals.size())};
  jumpIf(Always, After, Done.back());
  for (const Stmt *S : Done)
    execute(S);
  // Threads that would go round yet again go on with unknown values.
  if (auto Entry = Current->Labels.extract(Done.front())) {
    arrive(Entry.mapped());
    for (unsigned Index = 0; Index < Locals.size(); ++Index)
      if (!Now.shares(~Index, After.Waiting))
        Now.change(~Index).fill(Value::vague());
    orderEverything(Done.front());
  }
  arrive(After);
}

/// Executes \p Part, with which \p Whole ends.
void Interpreter::executePart(const Stmt *Whole, const Stmt *Part) {
  const llvm::SaveAndRestore Inside(
      LastStatement, Whole == LastStatement ? Part : LastStatement);
  execute(Part);
}

void Interpreter::executeIf(const IfStmt *If) {
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  if (If->isConsteval())
    return execute(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  branch(
      test(If->getCond()), If, [&] { executePart(If, If->getThen()); },
      [&] { executePart(If, If->getElse()); });
}

void Interpreter::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const Value Chosen = value(Switch->getCond());
  const QualType Type = Switch->getCond()->getType();
  Target End{unsigned(Locals.size()), Switch};
  Target *Otherwise = &End;
  for (const SwitchCase *Each = Switch->getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Each);
    if (!Case) {
      Otherwise = &label(Each);
      continue;
    }
    const Value Least = value(Case->getLHS());
    const Guards Matches =
        Case->getRHS()
            ? Facts.both(
                  compareValues(BO_GE, Chosen, Least, Type).Holds,
                  compareValues(BO_LE, Chosen, value(Case->getRHS()), Type)
                      .Holds)
            : compareValues(BO_EQ, Chosen, Least, Type).Holds;
    if (Matches != Never)
      jumpIf(Matches, label(Case), Switch);
  }
  jumpIf(Always, *Otherwise, Switch);
  const llvm::SaveAndRestore Inside(Current->Break, &End);
  execute(Switch->getBody());
  arrive(End);
}

void Interpreter::executeReturn(const ReturnStmt *Return) {
  const QualType Type = Current->Function->getReturnType();
  if (const Expr *Returned = Return->getRetValue()) {
    if (Type->isVoidType() || Current->Call == 0)
      evaluate(Returned);
    else
      initialize(Value(Current->Result), Type, Returned);
  }
  jumpIf(Always, Current->Returned, Return);
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  const QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Type->isReferenceType()) {
    Value Bound = Init ? address(Init) : Value::vague();
    Current->Addresses[Variable] = std::move(Bound);
  } else {
    const Value Address = newLocal(Type, Variable);
    Current->Addresses[Variable] = Address;
    const unsigned Before = Locals.size();
    if (const std::optional<Value> Constant =
            Variable->isConstexpr() ? constantOf(Variable) : std::nullopt)
      poke(Address, Type, *Constant);
    else if (Init)
      initialize(Address, Type, Init);
    Locals.resize(Before);
    Now.keep(Before);
  }
  // A destructor runs unseen, and may hold a barrier.
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition())
    if (const FunctionDecl *Ending = Code.definitionOf(Class->getDestructor()))
      LacksCode |= Reader.featuresOf(Ending).Barrier;
}

void Interpreter::branch(const Condition &Test, const Stmt *At,
                         llvm::function_ref<void()> Then,
                         llvm::function_ref<void()> Else) {
  if (Test.Holds == Always || Test.Holds == Never)
    return Test.Holds == Always ? Then() : Else();
  const Guards Before = Now.Running;
  const Guards Yes = Facts.both(Before, Test.Holds);
  const Guards No = Facts.both(Before, negate(Test.Holds));
  Steps += Yes.width() + Locals.size();
  if (Yes == Never || No == Never)
    return No == Never ? Then() : Else();

  const auto *If = dyn_cast<IfStmt>(At);
  const bool LeavesIdle = If && If == LastStatement && !If->getElse();
  auto RunArm = [&](llvm::function_ref<void()> Arm, const Guards &Taking,
                    const Guards &Others) {
    Now.Running = Taking;
    if (!Test.Holds.isUniform())
      Partings.push_back({here(At), Others, &Test, false, LeavesIdle});
    Arm();
    llvm::erase_if(Partings,
                   [&](const Parting &P) { return P.Until == &Test; });
  };
  Flow Other = Now;
  RunArm(Then, Yes, No);
  std::swap(Now, Other);
  RunArm(Else, No, Yes);
  if (!Now.isAlive() || !Other.isAlive()) {
    Now.join(Facts, std::move(Other));
    return;
  }
  Now.Running = Now.Running == No && Other.Running == Yes
                    ? Before
                    : Facts.either(Now.Running, Other.Running);
  Steps += Threads * Now.merge(Facts, Other, [&] { return Test; });
}

void Interpreter::jumpIf(const Guards &Test, Target &To, const Stmt *At) {
  const Guards Gone = Facts.both(Now.Running, Test);
  if (Gone == Never)
    return;
  if (!Gone.isUniform())
    Partings.push_back({here(To.Owner ? To.Owner : At), Gone, &To,
                        &To == &Current->Returned && Current->IsLast,
                        &To == Current->Break && At == LastStatement});
  Flow Leaving = Now;
  Leaving.Running = Gone;
  Leaving.keep(To.Locals);
  Steps += Gone.width() * (1 + To.Waiting.join(Facts, std::move(Leaving))) +
           Locals.size();
  Now.Running = Facts.both(Now.Running, negate(Test));
}

void Interpreter::arrive(Target &At) {
  if (!At.Waiting.isAlive())
    return;
  llvm::erase_if(Partings, [&](const Parting &P) { return P.Until == &At; });
  Steps += Threads * Now.join(Facts, std::exchange(At.Waiting, {}));
}

Interpreter::Target &Interpreter::label(const Stmt *Labelled) {
  return Current->Labels.try_emplace(Labelled, Target{unsigned(Locals.size())})
      .first->second;
}

} // namespace cudatidy::device
