#include "analysis/host/checkers/Operators.h"

namespace cudatidy::host {

SmallVector<Value, 4> buffersOf(const ApiCall &Call) {
  SmallVector<Value, 4> Buffers;
  if (!Call.isQueued() || !Call.transfers() ||
      Call.Api.Does == models::Effect::None)
    return Buffers;
  for (const models::Access &Use : Call.Api.Accesses)
    if (const Value Address = Call.at(Use.Argument))
      Buffers.push_back(Address);
  // CUB's algorithms only give a size if their first argument is null.
  if (Call.Callee->description().IsTemplateLibrary &&
      Call[models::Role::Stream] && Call.Arguments.front()->integer() != 0)
    for (const auto [Index, Parameter] :
         llvm::enumerate(Call.Callee->Parameters))
      if (Parameter->Of->isPointer() && Call.at(Index) &&
          Call.Api.argument(models::Role::Stream) != Index)
        Buffers.push_back(Call.at(Index));
  return Buffers;
}

SmallVector<Value, 4> buffersOf(const LaunchCall &Call) {
  SmallVector<Value, 4> Buffers;
  for (const LaunchPart *Each : Call.Scalars)
    if (Each->isPointer())
      Buffers.push_back(Each->Held);
  return Buffers;
}

// A function that is bound to Python has no other caller. One that tests where
// its tensors are shows that no caller is relied on:
//
//   m.def("forward", &forward);
//   TORCH_CHECK(x.is_cuda());
//
// Any other may be a launcher, whose binding in another file does all that.
bool answersFor(Run &R, const Path &P, const Tensor &Given) {
  return R.Unit.Traits.isAddressTaken(*R.Entry.Defined) ||
         (R.Entry.IsRoot && parameterBehind(R, Given.Space) &&
          P.Known.number(Given.Space) == models::DeviceSpace);
}

std::optional<Assumptions> onSuccess(const Run &R, const Path &P) {
  Assumptions Known = P.Known;
  if (P.Failing || P.Doomed ||
      (R.Entry.Defined->Of->Status != models::Library::None &&
       !P.Stack.empty() && !Known.assume(P.Stack.back(), false)))
    return std::nullopt;
  return Known;
}

bool mayActForUser(const ir::Function *Callee) {
  return !Callee || Callee->IsUserCode ||
         Callee->Of->Status != models::Library::None ||
         (Callee->Class && Callee->Class->IsCallable);
}

} // namespace cudatidy::host
