// Reports memory used from the side that cannot reach it.

#include "checks/HostWords.h"
#include "checks/fixes/Edits.h"
#include "checks/fixes/Origins.h"

namespace cudatidy {
namespace {

using Fault = host::SpaceError::Fault;

class MemorySpaceCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const host::SpaceError &Found : Unit.hostFacts().SpaceErrors) {
      // A helper that others call rightly is not to blame.
      const Site *Shown =
          Found.What.Made ? Found.Used->seenWith(Found.What.Made) : Found.Used;
      Finding Result(Shown, word(Found));
      noteInner(Result, Found.Used, Shown, "it is used here");
      if (Found.Is != Fault::CopyKind && Found.Detail)
        Result.note(Found.Detail->Loc, "the kernel touches it here");
      noteOrigin(Result, Found.What);
      if (Found.RightKind && Found.Detail && Shown == Found.Used &&
          (Found.What.Made || !Found.Used->Caller))
        correctKind(Result, Found, Unit.program());
      report(Result);
    }
  }

  static std::string word(const host::SpaceError &Found) {
    const std::string What = describe(Found.What);
    const std::string User = Found.User ? quoted(Found.User) : "the host";
    switch (Found.Is) {
    case Fault::DeviceOnHost:
      return Found.User
                 ? formatv("{0} is given to {1}, which will touch it on "
                           "the host and crash",
                           What, User)
                       .str()
                 : What + " is dereferenced on the host, which cannot reach it";
    case Fault::HostOnDevice:
      return formatv(
          "{0} is pageable host memory, but {1} will touch it on the "
          "device",
          What, User);
    case Fault::SymbolAsAddress:
      if (!Found.User)
        return What + " is a device variable, so the host cannot touch it";
      return formatv(
          "{0} is a device variable, so its address on the host is no "
          "use to {1}",
          What, User);
    case Fault::AddressAsSymbol:
      return formatv("{0} is not a device variable, but {1} needs one", What,
                     User);
    case Fault::CopyKind:
      break;
    }
    return formatv("{0} is on the {1}, which the kind of this copy contradicts",
                   What, Found.IsOnDevice ? "device" : "host");
  }

  static void correctKind(Finding &Result, const host::SpaceError &Found,
                          const Program &Code) {
    const auto *Kind = cast_or_null<Expr>(syntaxOf(Found.Detail));
    if (!Kind)
      return;
    const auto *Name = dyn_cast<DeclRefExpr>(Kind->IgnoreParenImpCasts());
    const CharSourceRange Range = textRangeOf(Kind, Code.context());
    if (!Name || !isa<EnumConstantDecl>(Name->getDecl()) || Range.isInvalid())
      return;
    const StringRef Right = models::nameOf(*Found.RightKind);
    const FixItHint Fix = FixItHint::CreateReplacement(Range, Right);
    const std::string Text = "the pointers call for " + Right.str();
    if (hasFixedOrigin(cast<Expr>(syntaxOf(Found.Used->Node)),
                       declarationOf(Found.Used->Function), Code))
      Result.note(Range.getBegin(), Text).fix(Fix);
    else
      Result.note(Range.getBegin(), Text + " in this build and instance", Fix);
  }
};

} // namespace

DEFINE_CHECK(MemorySpace)

} // namespace cudatidy
