// The part of the interpreter that allows for calls which it cannot follow.

#include "analysis/api/Toolkit.h"
#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

/// Whether the callee keeps no pointer and releases nothing.
static bool isHarmless(const FunctionDecl *Callee, const Session &Unit) {
  if (!Callee)
    return false;
  if (const FunctionDecl *Definition = Unit.Code.definitionOf(Callee)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    return Unit.Code.isWhole(Definition) &&
           !Unit.Functions.isRelevant(Definition) &&
           !Unit.Functions.mayKeep(Definition) && !Definition->isImplicit() &&
           !(Method && Method->isVirtual());
  }
  return Unit.Code.isUserCode(Callee) ? takesStatus(Callee)
                                      : api::keepsNoPointer(Callee);
}

void Interpreter::handOver(Path &P, const Call &Made, size_t Index,
                           Value Argument) {
  const FunctionDecl *Callee = Made.Callee;
  QualType Type = R.Unit.Context.VoidPtrTy;
  if (Callee && Index < Callee->getNumParams())
    Type = Callee->getParamDecl(Index)->getType();
  else if (Index < Made.Written.size() && !Made.Written[Index]->isGLValue())
    Type = Made.Written[Index]->getType();
  const QualType Pointee = Type->isRecordType() ? Type : Type->getPointeeType();
  const bool IsHarmless = isHarmless(Callee, R.Unit) && !api::isCallable(Type);
  const bool IsConst =
      !Pointee.isNull() && Pointee.isConstQualified() && !api::isCallable(Type);
  Mem.forEachReachable(P, Argument, [&](Value Each) {
    Cuda.Results.read(P, Each);
    Cuda.Results.relyOn(P, Each, Made.Node, false);
  });
  if (Pointee.isNull() && !Type->isDependentType()) {
    // A handle may be a number.
    if (!IsHarmless && (Argument->object() || Type->isTypedefNameType()))
      Mem.escape(P, Argument, Ownership::Lent);
    return;
  }
  if (Index == 0 && Callee && Type->isPointerType() &&
      api::isHostAlgorithm(Callee))
    Cuda.access(P, Argument, false, Made.Node);
  if (IsHarmless) {
    if (!IsConst) {
      Cuda.markFilled(P, Argument);
      Mem.overwrite(P, Argument);
    }
    return;
  }
  // An object may hold on to what it is given, and use it at any later time.
  const bool Stores =
      !Callee || isa<CXXMethodDecl>(Callee) || api::isCallable(Type);
  const Ownership How = Stores ? Ownership::HandedOn : Ownership::Lent;
  if (Stores && (!IsConst || api::isCallable(Type)))
    Mem.expose(P, Argument);
  if (!IsConst) {
    Mem.surrender(P, Argument, How);
  } else if (Stores || Pointee->isVoidType() || !Argument->object()) {
    Mem.escape(P, Argument, Type->isPointerType() ? Ownership::Lent : How);
  } else {
    if (Argument->object())
      P.record(Argument->Root).Pinned = true;
    Mem.forEachReachable(P, Argument, [&](Value Inner) {
      if (Inner != Argument)
        Mem.escape(P, Inner, How);
    });
  }
}

void Interpreter::runUnseenCode(Path &P, const Call &Made) {
  const FunctionDecl *Callee = Made.Callee;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const bool CallsBack =
      !Callee ||
      (Method && api::isCallable(R.Unit.Context.getCanonicalTagType(
                     Method->getParent()))) ||
      llvm::any_of(Callee->parameters(), [](const ParmVarDecl *Each) {
        return api::isCallable(Each->getType()) &&
               !api::isStreamOutput(cast<FunctionDecl>(Each->getDeclContext()));
      });
  const bool IsUsers = CallsBack || R.Unit.Code.isUserCode(Callee);
  const bool IsHarmless = !CallsBack && isHarmless(Callee, R.Unit);
  if (IsUsers ? !IsHarmless
              : api::mayWaitForDevice(Callee) ||
                    (!api::isStandard(Callee) &&
                     !api::isTemplateLibrary(Callee) && !takesStatus(Callee)))
    Cuda.unseenCode(P, Callee);
  if (!IsUsers || (IsHarmless && !R.Unit.Code.definitionOf(Callee)))
    return;
  // A global that nothing has been learnt of is left as it is, so that two
  // tests of one flag still agree.
  const bool SeesAll = CallsBack || R.Unit.Code.definitionOf(Callee);
  for (const auto &[Variable, Address] : R.Globals) {
    const bool IsReleased =
        llvm::any_of(P.Resources, [Address = Address](const Resource &Each) {
          return Each.Id->Is == Kind::Initial && (*Each.Id)[0]->Root == Address;
        });
    if ((!SeesAll && !Variable->isExternallyVisible()) ||
        (P.Memory.under(Address).empty() && !IsReleased))
      continue;
    // A callback is an entry of its own, where its releases are seen.
    if (IsHarmless ||
        (Callee && !R.Unit.Code.isUserCode(Callee) && Callee->isExternC())) {
      Mem.overwrite(P, Address);
      continue;
    }
    for (const Cell &Each : llvm::to_vector(P.Memory.under(Address)))
      Mem.surrender(P, Each.Held);
    Mem.resetBuffer(P, Address, R.unknown());
  }
}

/// A test that is made twice is taken to give the same answer, unless a loop
/// has come round between.
Value Interpreter::pureResult(const Call &Made, ArrayRef<Value> Operands) {
  const QualType Type = Made.Callee ? Made.Callee->getReturnType() : QualType();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
  if (Type.isNull() || Type->isEnumeralType() || !Type->isIntegerType() ||
      (Operands.empty() && !Type->isBooleanType()) ||
      (Made.HasObject && !Method->isConst()) ||
      llvm::any_of(Operands, [](Value Each) { return Each->Size > 16; }))
    return nullptr;
  SmallVector<Value, 8> Key(Operands);
  Key.append({T.function(Made.Callee),
              T.integer(R.Loops.empty() ? 0 : R.Loops.back().RoundStarted)});
  return Type->isBooleanType() ? T.truthOf(T.opaque(Key)) : T.opaque(Key);
}

Value Interpreter::resultOfUnseen(Path &P, const Call &Made,
                                  ArrayRef<Value> Operands) {
  if (Made.Result) {
    Mem.resetObject(P, Made.Result, R.unknown());
    return Made.Result;
  }
  const FunctionDecl *Callee = Made.Callee;
  const auto *E = dyn_cast<CallExpr>(Made.Node);
  Expr::EvalResult Constant;
  if (E && Callee && Callee->isConstexpr() && !E->isValueDependent() &&
      E->EvaluateAsInt(Constant, R.Unit.Context) &&
      Constant.Val.getInt().getBitWidth() <= 64)
    return T.integer(Constant.Val.getInt().getExtValue());
  // What the verdict on a status means cannot be known, so neither can whether
  // the call that gave the status acquired anything.
  if (E && !E->getType()->isVoidType() &&
      R.Unit.Uses.of(E, R.frame().Function) == Usage::Used)
    for (const Value Operand : Operands)
      if (Operand->Is == Kind::Status && !E->getType()->isPointerType() &&
          !E->isGLValue()) {
        if (api::statusLibrary(E->getType()) != api::Library::None)
          return Operand;
        for (Resource &State : P.Resources)
          if (State.isOwned() &&
              State.Id->object()->Exists == T.negate((*Operand)[0]))
            State.Owner = Ownership::HandedOn;
      }
  // A const method gives the same until something changes the object.
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Made.HasObject && Method->isConst() && Made.Count == 0 &&
      Method->getReturnType()->isScalarType())
    if (const Value Held = Mem.read(P, T.member(Operands[0], Callee));
        Held->Is == Kind::Initial)
      return Method->getReturnType()->isBooleanType() ? T.truthOf(Held) : Held;
  const Value Pure = pureResult(Made, Operands);
  return Pure ? Pure : R.unknown();
}

void Interpreter::invokeUnseen(const Call &Made, Paths &All) {
  const FunctionDecl *Callee = Made.Callee;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  for (Path &P : All) {
    const SmallVector<Value, 8> Operands = P.pop(Made.Count + Made.HasObject);
    for (auto [Index, Argument] :
         llvm::enumerate(llvm::drop_begin(Operands, Made.HasObject)))
      handOver(P, Made, Index, Argument);
    if (Made.HasObject) {
      const bool IsUsers = R.Unit.Code.isUserCode(Callee);
      Cuda.Lives.use(P, Operands[0], Made.Node);
      // A method that cannot be seen may register its object, or delete it.
      if (IsUsers && !isHarmless(Callee, R.Unit) &&
          !isa<CXXConstructorDecl>(Callee) && !Method->isConst())
        Mem.escape(P, Operands[0], Ownership::Lent);
      if (!Operands[0]->object() && IsUsers)
        R.Unit.ReleasedHolders.insert(Method->getParent());
      const bool MayChange =
          !Method->isConst() || Method->getParent()->isLambda();
      if (MayChange && IsUsers && isHarmless(Callee, R.Unit))
        Mem.overwrite(P, Operands[0]);
      else if (MayChange)
        Mem.surrenderMembers(P, Operands[0]);
    }
    runUnseenCode(P, Made);
    P.push(resultOfUnseen(P, Made, Operands));
  }
  if (Callee && Callee->isNoReturn())
    All.clear();
}

} // namespace cudatidy::host
