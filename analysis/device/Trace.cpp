// Puts threads and addresses of a run into the terms of the source.

#include "analysis/device/Trace.h"
#include "analysis/device/Types.h"
#include "llvm/Support/MathExtras.h"

namespace cudatidy::device {

std::string Region::nameOf(Term Offset) const {
  if (!Name || !Offset.isKnown())
    return "";
  const ASTContext &Context = Name->getASTContext();
  std::string Text = Name->getNameAsString();
  int64_t Rest = Offset.Number - NameOffset;
  auto Index = [&](QualType Element) {
    const int64_t Size = sizeOf(Context, Element);
    const int64_t Whole = llvm::divideFloorSigned(Rest, Size);
    Text += "[" + std::to_string(Whole) + "]";
    Rest -= Whole * Size;
    return Element;
  };
  QualType Type = Name->getType();
  if (Type->isPointerType() && isa<ParmVarDecl>(Name))
    Type = Index(Type->getPointeeType());
  while (const ArrayType *Array = Context.getAsArrayType(Type))
    Type = Index(Array->getElementType());
  if (const RecordDecl *Record = Type->getAsRecordDecl();
      isRecord(Type) && !Record->isUnion())
    for (const FieldDecl *Field : Record->fields())
      if (offsetOf(Field) == Rest && !Field->getName().empty())
        return Text + "." + Field->getNameAsString();
  return Text;
}

Triple Trace::indexOf(unsigned Thread) const {
  return {Thread % Shape[0], Thread / Shape[0] % Shape[1],
          Thread / (Shape[0] * Shape[1])};
}

Witness Trace::witness(Place Where, unsigned Thread, unsigned Block) const {
  Witness Result{Where.At, {}, indexOf(Thread), Blocks[Block]};
  for (unsigned Call = Where.Caller; Call != 0; Call = Calls[Call].Caller)
    Result.Calls.push_back(Calls[Call].At);
  return Result;
}

Witness Trace::witness(const Access &Made, unsigned Thread) const {
  Witness Result = witness(Made.Where, Thread, Made.Block);
  Result.Writes = Made.Kind != AccessKind::Read;
  return Result;
}

} // namespace cudatidy::device
