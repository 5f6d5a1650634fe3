#include "analysis/lower/Types.h"
#include "analysis/lower/Module.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/models/Standard.h"
#include "clang/AST/RecordLayout.h"

namespace cudatidy::lower {

// Where a template or an error hides a size, these keep different elements,
// rows and members at different addresses.
constexpr int64_t ScalarStandIn = 4, LengthStandIn = 4096,
                  FieldStandIn = 1 << 16;

static bool hasLayout(const RecordDecl *Record) {
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && Record->isCompleteDefinition() && !Record->isInvalidDecl() &&
         !Record->isDependentType();
}

static ir::Type::Kind kindOf(QualType Type) {
  if (Type->isVoidType())
    return ir::Type::Void;
  if (Type->isArrayType())
    return ir::Type::Array;
  if (Type->isFunctionType())
    return ir::Type::Code;
  if (Type->isRecordType() && !Type->isDependentType())
    return models::isHandleClass(Type->getAsRecordDecl()) ? ir::Type::Opaque
                                                          : ir::Type::Record;
  if (!hasSize(Type))
    return ir::Type::Unknown;
  if (Type->isBooleanType())
    return ir::Type::Bool;
  if (Type->isIntegralOrEnumerationType())
    return ir::Type::Integer;
  return Type->isRealFloatingType() ? ir::Type::Float : ir::Type::Unknown;
}

void TypeTable::classify(ir::Type &Made, QualType Canonical) {
  const ASTContext &Context = Owner.context();
  Made.Is = kindOf(Canonical);
  if (Made.isArithmetic()) {
    Made.Bits = std::min<uint64_t>(Context.getTypeSize(Canonical), 64);
    Made.IsSigned = Canonical->isSignedIntegerOrEnumerationType();
    Made.IsEnum = Canonical->isEnumeralType();
    Made.IsCharacter = Canonical->isCharType();
    Made.Status = models::statusLibrary(Canonical);
  } else if (const auto *Fixed = dyn_cast<ConstantArrayType>(Canonical)) {
    Made.Length = Fixed->getSExtSize();
  } else if (Canonical->isRecordType()) {
    const CXXRecordDecl *Class = Canonical->getAsCXXRecordDecl();
    Made.Standard = models::classOf(Canonical);
    Made.IsDefaultPolicy = models::isDefaultPolicy(Canonical);
    Made.IsDim3 = models::isDim3(Canonical);
    Made.IsClosure = Class && Class->isLambda();
    Made.Group = models::threadGroupOf(Canonical);
    if (Made.Standard == models::Class::Array)
      Made.Length = models::lengthOf(Canonical);
  }
  Made.IsCallable = models::isCallable(Canonical);
}

const ir::Type *TypeTable::derive(ir::Type::Kind Is, const ir::Type *Element) {
  if (const ir::Type *Found = Derived.lookup({Element, Is}))
    return Found;
  auto *Made = Owner.create<ir::Type>();
  Made->Is = Is;
  Made->Element = Element;
  Made->Loader = &Owner;
  Made->IsCallable = Element->Is == ir::Type::Code ||
                     (Is == ir::Type::Reference && Element->IsCallable);
  if (Element->Canonical != Element)
    Made->Canonical = derive(Is, Element->Canonical);
  return Derived[{Element, Is}] = Made;
}

const ir::Type *TypeTable::of(QualType Type) {
  ASTContext &Context = Owner.context();
  if (Type.isNull())
    Type = Context.DependentTy;
  if (const ir::Type *Found = Known.lookup(Type))
    return Found;

  auto *Made = Owner.create<ir::Type>();
  const QualType Canonical = Type.getCanonicalType().getUnqualifiedType();
  if (Type->isPointerType() || Type->isReferenceType())
    *Made =
        *derive(Type->isPointerType() ? ir::Type::Pointer : ir::Type::Reference,
                of(Type->getPointeeType()));
  else if (Type->isNullPtrType())
    *Made = *pointerTo(of(Context.VoidTy));
  else if (Type != Canonical)
    *Made = *of(Canonical);
  else
    classify(*Made, Canonical);

  if (const ArrayType *Array = Context.getAsArrayType(Type))
    Made->Element = of(Array->getElementType());
  Made->IsConst = Type.isConstQualified();
  Made->IsVolatile = Type.isVolatileQualified();
  Made->IsRValueReference = Type->isRValueReferenceType();
  Made->IsTypedef = Type->isTypedefNameType();
  Made->From = Owner.Syntax.add(Type);
  Made->Loader = &Owner;
  if (Made->Canonical == Made)
    Owner.CanonicalTypes.push_back(Made);
  return Known[Type] = Made;
}

const ir::Field *TypeTable::field(const FieldDecl *Member) {
  Member = Member->getCanonicalDecl();
  if (const ir::Field *Found = Fields.lookup(Member))
    return Found;
  const ASTContext &Context = Owner.context();
  const RecordDecl *Parent = Member->getParent();
  auto *Made = Owner.create<ir::Field>();
  Owner.name(*Made, Member, Member->getType());
  Made->Parent = of(Context.getCanonicalTagType(Parent));
  Made->Offset =
      hasLayout(Parent)
          ? int64_t(Context.getFieldOffset(Member) / Context.getCharWidth())
          : Member->getFieldIndex() * FieldStandIn;
  Made->IsBitField = Member->isBitField();
  Made->IsInUnion = Parent->isUnion();
  Made->IsPrivate = Member->getAccess() == AS_private;
  Made->IsPublic = !Made->IsPrivate && Member->getAccess() != AS_protected;
  return Fields[Member] = Made;
}

const ir::Field *TypeTable::base(const CXXRecordDecl *Derived, QualType Base) {
  Derived = Derived->getDefinition();
  const CXXBaseSpecifier *Written =
      llvm::find_if(Derived->bases(), [&](const CXXBaseSpecifier &Each) {
        return ASTContext::hasSameUnqualifiedType(Each.getType(), Base);
      });
  // A cast goes straight to a virtual base, however far away that is.
  if (Written == Derived->bases_end())
    return nullptr;
  if (const ir::Field *Found = Fields.lookup(Written))
    return Found;
  const ASTContext &Context = Owner.context();
  const CXXRecordDecl *Class = Base->getAsCXXRecordDecl();
  auto *Made = Owner.create<ir::Field>();
  Made->Of = of(Written->getType());
  Made->Loc = Written->getBeginLoc();
  Made->Parent = of(Context.getCanonicalTagType(Derived));
  Made->IsBase = true;
  if (!Written->isVirtual() && hasLayout(Derived) && hasLayout(Class))
    Made->Offset = Context.getASTRecordLayout(Derived)
                       .getBaseClassOffset(Class->getDefinition())
                       .getQuantity();
  Made->SharesAddress =
      Written->isVirtual() || Made->Of->Is == ir::Type::Opaque ||
      (Made->Offset == 0 && Written == Derived->bases_begin());
  return Fields[Written] = Made;
}

void TypeTable::layOutRecord(ir::Layout &Made, const RecordDecl *Record) {
  Made.IsComplete = true;
  Made.IsUserCode = Owner.program().isUserCode(Record);
  Made.IsUnion = Record->isUnion();
  SmallVector<const ir::Field *> Parts;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
    Made.IsPolymorphic = Class->isPolymorphic();
    Made.HasFriends = Class->hasFriends();
    if (const CXXDestructorDecl *Destructor = Class->getDestructor())
      Made.Destructor = Owner.Declarations.function(Destructor);
    // Clang selects none for a template as written.
    for (const CXXMethodDecl *Method : Class->methods())
      if (!Made.Destructor && isa<CXXDestructorDecl>(Method))
        Made.Destructor = Owner.Declarations.function(Method);
    for (const CXXBaseSpecifier &Base : Class->bases())
      Parts.push_back(base(Class, Base.getType()));
  }
  for (const FieldDecl *Member : Record->fields())
    if (!Member->isUnnamedBitField())
      Parts.push_back(field(Member));
  Made.Fields = Owner.keep<const ir::Field *>(Parts);
}

const ir::Layout &TypeTable::layOut(const ir::Type &Type) {
  const ASTContext &Context = Owner.context();
  const QualType Written = Type.isPointer() || Type.isReference()
                               ? Context.VoidPtrTy
                               : Owner.Syntax.of(&Type);
  auto *Made = Owner.create<ir::Layout>();
  Made->HasSize = hasSize(Written);
  if (Made->HasSize) {
    const TypeInfoChars Info = Context.getTypeInfoInChars(Written);
    Made->Size = std::max<int64_t>(Info.Width.getQuantity(), 1);
    Made->Alignment = Info.Align.getQuantity();
    Made->IsTriviallyCopyable = Written.isTriviallyCopyableType(Context);
  } else if (Type.Is == ir::Type::Array) {
    Made->Size =
        std::clamp<int64_t>(Type.Length.value_or(LengthStandIn), 1, INT32_MAX) *
        std::min<int64_t>(Type.Element->size(), INT32_MAX);
  } else if (Type.Is != ir::Type::Void) {
    Made->Size = ScalarStandIn;
  }
  Made->NeedsDestruction = Type.isAggregate() && Written.isDestructedType();

  if (const RecordDecl *Record = Written->getAsRecordDecl();
      Record && Record->getDefinition() && Type.Is != ir::Type::Opaque)
    layOutRecord(*Made, Record->getDefinition());
  if (Type.Standard != models::Class::Other)
    for (auto [Index, Argument] : llvm::enumerate(Made->Arguments))
      if (const QualType Given = models::typeArgument(Written, Index);
          !Given.isNull())
        Argument = of(Given);
  return *Made;
}

} // namespace cudatidy::lower
