#include "analysis/device/engine/RegisterWork.h"

namespace cudatidy::device {

/// Adds the local objects that \p Held leads to and that hold only numbers.
/// False if it may lead to any other memory.
static bool findNumbers(const Run &R, const Objects &Things, const Value &Held,
                        bool MayWrite, unsigned Depth,
                        SmallVectorImpl<RegionId> &Found) {
  if (!Held.isLocal())
    return Held.Region == 0;
  const Objects::Local *Own = Things.local(Held.Region);
  if (!Own || Depth > budget::device::EscapeDepth)
    return false;
  if (!mayHoldPointer(*Own->Of) && !Own->Of->IsClosure) {
    if (MayWrite)
      Found.push_back(Held.Region);
    return true;
  }
  const LocalObject &Object = R.Now.object(Held.Region);
  return !Object.rest() &&
         llvm::all_of(Object.cells(), [&](const LocalObject::Cell &Each) {
           return !Each.Held.IsVague &&
                  findNumbers(R, Things, Each.Held, true, Depth + 1, Found);
         });
}

bool skipRegisterWork(Run &R, Barriers &Order, const CallSite &Call) {
  const Features &Does = R.Code.of(*Call.Callee);
  if (!Does.Multiplies || Does.OtherAssembly || Does.cooperates() ||
      Call.Gives.Is != ir::Type::Void ||
      R.spent() < budget::device::StepsBeforeBrief)
    return false;
  SmallVector<RegionId> Written;
  for (const Argument &Each : Call.Arguments)
    if ((Each.Held.IsVague && (Each.IsAddress || Each.isPointer())) ||
        !findNumbers(R, Call.Things, Each.Held,
                     Each.isPointer() || !Each.Of->IsConst, 0, Written))
      return false;
  for (const RegionId Each : Written)
    R.Now.change(Each).fill(Value::vague());
  Order.presume(Call.At, WarpSize);
  return true;
}

bool isSpareArithmetic(Run &R, const CallSite &Call) {
  if (R.spent() <= R.HurryAfter || R.Given.isProbe() ||
      (Call.Gives.Is != ir::Type::Float && Call.Gives.Is != ir::Type::Void))
    return false;
  const Features &Does = R.Code.of(*Call.Callee);
  if (Does.Size < budget::device::LongFunction || Does.cooperates() ||
      Does.Multiplies || Does.OtherAssembly || Does.Allocation ||
      Does.UnknownCall)
    return false;
  SmallVector<RegionId> Written;
  return llvm::all_of(Call.Arguments, [&](const Argument &Each) {
    if (Each.Held.Region > 0)
      return R.Log.Regions[Each.Held.Region].In != Space::Shared &&
             (Each.isPointer() ? Each.Of->Element : Each.Of)->IsConst;
    return !(Each.Held.IsVague && (Each.IsAddress || Each.isPointer())) &&
           findNumbers(R, Call.Things, Each.Held, false, 0, Written);
  });
}

} // namespace cudatidy::device
