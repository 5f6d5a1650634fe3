#include "analysis/lower/Intrinsics.h"
#include "analysis/lower/Accessors.h"
#include "analysis/lower/Bundles.h"
#include "analysis/lower/Calls.h"
#include "analysis/lower/Dependent.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/models/Standard.h"

namespace cudatidy::lower {

using models::Model;

/// Stores `ValueOf(0)`, `ValueOf(1)` and so on in the members of a vector type.
static Code fillVector(Frame &F, const Expr *At, Code Address,
                       llvm::function_ref<Code(unsigned)> ValueOf) {
  Builder &Build = F.Build;
  SmallVector<Code, 4> Parts;
  for (const ir::Field *Axis : Build.type(At->getType())->layout().Fields)
    Parts.push_back(Build.store(At, Axis->Of, Build.member(At, Address, Axis),
                                ValueOf(Parts.size()), ir::Initializes));
  Parts.push_back(Address);
  return Build.sequence(At, Parts);
}

Code lowerIntrinsicConstruction(Frame &F, Code Address,
                                const CXXConstructExpr *Construct) {
  const ir::Type *Of = F.Build.type(Construct->getType());
  if (!Of->IsDim3 || Construct->getNumArgs() != Of->layout().Fields.size())
    return lowerBundleConstruction(F, Address, Construct);
  return fillVector(F, Construct, Address, [&](unsigned Axis) {
    return lowerValue(F, Construct->getArg(Axis));
  });
}

/// The value of `typeid(T) == typeid(float)` and its kin.
static Code compareTypes(Frame &F, const CXXOperatorCallExpr *Call) {
  SmallVector<QualType, 2> Types;
  for (const Expr *Operand : Call->arguments())
    if (const auto *Id =
            dyn_cast<CXXTypeidExpr>(Operand->IgnoreParenImpCasts());
        Id && Id->isTypeOperand() && !Id->isInstantiationDependent())
      Types.push_back(Id->getTypeOperandSourceInfo()->getType());
  if (Types.size() != 2)
    return nullptr;
  return F.Build.constant(
      Call, F.Build.Bool,
      ASTContext::hasSameUnqualifiedType(Types[0], Types[1]) ==
          (Call->getOperator() == OO_EqualEqual));
}

/// The elements of a `std::array` are where the object is.
static std::optional<Lowered> lowerArrayMethod(Frame &F, const CallExpr *Call,
                                               const CXXMethodDecl *Method,
                                               const Expr *Object,
                                               const ir::Type &Class) {
  const Model Does = models::modelOf(Method);
  if (Does != Model::Element && Does != Model::Get && Does != Model::Size)
    return std::nullopt;
  const Expr *Array = Object ? Object : Call->getArg(0);
  const Code Start = Array->getType()->isPointerType() ? lowerValue(F, Array)
                                                       : lowerAddress(F, Array);
  const ir::Type *Gives = F.Build.type(Call->getType());
  if (Does == Model::Size)
    return Lowered{F.Build.sequence(
        Call, {Start, F.Build.constant(Call, Gives, *Class.Length)})};
  if (Does == Model::Get)
    return Lowered{Start, Call->isGLValue()};
  return Lowered{
      F.Build.offset(Call, Start,
                     lowerValue(F, Call->getArg(Call->getNumArgs() - 1)),
                     Gives),
      true};
}

static std::optional<Lowered> lowerMethod(Frame &F, const CallExpr *Call,
                                          const CXXMethodDecl *Method,
                                          Code Result) {
  Builder &Build = F.Build;
  const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
  const Expr *Object =
      OnObject ? OnObject->getImplicitObjectArgument() : nullptr;
  const ir::Type *Class =
      Build.type(F.context().getCanonicalTagType(Method->getParent()));

  if ((Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      (Method->isTrivial() || Class->Is == ir::Type::Opaque) &&
      Call->getNumArgs() == (Object ? 1 : 2)) {
    const Expr *To = Object ? Object : Call->getArg(0);
    const Expr *From = Call->getArg(Call->getNumArgs() - 1);
    const Code Target = To->getType()->isPointerType() ? lowerValue(F, To)
                                                       : lowerAddress(F, To);
    return Lowered{
        Class->isAggregate()
            ? Build.copy(To, Target, From, lowerAddress(F, From), Class)
            : Build.store(To, Class, Target, lowerValue(F, From),
                          ir::YieldsAddress),
        true};
  }
  if (Class->Standard == models::Class::Array && Class->Length &&
      !Call->isTypeDependent())
    return lowerArrayMethod(F, Call, Method, Object, *Class);
  if (const std::optional<Lowered> Made =
          lowerAccessorMethod(F, Call, Method, Result))
    return Made;
  if (!Object || !isa<CXXConversionDecl>(Method))
    return std::nullopt;
  // A lambda without captures turns into a pointer to its body.
  if (Class->IsClosure) {
    ir::Node *Made =
        Build.make(Op::Function, Call, Build.type(Call->getType()));
    Made->Named = F.use(Method->getParent()->getLambdaCallOperator());
    return Lowered{Made};
  }
  if (const auto Of = models::coordinatesNamedBy(Object); Of && Result)
    return Lowered{fillVector(F, Call, Result,
                              [&](unsigned Axis) {
                                return lowerCoordinate(F, Call, *Of, Axis);
                              }),
                   true};
  return std::nullopt;
}

/// `min`, `max` and `clamp` of numbers.
static std::optional<Lowered> lowerExtreme(Frame &F, const CallExpr *Call,
                                           Model Does) {
  Builder &Build = F.Build;
  const bool IsDependent = Call->isTypeDependent();
  const ir::Type *Of = Build.type(typeOf(Call, F.context()));
  auto TypeOf = [&](const Expr *Given) {
    return Build.type(typeOf(Given, F.context()));
  };
  if (Call->getNumArgs() != (Does == Model::Clamp ? 3 : 2) ||
      (!IsDependent && !Of->isArithmetic()) ||
      llvm::any_of(Call->arguments(), [&](const Expr *Given) {
        return !TypeOf(Given)->isArithmetic() &&
               TypeOf(Given)->Is != ir::Type::Unknown;
      }))
    return std::nullopt;
  Code Result = nullptr;
  for (const auto [Index, Given] : llvm::enumerate(Call->arguments())) {
    const Code Next =
        Build.convert(Given, TypeOf(Given), Of, lowerValue(F, Given));
    Result =
        !Result ? Next
                : Build.binary(Call, Of,
                               Does == Model::Minimum || Index == 2
                                   ? ir::Operation::Minimum
                                   : ir::Operation::Maximum,
                               Result, Next, IsDependent ? ir::IsDependent : 0);
  }
  return Lowered{Result};
}

/// `ceil_div(n, 256)` and its kin, of which grids are made.
static std::optional<Lowered> lowerRounding(Frame &F, const CallExpr *Call,
                                            models::RoundsUp How) {
  using ir::Operation;
  Builder &Build = F.Build;
  const ir::Type *Gives = Build.type(Call->getType());
  // The divisor is evaluated more than once.
  if (Call->getNumArgs() != 2 || Call->isTypeDependent() ||
      !Gives->isInteger() || Call->getArg(1)->HasSideEffects(F.context()) ||
      llvm::any_of(Call->arguments(), [](const Expr *Given) {
        return !Given->getType()->isIntegralOrEnumerationType();
      }))
    return std::nullopt;
  const bool IsPositive = How == models::RoundsUp::PositiveQuotient;
  const ir::Type *Of =
      IsPositive ? Build.type(Call->getArg(0)->getType()) : Gives;
  auto Argument = [&](unsigned Index) {
    const Expr *Given = Call->getArg(Index);
    return Build.convert(Given, Build.type(Given->getType()), Of,
                         lowerValue(F, Given));
  };
  auto Apply = [&](Operation Which, Code Left, Code Right) {
    return Build.binary(Call, Of, Which, Left, Right, ir::IsModelled);
  };
  const Code Length = Argument(0), Divisor = Argument(1),
             One = Build.constant(Call, Of, 1);
  const Code Top = IsPositive ? Length : Apply(Operation::Add, Length, Divisor);
  const Code Quotient =
      Apply(Operation::Divide, Apply(Operation::Subtract, Top, One), Divisor);
  if (IsPositive)
    return Lowered{
        Build.convert(Call, Of, Gives, Apply(Operation::Add, Quotient, One))};
  return Lowered{How == models::RoundsUp::Multiple
                     ? Apply(Operation::Multiply, Quotient, Divisor)
                     : Quotient};
}

/// `swap(a, b)`, and `exchange(a, b)`, which gives the old value of `a`. An
/// object is moved member by member, which is what its own moves come to.
static std::optional<Lowered> lowerSwap(Frame &F, const CallExpr *Call,
                                        bool IsExchange) {
  if (Call->getNumArgs() != 2 || Call->isTypeDependent())
    return std::nullopt;
  Builder &Build = F.Build;
  const Expr *A = Call->getArg(0), *B = Call->getArg(1);
  const QualType Type = A->getType();
  const ir::Type *Of = Build.type(Type);
  if (Of->Is == ir::Type::Array || !A->isGLValue() ||
      (IsExchange ? !Of->isScalar()
                  : !ASTContext::hasSameUnqualifiedType(Type, B->getType())))
    return std::nullopt;
  // The spare is bytes, so that it is not destroyed.
  const QualType Bytes = F.context().getConstantArrayType(
      F.context().CharTy, llvm::APInt(64, Of->size()), nullptr,
      ArraySizeModifier::Normal, 0);
  auto Rotate = [&](Code First, llvm::function_ref<Code(Code)> Rest) {
    Code Spare = nullptr;
    const Code Saved =
        F.inTemporary(Call, Of->isAggregate() ? Bytes : Type, [&](Code Place) {
          return Build.copy(A, Spare = Place, A, First, Of, ir::Initializes);
        });
    return Build.sequence(Call, {Saved, Rest(Spare)});
  };
  return Lowered{F.withAlias(Call, Type, lowerAddress(F, A), [&](Code First) {
    if (IsExchange)
      return Rotate(First, [&](Code Spare) {
        const Code New =
            Build.convert(B, Build.type(B->getType()), Of, lowerValue(F, B));
        return Build.sequence(Call, {Build.store(A, Of, First, New),
                                     Build.load(Call, Of, Spare)});
      });
    return F.withAlias(Call, Type, lowerAddress(F, B), [&](Code Second) {
      return Rotate(First, [&](Code Spare) {
        return Build.sequence(Call, {Build.copy(A, First, B, Second, Of),
                                     Build.copy(B, Second, Call, Spare, Of)});
      });
    });
  })};
}

/// `std::move` and its kin give back their first argument.
static Lowered lowerIdentity(Frame &F, const CallExpr *Call,
                             const FunctionDecl *Callee) {
  const Expr *Given = Call->getArg(0);
  if (Callee->getNumParams() > 0 &&
      Callee->getParamDecl(0)->getType()->isReferenceType())
    return {lowerAddress(F, Given), Callee->getReturnType()->isReferenceType()};
  if (Given->isGLValue() && !Given->isTypeDependent())
    return {lowerAddress(F, Given)};
  return {lowerValue(F, Given)};
}

std::optional<Lowered> lowerIntrinsic(Frame &F, const CallExpr *Call,
                                      const FunctionDecl *Callee, Code Result) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call))
    if (const Code Folded = compareTypes(F, Operator))
      return Lowered{Folded};
  if (const auto Made = lowerBundleCall(F, Call, Callee, Result))
    return Made;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee))
    return lowerMethod(F, Call, Method, Result);
  const ir::Function *Function = F.Owner.Declarations.function(Callee);
  if (Function->IsUserCode || Call->getNumArgs() == 0 || Result)
    return std::nullopt;
  if (const auto How = models::roundingOf(Callee); How != models::RoundsUp::No)
    return lowerRounding(F, Call, How);
  const Model Does = Function->IsTemplate ? models::modelOf(Callee)
                                          : Function->description().Standard;
  switch (Does) {
  case Model::Identity:
    return lowerIdentity(F, Call, Callee);
  case Model::Minimum:
  case Model::Maximum:
  case Model::Clamp:
    return lowerExtreme(F, Call, Does);
  case Model::Swap:
  case Model::Exchange:
    return lowerSwap(F, Call, Does == Model::Exchange);
  default:
    return std::nullopt;
  }
}

} // namespace cudatidy::lower
