// The part of the interpreter that runs statements, loops apart.

#include "analysis/host/Interpreter.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

/// Whether a branch prints something and does nothing else.
static bool onlyLogs(const Stmt *Branch, const api::Table &Api) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch))
    return !Block->body_empty() &&
           llvm::all_of(Block->body(),
                        [&](const Stmt *Each) { return onlyLogs(Each, Api); });
  const auto *E = dyn_cast_or_null<Expr>(Branch);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
  const api::Function *Row = Api.find(Callee);
  return Row ? Row->Does == api::Effect::Print
             : Callee && api::isStreamOutput(Callee);
}

Paths Interpreter::split(Paths &All, const Stmt *Then, const Stmt *Else) {
  Paths Sides[2];
  for (Path &P : All) {
    const Value Condition = P.pop();
    Cuda.Results.read(P, Condition);
    auto Take = [&](Path Side, bool Holds) {
      if (!Side.Known.assume(Condition, Holds))
        return;
      Cuda.Results.tested(Side, Condition,
                          Condition->HasStatus &&
                              onlyLogs(Holds ? Then : Else, R.Unit.Api));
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

void Interpreter::declare(const VarDecl *Variable, const Stmt *At, Paths &All) {
  // A static variable is initialized once, and who knows when.
  if (!Variable->hasLocalStorage())
    return;
  const QualType Type = Variable->getType();
  const Value Address = objectFor(Variable, Storage::Local, Type);
  Address->object()->Variable = Variable;
  Locals.push_back({Address, Type});
  if (const Expr *Init = Variable->getInit())
    inScope(At, All, [&] { initialize(Address, Type, Init, All); });
  else if (Type->isDependentType() && !Type->isPointerType())
    for (Path &P : All)
      Mem.resetBuffer(P, Address, R.unknown());
  markAlive(Address, Type, All);
  // The function that the attribute names releases what the variable holds.
  if (Variable->hasAttr<CleanupAttr>())
    for (Path &P : All) {
      Mem.escape(P, Address);
      Mem.expose(P, Address);
    }
}

static bool holdsLabel(const Stmt *Root, const Stmt *Label) {
  bool Found = false;
  walk(Root, [&](const Stmt *Node) {
    Found |= Node == Label;
    return !Found && !isa<Expr>(Node);
  });
  return Found;
}

void Interpreter::executeBlock(const CompoundStmt *Block, Paths &All,
                               bool GivesValue) {
  auto RunFrom = [&](size_t First) {
    for (const Stmt *Child : llvm::drop_begin(Block->body(), First))
      if (const auto *Last = dyn_cast<Expr>(Child);
          Last && GivesValue && Child == Block->body_back())
        value(Last, All);
      else
        execute(Child, All);
  };
  inScope(Block, All, [&] {
    const unsigned Since = R.now();
    const size_t FirstChange = R.Changes.size();
    const bool HasLabel = llvm::any_of(Block->body(), llvm::IsaPred<LabelStmt>);
    R.RecordsChanges += HasLabel;
    RunFrom(0);
    R.RecordsChanges -= HasLabel;
    // A jump backwards makes a loop. It gets one more round, as any round.
    for (auto [Index, Child] : llvm::enumerate(Block->body())) {
      auto GoesBack = [&, Child = Child](const Jump &Each) {
        return Each.Target == Child;
      };
      Paths Again = isa<LabelStmt>(Child) ? land(Since, GoesBack) : Paths();
      if (Again.empty() || GivesValue)
        continue;
      Paths Finished = std::exchange(All, std::move(Again));
      widen(FirstChange, All);
      RunFrom(Index);
      land(Since, GoesBack);
      append(All, Finished);
    }
    // One back into a statement that has been left is not followed.
    land(Since, [&](const Jump &Each) {
      return Each.Target && holdsLabel(Block, Each.Target);
    });
  });
}

void Interpreter::executeIf(const IfStmt *If, Paths &All) {
  inScope(If, All, [&] {
    execute(If->getInit(), All);
    execute(If->getConditionVariableDeclStmt(), All);
    if (If->getCond())
      fullValue(If->getCond(), All);
    else
      pushAll(All, T.integer(If->isNegatedConsteval()));
    Paths Others = split(All, If->getThen(), If->getElse());
    inScope(If, All, [&] { execute(If->getThen(), All); });
    inScope(If, Others, [&] { execute(If->getElse(), Others); });
    append(All, Others);
  });
}

void Interpreter::executeSwitch(const SwitchStmt *Switch, Paths &All) {
  inScope(Switch, All, [&] {
    execute(Switch->getInit(), All);
    execute(Switch->getConditionVariableDeclStmt(), All);
    fullValue(Switch->getCond(), All);
    const unsigned Since = R.now();
    const Stmt *Default = nullptr;
    auto NumberOf = [&](const Expr *E) -> std::optional<int64_t> {
      Expr::EvalResult Result;
      if (E->isValueDependent() || !E->EvaluateAsInt(Result, R.Unit.Context))
        return std::nullopt;
      return Result.Val.getInt().tryExtValue();
    };
    for (const SwitchCase *Label = Switch->getSwitchCaseList();
         Label && step(All); Label = Label->getNextSwitchCase()) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      if (!Case) {
        Default = Label;
        continue;
      }
      const auto Low = NumberOf(Case->getLHS());
      const auto High = Case->getRHS() ? NumberOf(Case->getRHS()) : Low;
      for (Path &P : All)
        P.push(Low && High ? T.test(P.Stack.back(), *Low, *High) : R.unknown());
      Paths Others = split(All);
      popAll(All);
      jump(Jump::Goto, Switch, All, Case);
      All = std::move(Others);
    }
    for (Path &P : All)
      Cuda.Results.read(P, P.pop());
    // A switch that names every enumerator is meant to take one of them.
    Paths Unmatched;
    if (Default)
      jump(Jump::Goto, Switch, All, Default);
    else if (!Switch->isAllEnumCasesCovered())
      append(Unmatched, All);
    All.clear();
    execute(Switch->getBody(), All);
    Paths Left = land(Since, Jump::Break);
    append(All, Left);
    append(All, Unmatched);
  });
}

void Interpreter::executeReturn(const ReturnStmt *Return, Paths &All) {
  const Expr *Given = Return->getRetValue();
  const QualType Type = R.frame().Function->getReturnType();
  const Value Result = R.frame().Result;
  const VarDecl *Named = Return->getNRVOCandidate();
  const Value InPlace = Named ? R.frame().Objects.lookup(Named) : nullptr;
  inScope(Return, All, [&] {
    if (!Given) {
      pushAll(All, R.unknown());
    } else if (Result && InPlace && Named->isNRVOVariable()) {
      // Compilers build such a variable where the caller wants it.
      for (Path &P : All) {
        Mem.copy(P, Result, InPlace);
        llvm::erase(P.Alive, InPlace);
        P.push(Result);
      }
    } else if (Result) {
      initialize(Result, Type, Given, All);
      pushAll(All, Result);
    } else if (Type->isReferenceType()) {
      address(Given, All);
    } else {
      value(Given, All);
    }
  });
  const auto *Body = dyn_cast<CompoundStmt>(R.frame().Function->getBody());
  const bool IsEarly = Body && Return != Body->body_back();
  for (Path &P : All) {
    const Value Returned = P.Stack.back();
    Cuda.Results.read(P, R.depth() == 0 ? Returned : R.Start);
    // Where main may return 0, that is the way that matters. But an early
    // return of a code that need not be 0 is most likely a failure.
    if (R.frame().Function->isMain())
      P.Doomed = P.Failing || !P.Known.allows(T.negate(Returned)) ||
                 (IsEarly && P.Known.truth(Returned) != false) ||
                 !P.Known.assume(Returned, false);
  }
  jump(Jump::Return, Return, All);
}

static bool catches(const CXXCatchStmt *Handler, QualType Thrown) {
  if (Handler->getCaughtType().isNull() || Thrown.isNull())
    return true;
  const QualType Caught = Handler->getCaughtType().getNonReferenceType();
  const CXXRecordDecl *Base = Caught->getAsCXXRecordDecl();
  const CXXRecordDecl *Class = Thrown->getAsCXXRecordDecl();
  if (!Base || !Class || !Class->hasDefinition())
    return !Base && !Class;
  return declaresSameEntity(Class, Base) || Class->isDerivedFrom(Base);
}

void Interpreter::executeTry(const CXXTryStmt *Try, Paths &All) {
  const unsigned Since = R.now();
  execute(Try->getTryBlock(), All);
  SmallVector<Paths, 2> Caught;
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
    Caught.push_back(land(Since, [&](const Jump &Each) {
      return Each.How == Jump::Throw &&
             catches(Try->getHandler(I), Each.Thrown);
    }));
  for (auto [Index, Handled] : llvm::enumerate(Caught)) {
    for (Path &P : Handled)
      P.Doomed = false;
    settle(Try, Handled);
    execute(Try->getHandler(Index)->getHandlerBlock(), Handled);
    append(All, Handled);
  }
}

void Interpreter::execute(const Stmt *S, Paths &All) {
  if (!S)
    return;
  if (All.empty() && llvm::none_of(Jumps, [&](const Jump &Each) {
        return Each.Target && holdsLabel(S, Each.Target);
      }))
    return;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (!step(All))
    return;
  // Labels may stand by the hundred on one statement.
  while (isa<LabelStmt, SwitchCase>(S)) {
    Paths Arrived = land(R.frame().Entered,
                         [&](const Jump &Each) { return Each.Target == S; });
    append(All, Arrived);
    settle(S, All);
    S = isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                          : cast<SwitchCase>(S)->getSubStmt();
  }
  if (const auto *E = dyn_cast<Expr>(S)) {
    inScope(S, All, [&] { discard(E, All); });
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeBlock(Block, All, false);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(Variable, S, All);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    executeIf(If, All);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(Switch, All);
  } else if (isLoop(S)) {
    executeLoop(S, All);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    executeReturn(Return, All);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    jump(isa<BreakStmt>(S) ? Jump::Break : Jump::Continue, S, All);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    jump(Jump::Goto, S, All, Goto->getLabel()->getStmt());
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    executeTry(Try, All);
  } else if (const auto *Marked = dyn_cast<AttributedStmt>(S)) {
    execute(Marked->getSubStmt(), All);
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    if (Directive->hasAssociatedStmt())
      execute(Directive->getRawStmt(), All);
  } else if (!isa<NullStmt, AsmStmt>(S)) {
    // Where a computed goto or a coroutine goes is unknown.
    All.clear();
  }
  settle(S, All);
}

} // namespace cudatidy::host
