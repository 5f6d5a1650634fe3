// The part of the interpreter that finds out what a call calls.

#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

void Interpreter::pushArguments(const FunctionDecl *Callee,
                                ArrayRef<const Expr *> Written, Paths &All) {
  for (auto [Index, Argument] : llvm::enumerate(Written)) {
    const QualType Type = Argument->getType();
    const bool ByAddress =
        Callee && Index < Callee->getNumParams()
            ? Callee->getParamDecl(Index)->getType()->isReferenceType()
            : Argument->isGLValue() && !Callee;
    if (ByAddress) {
      address(Argument, All);
    } else if (Type->isRecordType()) {
      const Value Copy = temporary(Argument, Type);
      initialize(Copy, Type, Argument, All);
      markAlive(Copy, Type, All);
      pushAll(All, Copy);
    } else {
      value(Argument, All);
    }
  }
}

void Interpreter::evaluateLaunch(const CUDAKernelCallExpr *E, Paths &All) {
  const CallExpr *Config = E->getConfig();
  const ArrayRef<const Expr *> Shape(Config->getArgs(), Config->getNumArgs());
  const ArrayRef<const Expr *> Written(E->getArgs(), E->getNumArgs());
  const FunctionDecl *Named = calleeOf(E);
  Named ? pushAll(All, T.function(Named)) : value(E->getCallee(), All);
  for (const Expr *Part : Shape)
    value(Part, All);
  for (const Expr *Argument : Written)
    Argument->getType()->isRecordType() ? pushArguments(nullptr, Argument, All)
                                        : value(Argument, All);
  const unsigned Time = R.now();
  for (Path &P : All) {
    LaunchCall Launched{R.here(E), Time};
    Launched.Arguments = P.pop(Written.size());
    SmallVector<Value, 8> Given = P.pop(Shape.size());
    Given.resize(4, T.integer(0));
    Launched.Kernel = dyn_cast_or_null<FunctionDecl>(P.pop()->declaration());
    if (Shape.size() >= 2) {
      Launched.Grid = Cuda.shapeAt(P, Given[0], Shape[0]->getType());
      Launched.Block = Cuda.shapeAt(P, Given[1], Shape[1]->getType());
    }
    Launched.IsOnlyPath = All.size() == 1;
    Launched.SharedBytes = Given[2];
    Launched.Stream = Given[3];
    Cuda.launch(P, std::move(Launched));
    P.push(R.Start);
  }
}

/// In a template that was never instantiated, whether the name is overloaded.
static bool isAmbiguous(const CallExpr *E) {
  const auto *Overloads =
      dyn_cast<OverloadExpr>(E->getCallee()->IgnoreParenImpCasts());
  return Overloads && Overloads->getNumDecls() > 1;
}

/// The value of `typeid(T) == typeid(float)` and its kin.
static std::optional<bool> compareTypes(const CXXOperatorCallExpr *E) {
  SmallVector<QualType, 2> Types;
  for (const Expr *Operand : E->arguments())
    if (const auto *Id =
            dyn_cast<CXXTypeidExpr>(Operand->IgnoreParenImpCasts());
        Id && Id->isTypeOperand() && !Id->isInstantiationDependent())
      Types.push_back(Id->getTypeOperandSourceInfo()->getType());
  if (Types.size() != 2)
    return std::nullopt;
  return ASTContext::hasSameUnqualifiedType(Types[0], Types[1]) ==
         (E->getOperator() == OO_EqualEqual);
}

Interpreter::Form Interpreter::evaluateCall(const CallExpr *E, Paths &All,
                                            Value Result) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
    evaluateLaunch(Launch, All);
    return Form::Value;
  }
  ArrayRef<const Expr *> Written(E->getArgs(), E->getNumArgs());
  const FunctionDecl *Callee = calleeOf(E);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E)) {
    if (const std::optional<bool> Holds = compareTypes(Operator)) {
      pushAll(All, T.integer(*Holds));
      return Form::Value;
    }
    if (const auto Plain =
            Callee ? std::nullopt : evaluateAsBuiltIn(Operator, All))
      return *Plain;
  }
  if (Callee && Callee->getBuiltinID() &&
      R.Unit.Context.BuiltinInfo.isUnevaluated(Callee->getBuiltinID()))
    Written = {};
  if (isAmbiguous(E) && R.Unit.Code.definitionOf(Callee))
    Callee = nullptr;

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
  Call Made{E, Callee, 0, Method && Method->isImplicitObjectMemberFunction()};
  if (!Callee)
    value(E->getCallee(), All);
  else if (Made.HasObject && isa<CXXOperatorCallExpr>(E))
    address(Written.consume_front(), All);
  else if (Made.HasObject && Member)
    Member->isArrow() ? value(Member->getBase(), All)
                      : address(Member->getBase(), All);
  else if (Made.HasObject)
    for (Path &P : All)
      P.push(addressOf(P, nullptr));
  Made.Count = Written.size();
  Made.Written = Written;
  Made.Result = Result;
  pushArguments(Callee, Written, All);

  if (!Callee) {
    invokePointer(Made, All);
  } else if (isa<CXXDestructorDecl>(Callee)) {
    destroy(R.Unit.Context.getCanonicalTagType(Method->getParent()), E, All);
    pushAll(All, R.Start);
  } else if (Made.HasObject && Method->isVirtual() &&
             !(Member && Member->hasQualifier())) {
    invokeVirtual(Made, All);
  } else {
    invoke(Made, All);
  }
  return E->isGLValue() ||
                 (Callee && Callee->getReturnType()->isReferenceType())
             ? Form::Address
             : Form::Value;
}

void Interpreter::invokePointer(Call Made, Paths &All) {
  forEachGroup(
      All,
      [&](Path &P) -> Value {
        const auto At = P.Stack.end() - Made.Count - 1;
        const Value Target = *At;
        P.Stack.erase(At);
        if (Target->Is == Kind::Function)
          return Target;
        Mem.surrender(P, Target);
        return nullptr;
      },
      [&](Value Target, Paths &Some) {
        Made.Callee =
            Target ? cast<FunctionDecl>(Target->declaration()) : nullptr;
        invoke(Made, Some);
      });
}

void Interpreter::invokeVirtual(Call Made, Paths &All) {
  const auto *Method = cast<CXXMethodDecl>(Made.Callee);
  forEachGroup(
      All,
      [&](Path &P) {
        const Value This = *(P.Stack.end() - Made.Count - 1);
        return P.Memory.find(T.member(This, Slot::DynamicType));
      },
      [&](Value Constructor, Paths &Some) {
        const auto *Built = dyn_cast_or_null<CXXConstructorDecl>(
            Constructor ? Constructor->declaration() : nullptr);
        const CXXMethodDecl *Final =
            Built ? Method->getCorrespondingMethodInClass(Built->getParent())
                  : nullptr;
        Made.Callee = Final ? Final : Method;
        if (Final || Method->getParent()->isEffectivelyFinal()) {
          invoke(Made, Some);
          return;
        }
        invokeUnseen(Made, Some);
        markStatus(Made, Some);
      });
}

void Interpreter::exitProgram(const ApiCall &Exit, Path &P) {
  const Value Code = Exit[api::Role::Value];
  if (!Code)
    return;
  Cuda.Results.read(P, Code);
  // A code that nothing is known of is most likely that of a failure.
  const Range Codes = P.Known.rangeOf(Code);
  P.Doomed = P.Failing || !Codes.contains(0) || Codes.high() == Highest ||
             !P.Known.assume(Code, false);
  Cuda.end(P, Exit.At->Node, true, false);
}

/// A checking macro may name its argument again to word a failure. Gives the
/// status of the first call if \p At is such a second one, else null.
static Value earlierStatus(Run &R, const Site *At, Value Result) {
  const SourceManager &Sources = R.Unit.Context.getSourceManager();
  const SourceLocation Loc = placeOf(At->Node);
  if (Result->Is != Kind::Status || !Sources.isMacroArgExpansion(Loc))
    return nullptr;
  const auto [First, Status] = R.MacroArgument;
  if (First && First->Node != At->Node && First->Function == At->Function &&
      Sources.getFileLoc(placeOf(First->Node)) == Sources.getFileLoc(Loc))
    return Status;
  R.MacroArgument = {At, Result};
  return nullptr;
}

void Interpreter::invokeApi(const Call &Made, const api::Function &Api,
                            Paths &All) {
  ApiCall Called{Api,          Made.Callee, R.here(Made.Node),
                 Made.Written, {},          R.now()};
  Called.IsOnlyPath = All.size() == 1;
  const Runtime::Outcome Outcome = Cuda.prepare(Called);
  const Value Earlier = earlierStatus(R, Called.At, Outcome.Result);
  for (Path &P : All) {
    Called.Arguments = P.pop(Made.Count);
    if (Made.HasObject)
      P.pop();
    if (Earlier && P.Known.truth(Earlier) == true) {
      P.push(Earlier);
      continue;
    }
    if (Api.Does == api::Effect::Exit) {
      exitProgram(Called, P);
      continue;
    }
    // A checking function may take its status by reference.
    for (auto [Argument, Parameter] :
         llvm::zip(Called.Arguments, Made.Callee->parameters()))
      if (Api.Does == api::Effect::Check &&
          Parameter->getType()->isReferenceType())
        Argument = Mem.read(P, Argument);
    const Value Result = Cuda.call(P, Called, Outcome);
    if (Made.Result)
      Mem.resetObject(P, Made.Result, R.unknown());
    P.push(Made.Result ? Made.Result : Result);
  }
  if (Api.Does == api::Effect::Exit)
    All.clear();
}

/// The status that a user's function returns is for its caller to read.
void Interpreter::markStatus(const Call &Made, Paths &All) {
  const auto *E = dyn_cast<CallExpr>(Made.Node);
  const api::Library Of =
      api::statusLibrary(Made.Callee ? Made.Callee->getReturnType()
                         : E         ? E->getType()
                                     : QualType());
  if (Of == api::Library::None || !E ||
      (Made.Callee && takesStatus(Made.Callee)))
    return;
  const unsigned Time = R.now();
  llvm::SmallDenseMap<Value, Value> Marked;
  for (Path &P : All) {
    const Value Returned = P.pop();
    Value &Status = Marked[Returned];
    Status = Status ? Status : T.status(Returned);
    Cuda.Results.forward(P, Status, R.here(E), Time, Of);
    P.push(Status);
  }
}

static bool mayChangeObject(const ParmVarDecl *Parameter) {
  const QualType Pointee = Parameter->getType()->getPointeeType();
  return !Pointee.isNull() && Pointee->isRecordType() &&
         !Pointee.isConstQualified();
}

void Interpreter::invoke(const Call &Made, Paths &All) {
  if (All.empty() || !step(All))
    return;
  const FunctionDecl *Callee = Made.Callee;
  const FunctionDecl *Definition = R.Unit.Code.definitionOf(Callee);
  const api::Function *Api = R.Unit.Api.find(Callee);
  if (Api && (!Definition || Api->Resource == api::Family::Custom ||
              Api->Does == api::Effect::Check)) {
    invokeApi(Made, *Api, All);
    return;
  }
  if (Callee && invokeModel(Made, All))
    return;
  if (!Definition || !tryToFollow(Made, Definition, All)) {
    if (Definition &&
        (Made.HasObject || llvm::any_of(Callee->parameters(), mayChangeObject)))
      R.LastSkippedCall = R.now();
    invokeUnseen(Made, All);
  }
  markStatus(Made, All);
}

} // namespace cudatidy::host
