#include "analysis/device/engine/UnknownCalls.h"

namespace cudatidy::device {

using models::DeviceOp;
using Assignment = ir::Function::Assignment;

void UnknownCalls::synchronize(DeviceOp Op, const ir::Node &At) {
  if (Op == DeviceOp::Unmodelled) {
    R.Lost.gap(At, "this has no model and may synchronize, so it is taken to "
                   "order all accesses");
    Order.presumeEverything(At);
  } else if (Op == DeviceOp::UnmodelledInWarp) {
    R.Lost.approximation(At, "this is taken to order the accesses of a warp");
    Order.presume(At, WarpSize);
  }
}

Value UnknownCalls::call(DeviceOp Op, const CallSite &Call) {
  Value Made = apply(Call, Op == DeviceOp::Pure);
  if (llvm::any_of(Call.Arguments,
                   [](const Argument &Each) { return Each.Of->IsClosure; })) {
    R.Lost.gap(Call.At, "a lambda is handed to code that is not followed");
    Order.presumeEverything(Call.At);
  } else {
    synchronize(Op, Call.At);
  }
  return Made;
}

Value UnknownCalls::skip(const CallSite &Call, llvm::StringLiteral Reason) {
  R.Lost.gap(Call.At, Reason);
  Value Made = apply(Call, false);
  Order.presumeEverything(Call.At);
  return Made;
}

/// Reads the arguments or lets them escape, and gives the result. That of a
/// pure function of values, such as `expf(x)`, is equal for equal arguments.
Value UnknownCalls::apply(const CallSite &Call, bool IsPure) {
  // An operator of a class that is held as one value, as in `sum += h`.
  const Argument *Assigned =
      IsPure && Call.Callee->Assigns != Assignment::None &&
              !Call.Arguments.empty() && !Call.Arguments[0].Of->isAggregate()
          ? &Call.Arguments[0]
          : nullptr;
  IsPure &= Assigned || !Call.Gives.isReference();
  SmallVector<Value> Inputs;
  for (const Argument &Each : Call.Arguments) {
    if (&Each == Assigned && Call.Callee->Assigns == Assignment::Replaces)
      continue;
    const bool MayWrite = !Each.Of->IsConst && &Each != Assigned;
    if (Each.isPointer()) {
      Call.Things.escape(Each.Held, !Each.Of->Element->IsConst, Call.At);
    } else if (Each.IsAddress &&
               (!IsPure || MayWrite ||
                Each.Of->size() > budget::device::LargestOperand)) {
      Call.Things.escape(Each.Held, MayWrite, Call.At);
    } else {
      Inputs.push_back(Call.read(Each));
      // A template as written does not show what is a pointer.
      if (Each.Of->Is == ir::Type::Unknown && Inputs.back().Region)
        Call.Things.escape(Inputs.back(), true, Call.At);
      continue;
    }
    IsPure = false;
  }
  IsPure &= !Inputs.empty() && !Call.Gives.isPointer();
  if (!IsPure && Call.Gives.Is != ir::Type::Void)
    R.Lost.approximation(Call.At, "the result of this call is not known");
  const Value Made =
      IsPure ? opaque(R.symbolFor(Call.Callee), Inputs) : Value::vague();
  if (Assigned)
    Call.Traced.store(Assigned->Held, Assigned->slot(), Made, *Assigned->At);
  if (Call.Gives.isReference())
    return Assigned ? Assigned->Held : Value::vague();
  return Call.give(Made);
}

} // namespace cudatidy::device
