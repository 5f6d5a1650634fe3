#include "analysis/lower/Accessors.h"
#include "analysis/models/Constants.h"
#include "analysis/models/Toolkit.h"

namespace cudatidy::lower {
namespace {

struct Members {
  explicit Members(const ir::Type &Class)
      : Data(ir::memberNamed(Class, models::AccessorData)),
        Sizes(ir::memberNamed(Class, models::AccessorSizes)),
        Strides(ir::memberNamed(Class, models::AccessorStrides)) {}
  bool areThere() const { return Data && Sizes && Strides; }

  const ir::Field *Data, *Sizes, *Strides;
};

/// The accessor at Object, as the call At reads it.
struct Accessor {
  Code data() const {
    return Build.load(At, Own.Data->Of, Build.member(At, Object, Own.Data));
  }
  /// The address of the size or the stride of \p Axis.
  Code placeIn(const ir::Field *List, Code Axis) const {
    const Code Member = Build.member(At, Object, List);
    return Build.offset(
        At, List->Of->isPointer() ? Build.load(At, List->Of, Member) : Member,
        Axis, List->Of->Element);
  }
  Code read(const ir::Field *List, Code Axis) const {
    return Build.load(At, List->Of->Element, placeIn(List, Axis));
  }
  Code axis(int64_t Number) const {
    return Build.constant(At, Build.Long, Number);
  }
  /// The address of the first element of slice \p Index.
  Code slice(Code Index) const {
    return Build.offset(At, data(),
                        Build.binary(At, Build.Long, ir::Operation::Multiply,
                                     read(Own.Strides, axis(0)), Index,
                                     ir::IsModelled),
                        Own.Data->Of->Element);
  }
  /// Makes the object at \p Result the accessor of that slice.
  Code buildSlice(Code Index, Code Result, const Members &Made) const {
    auto Set = [&](const ir::Field *Part, Code Value) {
      return Build.store(At, Part->Of, Build.member(At, Result, Part), Value,
                         ir::Initializes);
    };
    return Build.sequence(At, {Set(Made.Data, slice(Index)),
                               Set(Made.Sizes, placeIn(Own.Sizes, axis(1))),
                               Set(Made.Strides, placeIn(Own.Strides, axis(1))),
                               Result});
  }

  Builder &Build;
  const CallExpr *At;
  Code Object;
  Members Own;
};

} // namespace

std::optional<Lowered> lowerAccessorMethod(Frame &F, const CallExpr *Call,
                                           const CXXMethodDecl *Method,
                                           Code Result) {
  if (Call->isTypeDependent() || !models::isTensorAccessor(Method->getParent()))
    return std::nullopt;
  const QualType Class = F.context().getCanonicalTagType(Method->getParent());
  const ir::Type &Gives = *F.Build.type(Call->getType());
  const Members Own(*F.Build.type(Class));
  const StringRef Name = Method->getIdentifier() ? Method->getName() : "";
  const bool IsSubscript = Method->getOverloadedOperator() == OO_Subscript;
  const bool GivesSlice = IsSubscript && !Call->isGLValue();
  // lowerCall comes back with a place for the slice.
  if (!Own.areThere() ||
      (GivesSlice && (!Result || !Members(Gives).areThere())) ||
      !(IsSubscript || Name == "size" || Name == "stride" || Name == "data"))
    return std::nullopt;
  const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
  const Expr *Object =
      OnObject ? OnObject->getImplicitObjectArgument() : Call->getArg(0);
  const Code Address = Object->getType()->isPointerType()
                           ? lowerValue(F, Object)
                           : lowerAddress(F, Object);
  const Code Made = F.withAlias(Call, Class, Address, [&](Code Alias) {
    const Accessor Read{F.Build, Call, Alias, Own};
    if (Name == "data")
      return Read.data();
    const Code Index = lowerValue(F, Call->getArg(Call->getNumArgs() - 1));
    if (!IsSubscript)
      return Read.read(Name == "size" ? Own.Sizes : Own.Strides, Index);
    return GivesSlice ? Read.buildSlice(Index, Result, Members(Gives))
                      : Read.slice(Index);
  });
  return Lowered{Made, IsSubscript};
}

} // namespace cudatidy::lower
