// Carries out the functions that the API table describes, and makes cautious
// guesses at the others.

#include "analysis/device/Interpreter.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy::device {

using api::DeviceOp;

/// The value of an argument, or for a record one that stands for it.
Value Interpreter::inputOf(const Argument &Passed) {
  if (!Passed.IsAddress)
    return Passed.Held;
  if (!isAggregate(Passed.Type))
    return load(Passed.Held, Passed.Type, Passed.Source);
  record(AccessKind::Read, Passed.Held, Passed.Type, Passed.Source);
  return digestOf(Passed.Held, Passed.Type);
}

/// Gives \p Whole the form in which \p At is evaluated.
Value Interpreter::resultOf(const Expr *At, const Value &Whole) {
  const QualType Type = At->getType();
  if (!isPlace(At) && !isAggregate(Type))
    return Whole;
  const Value Temporary = newLocal(Type);
  fill(Temporary, Type, Whole);
  return Temporary;
}

Value Interpreter::vectorOf(QualType Type, ArrayRef<Value> Parts) {
  const Value Made = newLocal(Type);
  const auto Leaves = leavesOf(Context, Type);
  if (Leaves && Leaves->size() == Parts.size())
    for (const auto &[Part, Held] : llvm::zip(*Leaves, Parts))
      poke(advance(Made, Part.Offset), Part.Type, Held);
  return isAggregate(Type) ? Made : Value::vague();
}

Value Interpreter::callBuiltin(const FunctionDecl *Callee, const Expr *At,
                               Arguments Passed) {
  if (!Callee || (Code.isUserCode(Callee) && !Callee->getBuiltinID() &&
                  !Callee->isImplicit()))
    return callUnknown(DeviceOp::Unmodelled, nullptr, At, Passed);
  const auto [Op, TakesGroup] = Reader.builtin(Callee);
  if (api::threadGroupOf(At->getType()) && Op != DeviceOp::Partition)
    return resultOf(At, widthOf(At->getType(), Passed.size() == 1
                                                   ? widthOf(Passed[0].Type,
                                                             inputOf(Passed[0]))
                                                   : Value::vague()));
  if (TakesGroup && !Passed.empty())
    return callOnGroup(Op, At, Passed);
  if (Op >= DeviceOp::WarpBarrier && Op <= DeviceOp::ActiveMask)
    return callInWarp(Op, At, Passed, std::nullopt);
  if (std::optional<Value> Made = callOnNumbers(Op, Passed))
    return resultOf(At, *Made);
  if (std::optional<Value> Made = callOnMemory(Op, At, Passed))
    return *Made;
  switch (Op) {
  case DeviceOp::BlockBarrier:
    barrier(At);
    return Value::symbol(freshSymbol());
  case DeviceOp::BlockCollective:
    return callCollective(Callee, At, Passed);
  case DeviceOp::MakeVector:
    return vectorOf(At->getType(),
                    llvm::map_to_vector(Passed, [&](const Argument &Each) {
                      return inputOf(Each);
                    }));
  case DeviceOp::Print:
    for (const Argument &Each : Passed)
      use(Each.Held.Tainted, At, false);
    return Value::vague();
  case DeviceOp::Trap:
    trap();
    return {};
  case DeviceOp::Release:
    return {};
  default:
    return callUnknown(Op, Callee, At, Passed);
  }
}

static int64_t countBits(DeviceOp Op, int64_t Number, unsigned Width) {
  const uint64_t Bits = Number & llvm::maskTrailingOnes<uint64_t>(Width);
  if (Op == DeviceOp::CountOnes)
    return llvm::popcount(Bits);
  if (Op == DeviceOp::FirstSet)
    return Bits ? llvm::countr_zero(Bits) + 1 : 0;
  return Width - llvm::bit_width(Bits);
}

std::optional<Value> Interpreter::callOnNumbers(DeviceOp Op, Arguments Passed) {
  if (Op == DeviceOp::Lane)
    return calculate(BO_Rem, threadNumbers(), Value::known(WarpSize), {});
  if (Op < DeviceOp::Minimum || Op > DeviceOp::LeadingZeros || Passed.empty() ||
      Passed.size() > 2 || llvm::any_of(Passed, [](const Argument &Each) {
        return Each.Type->isRecordType() || Each.Type->isPointerType();
      }))
    return std::nullopt;
  NumberType Type = numberType(Context, Passed[0].Type);
  const Value First = inputOf(Passed[0]);
  if (Op == DeviceOp::Absolute)
    return extreme(true, First, calculate(BO_Sub, {}, First, Type), Type);
  if (Op >= DeviceOp::CountOnes) {
    if (!First.isKnown())
      return opaque(unsigned(Op), First);
    return Value::of(zipWith(
        [&](Term T) { return Term::known(countBits(Op, T.Number, Type.Bits)); },
        First.Terms));
  }
  const Value Second = inputOf(Passed.back());
  if (Op == DeviceOp::Multiply)
    return calculate(BO_Mul, First, Second, Type);
  const NumberType Other = numberType(Context, Passed.back().Type);
  if (Type.IsFloat != Other.IsFloat ||
      (Type.IsFloat && Type.Bits != Other.Bits))
    return opaque(unsigned(Op), {First, Second});
  const NumberType Common{std::max(Type.Bits, Other.Bits),
                          Type.IsSigned && Other.IsSigned, Type.IsFloat};
  return extreme(Op == DeviceOp::Maximum, convert(First, Type, Common),
                 convert(Second, Other, Common), Common);
}

std::optional<Value> Interpreter::callOnMemory(DeviceOp Op, const Expr *At,
                                               Arguments Passed) {
  if (Op == DeviceOp::Fence) {
    HasFence = true;
    Heap.blurGlobal();
    return Value();
  }
  if (Passed.empty())
    return std::nullopt;
  const Argument &First = Passed[0];
  if (Op == DeviceOp::Identity)
    return First.IsAddress && !isPlace(At) ? inputOf(First) : First.Held;
  if (Op == DeviceOp::Allocate)
    return allocate(At, First.Held);
  if (Op == DeviceOp::Swap && Passed.size() == 2) {
    const Value Spare = newLocal(First.Type);
    copy(Spare, First.Held, First.Type, nullptr, First.Source);
    copy(First.Held, Passed[1].Held, First.Type, First.Source,
         Passed[1].Source);
    copy(Passed[1].Held, Spare, First.Type, Passed[1].Source, nullptr);
    return Value();
  }
  if (Op == DeviceOp::MatrixLoad || Op == DeviceOp::MatrixStore)
    return callOnMatrix(Op, At, Passed);
  if (!First.Type->isPointerType() || First.IsAddress)
    return std::nullopt;
  const QualType Pointee = First.Type->getPointeeType();
  if (Op == DeviceOp::Atomic || Op == DeviceOp::AtomicSwap)
    return resultOf(At, callAtomic(Op, At, Passed));
  if (Op == DeviceOp::Load)
    return resultOf(At, inputOf({At, Pointee, First.Held, true}));
  if (Op == DeviceOp::Store && Passed.size() == 2) {
    const Value Stored = inputOf(Passed[1]);
    record(AccessKind::Write, First.Held, Pointee, At, Stored);
    fill(First.Held, Pointee, Stored);
    return Value();
  }
  // Another thread may look only after a wait and a barrier, so for races the
  // copy is as good as a store. Only its first element is followed.
  if (Op == DeviceOp::OwnAsyncCopy) {
    record(AccessKind::Write, First.Held,
           hasSize(Pointee) ? Pointee : Context.CharTy, At);
    escape(First.Held, true);
    return resultOf(At, Value::vague());
  }
  if ((Op != DeviceOp::Copy && Op != DeviceOp::Fill) || Passed.size() != 3)
    return std::nullopt;
  copyBytes(At, Passed, Op == DeviceOp::Fill);
  return First.Held;
}

Value Interpreter::callAtomic(DeviceOp Op, const Expr *At, Arguments Passed) {
  const Value &Address = Passed[0].Held;
  const QualType Type = Passed[0].Type->getPointeeType();
  const Value Operand = inputOf(Passed.back());
  // Swapping in a constant takes a lock, as far as anyone can tell.
  HoldsLock |= Op == DeviceOp::AtomicSwap && Operand.constant().has_value();
  // So may a ticket from a counter order the blocks.
  Log.BlocksCooperate |= At != Discarded && Address.Region > 0 &&
                         Log.Regions[Address.Region].In == Space::Global;
  const Taints Unwritten = Op == DeviceOp::Atomic
                               ? eitherTaint(taintUnwritten(Address, Type, At),
                                             peek(Address, Type).Tainted)
                               : Taints();
  record(AccessKind::Atomic, Address, Type, At,
         Value(Operand).taintedBy(Unwritten));
  // The taint of an unknown element would be lost.
  if (!Address.isKnown())
    use(Unwritten, At, false);
  const Value Old = opaque(freshSymbol(), threadNumbers()).taintedBy(Unwritten);
  // Whichever thread comes last, all then read the same.
  if (Unwritten == Taints() && Address.Region > 0)
    Heap.write(Address, sizeOf(Context, Type), {}, Now.Running, false);
  else
    fill(Address, Type, Value::symbol(freshSymbol()).taintedBy(Unwritten));
  return Old;
}

void Interpreter::copyBytes(const Expr *At, Arguments Passed, bool IsFill) {
  constexpr int64_t Longest = 1 << 16;
  const Value &To = Passed[0].Held;
  const int64_t Size = Passed[2].Held.constant().value_or(0);
  if (Size <= 0 || Size > Longest)
    return escape(To, true);
  const QualType Bytes =
      Context.getConstantArrayType(Context.CharTy, llvm::APInt(64, Size),
                                   nullptr, ArraySizeModifier::Normal, 0);
  Value Stored = Passed[1].Held;
  if (!IsFill) {
    record(AccessKind::Read, Passed[1].Held, Bytes, At);
    Stored = peek(Passed[1].Held, Bytes);
  }
  record(AccessKind::Write, To, Bytes, At, Stored);
  poke(To, Bytes, IsFill ? Value::vague() : Stored);
}

static bool changesFirstOperand(const FunctionDecl *Callee) {
  const OverloadedOperatorKind Kind =
      Callee ? Callee->getOverloadedOperator() : OO_None;
  return CXXOperatorCallExpr::isAssignmentOp(Kind) || Kind == OO_PlusPlus ||
         Kind == OO_MinusMinus;
}

/// \p Callee is null for the user's code that cannot be followed.
Value Interpreter::callUnknown(DeviceOp Op, const FunctionDecl *Callee,
                               const Expr *At, Arguments Passed) {
  constexpr int64_t LargestOperand = 16;
  if (Expr::EvalResult Folded; Callee && Callee->isConstexpr() &&
                               At->isPRValue() && !At->isValueDependent() &&
                               At->EvaluateAsInt(Folded, Context))
    return Value::known(Folded.Val.getInt().extOrTrunc(64).getExtValue());
  const bool Assigns = changesFirstOperand(Callee) && Op == DeviceOp::Pure &&
                       !Passed.empty() && !isAggregate(Passed[0].Type);
  bool IsPure = Op == DeviceOp::Pure && (Assigns || !isPlace(At));
  SmallVector<Value> Inputs;
  for (const Argument &Each : Passed.drop_front(
           Assigns && Callee->getOverloadedOperator() == OO_Equal)) {
    const CXXRecordDecl *Class = Each.Type->getAsCXXRecordDecl();
    const bool MayWrite = Each.IsAddress && !Each.Type.isConstQualified() &&
                          !(Assigns && &Each == Passed.begin());
    // The library may call what it is given.
    if (Class && Class->isLambda())
      Op = DeviceOp::Unmodelled;
    if (Each.Type->isPointerType() && !Each.IsAddress) {
      escape(Each.Held, !Each.Type->getPointeeType().isConstQualified());
    } else if (Each.IsAddress &&
               (!IsPure || MayWrite ||
                sizeOf(Context, Each.Type) > LargestOperand)) {
      escape(Each.Held, MayWrite);
    } else {
      Inputs.push_back(inputOf(Each));
      continue;
    }
    IsPure = false;
  }
  if (Op == DeviceOp::Unmodelled)
    orderEverything(At);
  if (Op == DeviceOp::UnmodelledInWarp)
    order(At, WarpSize);

  Value Made = IsPure && !Inputs.empty() ? opaque(symbolFor(Callee), Inputs)
                                         : Value::vague();
  if (Op == DeviceOp::Varying)
    Made = opaque(freshSymbol(), threadNumbers());
  if (Assigns)
    store(Passed[0].Held, Passed[0].Type, Made, Passed[0].Source);
  if (isPlace(At))
    return Assigns ? Passed[0].Held : Value::vague();
  return At->getType()->isPointerType() ? Value::vague() : resultOf(At, Made);
}

void Interpreter::executeAssembly(const GCCAsmStmt *Assembly) {
  const std::string Text = Assembly->getAsmString();
  const DeviceOp Op = api::assemblyOp(Text);
  for (const Expr *Input : Assembly->inputs())
    if (const Value Held = value(Input); Held.Region)
      escape(Held, true);
  for (const Expr *Output : Assembly->outputs())
    poke(address(Output), typeOf(Output),
         callOnNumbers(Op, {}).value_or(Value::vague()));
  if (Op == DeviceOp::Unmodelled)
    orderEverything(Assembly);
  else if (Op == DeviceOp::UnmodelledInWarp)
    order(Assembly, WarpSize);
  else if (Op == DeviceOp::Trap)
    trap();
}

/// A trap that may not be reached is taken not to be.
void Interpreter::trap() {
  if (llvm::is_contained(Now.Running, Always))
    IsStopped = Result.Traps = true;
  else
    for (const Guard G : {Now.Running[0], Now.Running[Threads - 1]})
      Facts.assume(negate(G));
}

} // namespace cudatidy::device
