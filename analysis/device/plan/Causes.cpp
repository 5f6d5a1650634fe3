#include "analysis/device/plan/Causes.h"

namespace cudatidy::device {

// Places are compared, and not nodes or entities, because two faults may be in
// different instances of a template.
template <typename Thing> static SourceLocation placeOf(const Thing *Which) {
  return Which ? Which->Loc : SourceLocation();
}

bool isSame(const Fault &A, const Fault &B) {
  if (A.Kind != B.Kind)
    return false;
  auto At = [](const Witness &W) { return placeOf(W.At); };
  if (isAboutBarrier(A.Kind))
    return At(A.Other) == At(B.Other);
  if (isRace(A.Kind))
    return std::minmax({At(A.Main), At(A.Other)}) ==
           std::minmax({At(B.Main), At(B.Other)});
  return At(A.Main) == At(B.Main);
}

static bool areInOneRun(const Fault &A, const Fault &B) {
  return A.Under.Function == B.Under.Function && A.Under.From == B.Under.From &&
         A.Under.Sample == B.Under.Sample && A.End && B.End;
}

/// Whether there is one place at which a barrier would end both races.
static bool overlap(const Fault &A, const Fault &B) {
  return areInOneRun(A, B) && A.Begin <= B.End && B.Begin <= A.End;
}

/// Whether two races on one object begin at one barrier, and one change of mind
/// about warps may end both.
static bool haveOneCure(const Fault &A, const Fault &B) {
  return placeOf(A.Since) == placeOf(B.Since) &&
         (!areInOneRun(A, B) || (A.IsWithinWarp && B.IsWithinWarp &&
                                 A.Kind == FaultKind::SharedRace));
}

/// Whether \p Cause accounts for \p Effect. Of two of a kind, only the earlier
/// one in their array does.
static bool explains(const Fault &Cause, const Fault &Effect) {
  const bool SameObject = placeOf(Cause.Object) == placeOf(Effect.Object);
  if (Effect.Kind == FaultKind::UninitializedRead && Cause.Kind != Effect.Kind)
    return Cause.Kind == FaultKind::DivergentBarrier ||
           (SameObject &&
            (isRace(Cause.Kind) || Cause.Kind == FaultKind::HarmfulExit ||
             (Cause.Kind == FaultKind::OutOfBounds &&
              placeOf(Cause.Main.At) == placeOf(Effect.Main.At))));
  // All threads store what only one of them has:
  //   total = Reduce(storage).Sum(x);
  if (Effect.Kind == FaultKind::UndefinedResult && isRace(Cause.Kind))
    return Cause.Main.Writes && Cause.Main.At == Cause.Other.At;
  if (isAboutProtocol(Cause.Kind) &&
      (Effect.Kind == FaultKind::SharedRace ||
       (isAboutProtocol(Effect.Kind) && &Cause < &Effect)))
    return true;
  if (Effect.Kind == FaultKind::AbsentSource &&
      (Cause.Kind == FaultKind::AbsentLane ||
       Cause.Kind == FaultKind::MaskOmitsCaller))
    return true;
  if (Cause.Kind != Effect.Kind || &Cause >= &Effect)
    return false;
  switch (Effect.Kind) {
  case FaultKind::SharedRace:
  case FaultKind::GlobalRace:
    if (overlap(Cause, Effect))
      return SameObject || (Cause.Since == Effect.Since &&
                            Cause.IsWithinWarp == Effect.IsWithinWarp);
    return SameObject && haveOneCure(Cause, Effect);
  case FaultKind::MissingProxyFence:
  case FaultKind::UninitializedRead:
    return SameObject;
  case FaultKind::OutOfBounds:
    // One missing guard lets a thread past the end of all its arrays.
    return SameObject || (Cause.Under.From == Effect.Under.From &&
                          Cause.Main.Block == Effect.Main.Block &&
                          (Cause.Main.Thread == Effect.Main.Thread ||
                           (Cause.IsSizeTrial && Effect.IsSizeTrial)));
  case FaultKind::AbsentLane:
    return placeOf(Cause.Other.At) == placeOf(Effect.Other.At);
  default:
    return false;
  }
}

void keepCauses(ArrayRef<Fault> Found, std::vector<Fault> &Kept) {
  for (const Fault &Effect : Found)
    if (llvm::none_of(
            Found, [&](const Fault &Cause) { return explains(Cause, Effect); }))
      Kept.push_back(Effect);
}

} // namespace cudatidy::device
