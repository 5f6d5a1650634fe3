#include "analysis/host/engine/UnseenCalls.h"
#include "analysis/host/engine/Accesses.h"

namespace cudatidy::host {

/// Whether \p Callee keeps no pointer and releases nothing.
static bool isHarmless(Run &R, const ir::Function *Callee) {
  if (!Callee)
    return false;
  if (Callee->body())
    return Callee->body()->IsWhole && !R.Unit.Traits.isRelevant(*Callee) &&
           !R.Unit.Traits.mayKeep(*Callee) && Callee->IsUserProvided &&
           !Callee->IsVirtual;
  return Callee->IsUserCode ? ir::takesStatus(*Callee)
                            : Callee->description().KeepsNoPointer;
}

/// The type as which argument \p Index arrives, or null for any pointer.
static const ir::Type *typeOfArgument(const Call &Made, size_t Index) {
  if (Made.Callee && Index < Made.Callee->Parameters.size())
    return Made.Callee->Parameters[Index]->Of;
  return Index < Made.Written.size() && !Made.Written[Index]->Of->isReference()
             ? Made.Written[Index]->Of
             : nullptr;
}

/// Nobody frees an array of which they are given one number by reference.
static bool isBorrowed(Run &R, const Call &Made, size_t Index) {
  const ir::Function *Callee = Made.Callee;
  if (!Callee || Made.Node->has(ir::IsVirtual))
    return false;
  const ir::Type *Of = typeOfArgument(Made, Index);
  return (Of && Of->isReference() && !Callee->Class &&
          Of->Element->isArithmetic() && !Of->Element->IsTypedef) ||
         (Of && Of->isReference() && Of->Element->Is == ir::Type::Float) ||
         isFormatted(*Callee, Made.Written, Index) ||
         R.Unit.Borrowing.borrows(*Callee, Index);
}

static void handOver(Run &R, Path &P, const Call &Made, size_t Index,
                     Value Argument) {
  const ir::Function *Callee = Made.Callee;
  const ir::Type *Of = typeOfArgument(Made, Index);
  const ir::Type *Pointee = !Of                          ? nullptr
                            : Of->Is == ir::Type::Record ? Of
                                                         : Of->Element;
  const bool IsCallable = Of && Of->IsCallable;
  const bool IsHarmless =
      !IsCallable && (isHarmless(R, Callee) || isBorrowed(R, Made, Index));
  const bool IsConst = Pointee && Pointee->IsConst && !IsCallable;
  if (Of && !Pointee && Of->Is != ir::Type::Unknown) {
    // A handle may be a number.
    if (!IsHarmless && (Argument->object() || Of->IsTypedef))
      R.Mem.escape(P, Argument, Ownership::Lent);
    return;
  }
  if (Index == 0 && Callee && Of && Of->isPointer() &&
      Callee->description().IsHostAlgorithm)
    R.Events.onAccess(P, Argument, false, Made.Node);
  if (IsHarmless) {
    if (!IsConst && !isFormatted(*Callee, Made.Written, Index)) {
      R.Events.onClobber(P, Argument);
      R.Mem.overwrite(P, Argument);
    }
    return;
  }
  // An object may hold on to what it is given, and use it at any later time.
  const bool Stores = !Callee || Callee->Class || IsCallable;
  const Ownership How = Stores ? Ownership::HandedOn : Ownership::Lent;
  if (Stores && !IsConst)
    R.Mem.share(P, Argument);
  if (!Stores && Of && Of->Is == ir::Type::Record &&
      Of->layout().IsTriviallyCopyable) {
    // The callee has a copy, so it is as if it were given each member.
    for (const Cell &Each : llvm::to_vector(P.Memory.under(Argument->Root)))
      if (isInBuffer(Each.Place, Argument) && Each.Held->object())
        R.Mem.invalidate(P, Each.Held, How);
    R.Mem.escape(P, Argument, How);
  } else if (!IsConst) {
    R.Mem.invalidate(P, Argument, How);
  } else if (Stores || Pointee->Is == ir::Type::Void || !Argument->object()) {
    R.Mem.escape(P, Argument, Of->isPointer() ? Ownership::Lent : How);
  } else {
    P.record(Argument->Root).Pinned = true;
    R.Mem.forEachReachable(P, Argument, [&](Value Inner) {
      if (Inner != Argument)
        R.Mem.escape(P, Inner, How);
    });
  }
}

/// A library's constructor may give its object to a parent that it is shown:
///   new QLabel(window);
static bool takesParent(const ir::Function &Method) {
  return Method.Does == ir::Function::Role::Constructor &&
         llvm::any_of(Method.Parameters, [](const ir::Variable *Each) {
           return Each->Of->isPointer() && !Each->Of->Element->IsConst &&
                  Each->Of->Element->Is == ir::Type::Record;
         });
}

static void handOverObject(Run &R, Path &P, const ir::Function &Method,
                           Value This) {
  const bool IsHarmless = isHarmless(R, &Method);
  // A method that cannot be seen may register its object, or delete it.
  if (Method.IsUserCode ? !IsHarmless && !Method.IsConst : takesParent(Method))
    R.Mem.escape(P, This, Ownership::Lent);
  // A view may give out what it points to:
  //   cudaFree(&row.front());
  if (Method.IsConst && !Method.IsUserCode && !Method.Of->isArithmetic() &&
      Method.Class->layout().IsTriviallyCopyable)
    for (const Cell &Each : llvm::to_vector(P.Memory.under(This->Root)))
      if (isInBuffer(Each.Place, This) && Each.Held->object())
        R.Mem.escape(P, Each.Held, Ownership::Lent);
  if (Method.IsConst && !Method.isLambda())
    return;
  if (Method.IsUserCode && IsHarmless)
    R.Mem.overwrite(P, This);
  else
    R.Mem.invalidateMembers(P, This);
}

static bool mayCallBack(const ir::Function *Callee) {
  return !Callee || (Callee->Class && Callee->Class->IsCallable) ||
         (!Callee->description().IsStreamOutput &&
          llvm::any_of(Callee->Parameters, [](const ir::Variable *Each) {
            return Each->Of->IsCallable;
          }));
}

/// A global that nothing has been learnt of is left as it is, so that two tests
/// of one flag still agree.
static void changeGlobals(Run &R, Path &P, bool SeesAll, bool KeepsNothing) {
  for (const auto &[Variable, Address] : R.Globals) {
    const bool IsReleased =
        llvm::any_of(P.Resources, [Address = Address](const Resource &Each) {
          return Each.Id->Is == Kind::Initial && (*Each.Id)[0]->Root == Address;
        });
    if ((!SeesAll && !Variable->IsExternallyVisible) ||
        (P.Memory.under(Address).empty() && !IsReleased))
      continue;
    if (KeepsNothing) {
      R.Mem.overwrite(P, Address);
      continue;
    }
    for (const Cell &Each : llvm::to_vector(P.Memory.under(Address)))
      R.Mem.invalidate(P, Each.Held);
    R.Mem.resetBuffer(P, Address, R.unknown());
  }
}

static void runUnseenCode(Run &R, Path &P, const ir::Function *Callee) {
  const bool CallsBack = mayCallBack(Callee);
  if (!CallsBack && !Callee->IsUserCode) {
    const ir::Description &Known = Callee->description();
    if (Known.MayWaitForDevice ||
        (!Known.IsStandard && !Known.IsTemplateLibrary &&
         !ir::takesStatus(*Callee)))
      R.Events.onUnseenCode(P, Callee);
    return;
  }
  const bool IsHarmless = !CallsBack && isHarmless(R, Callee);
  if (!IsHarmless)
    R.Events.onUnseenCode(P, Callee);
  else if (!Callee->body())
    return;
  // The callback of a C library is an entry of its own, where its releases are
  // seen.
  changeGlobals(R, P, CallsBack || Callee->body(),
                IsHarmless ||
                    (Callee && !Callee->IsUserCode && Callee->IsExternC));
}

// A test that is made twice is taken to give the same answer, unless a loop has
// come round between.
Value pureResult(Run &R, const Call &Made, ArrayRef<Value> Operands) {
  constexpr unsigned LargestOperand = 16;
  if (!Made.Callee)
    return nullptr;
  const ir::Type &Of = *Made.Callee->Of;
  const bool IsTest = Of.Is == ir::Type::Bool;
  if (Of.IsEnum || !Of.isInteger() || (Operands.empty() && !IsTest) ||
      (Made.HasObject && !Made.Callee->IsConst) ||
      llvm::any_of(Operands,
                   [](Value Each) { return Each->Size > LargestOperand; }))
    return nullptr;
  SmallVector<Value, 8> Key(Operands);
  Key.append({R.T.function(Made.Callee),
              R.T.integer(R.Loops.empty() ? 0 : R.Loops.back().RoundStarted)});
  return IsTest ? R.T.truthOf(R.T.opaque(Key)) : R.T.opaque(Key);
}

/// The status that \p Call is given, if it only passes that on. Else null.
static Value passedStatus(const Node &Call, ArrayRef<Value> Operands) {
  if (Call.Is != Op::Call || Call.Of->Status == models::Library::None ||
      Call.usage() != ir::Usage::Used)
    return nullptr;
  const auto *Found = llvm::find_if(
      Operands, [](Value Each) { return Each->Is == Kind::Status; });
  return Found == Operands.end() ? nullptr : *Found;
}

static Value resultOf(Run &R, Path &P, const Call &Made,
                      ArrayRef<Value> Operands) {
  if (Made.Result) {
    R.Mem.resetObject(P, Made.Result, R.unknown());
    return Made.Result;
  }
  if (const Value Status = passedStatus(*Made.Node, Operands))
    return Status;
  // A const method gives the same until something changes the object.
  const ir::Function *Callee = Made.Callee;
  if (Made.HasObject && Callee->IsConst && Made.Count == 0 &&
      Callee->Of->isScalar())
    if (const Value Held = R.Mem.read(P, R.T.member(Operands[0], Callee));
        Held->Is == Kind::Initial)
      return Callee->Of->Is == ir::Type::Bool ? R.T.truthOf(Held) : Held;
  const Value Pure = pureResult(R, Made, Operands);
  return Pure ? Pure : R.unknown();
}

static void noteGap(Run &R, const Call &Made) {
  const ir::Function *Callee = Made.Callee;
  if (!Callee)
    R.note(Shortfall::Gap, "it is not known what this calls", Made.Node);
  else if (Callee->IsUserCode && Made.Node->has(ir::IsVirtual))
    R.note(Shortfall::Gap,
           "it is not known which method this virtual call runs", Made.Node);
  else if (Callee->IsUserCode && !Callee->body() && !Callee->IsNoReturn &&
           !isHarmless(R, Callee))
    R.note(Shortfall::Gap, "the definition of this function is not in sight",
           Made.Node);
}

void invokeUnseen(Run &R, const Call &Made, Paths &All) {
  noteGap(R, Made);
  for (Path &P : All) {
    const SmallVector<Value, 8> Operands = P.pop(Made.Count + Made.HasObject);
    R.Events.beforeUnseenCall(P, Made, ArrayRef(Operands));
    for (const auto [Index, Argument] :
         llvm::enumerate(llvm::drop_begin(Operands, Made.HasObject)))
      handOver(R, P, Made, Index, Argument);
    if (Made.HasObject)
      handOverObject(R, P, *Made.Callee, Operands[0]);
    runUnseenCode(R, P, Made.Callee);
    const Value Result = resultOf(R, P, Made, Operands);
    R.Events.afterUnseenCall(P, Made, Result);
    P.push(Result);
  }
  if (Made.Callee && Made.Callee->IsNoReturn)
    All.clear();
}

} // namespace cudatidy::host
