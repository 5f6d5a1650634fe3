#include "analysis/lower/Initialization.h"
#include "analysis/Budgets.h"
#include "analysis/lower/Calls.h"
#include "analysis/lower/Dependent.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::lower {

bool buildsObject(Frame &F, const Expr *E) {
  if (isa<CompoundLiteralExpr, LambdaExpr>(E))
    return true;
  return E->isPRValue() &&
         isa<CXXStdInitializerListExpr, CXXConstructExpr,
             CXXInheritedCtorInitExpr, InitListExpr, CXXParenListInitExpr,
             CallExpr, ImplicitValueInitExpr, ConditionalOperator>(E) &&
         F.Build.type(E->getType())->isAggregate();
}

namespace {

/// Lowers one initializer, with all the lists within it.
class Initializer {
public:
  explicit Initializer(Frame &F) : F(F), Build(F.Build) {}

  void initialize(Code Address, QualType Type, const Expr *Init);
  Code finish(const Expr *Init) { return Build.sequence(Init, Parts); }

private:
  void initializeAggregate(Code Address, QualType Type, const Expr *Init);
  void initializeList(Code Address, QualType Type, const Expr *List,
                      ArrayRef<Expr *> Inits, const Expr *Filler,
                      const FieldDecl *OfUnion);
  void initializeArray(Code Address, QualType Type, const Expr *List,
                       ArrayRef<Expr *> Inits, const Expr *Filler);
  void initializeMember(Code Object, const FieldDecl *Field, const Expr *Init);
  void initializeView(Code Address, const CXXStdInitializerListExpr *List);
  void begin(Op How, Code Address, QualType Type, const Expr *At) {
    Parts.push_back(Build.make(How, At, Build.type(Type), Address));
  }

  Frame &F;
  Builder &Build;
  SmallVector<Code, 4> Parts;
  /// A list around this one has cleared the object. The rows of a table begin
  /// at one address, so each must not clear it again.
  bool IsCleared = false;
};

} // namespace

static bool isZero(const Expr *Init) {
  return !Init || isa<ImplicitValueInitExpr>(Init);
}

void Initializer::initializeArray(Code Address, QualType Type, const Expr *List,
                                  ArrayRef<Expr *> Inits, const Expr *Filler) {
  const QualType Element = F.context().getAsArrayType(Type)->getElementType();
  const ir::Type *Whole = Build.type(Type), *Leaf = Whole->innermost();
  const int64_t PerElement = Whole->Element->size() / Leaf->size();
  const size_t Followed =
      budget::ListElements / std::max<int64_t>(PerElement, 1);
  const bool RestIsZero = isZero(Filler) || Leaf->isScalar();
  if (Inits.size() > Followed || !RestIsZero) {
    // Havoc takes in the whole array, and so would undo an outer list's work.
    if (!IsCleared)
      begin(Op::Havoc, Address, Type, List);
  } else if (!IsCleared) {
    begin(Op::Clear, Address, Type, List);
  }
  const llvm::SaveAndRestore Inner(IsCleared, true);
  for (const auto [Index, Init] : llvm::enumerate(Inits.take_front(Followed)))
    if (!isZero(Init))
      initialize(Build.offset(Init, Address,
                              Build.constant(Init, Build.Long, Index),
                              Whole->Element),
                 Element, Init);
  for (const Expr *Init : Inits.drop_front(std::min(Followed, Inits.size())))
    if (!isZero(Init) && !Leaf->isArithmetic())
      Parts.push_back(Build.unknown(Init, Build.Void, "a long list",
                                    lowerEffects(F, Init)));
}

void Initializer::initializeMember(Code Object, const FieldDecl *Field,
                                   const Expr *Init) {
  if (isZero(Init) && IsCleared)
    return;
  const llvm::SaveAndRestore Listed(
      F.ObjectBeingListed,
      isa<CXXDefaultInitExpr>(Init) ? Object : F.ObjectBeingListed);
  initialize(Build.member(Init, Object, F.Owner.Types.field(Field)),
             Field->getType(), Init);
}

void Initializer::initializeList(Code Address, QualType Type, const Expr *List,
                                 ArrayRef<Expr *> Inits, const Expr *Filler,
                                 const FieldDecl *OfUnion) {
  if (Type->isArrayType())
    return initializeArray(Address, Type, List, Inits, Filler);
  const RecordDecl *Record = Type->getAsRecordDecl();
  const ir::Type *Of = Build.type(Type);
  const bool Clears = !IsCleared && Of->Standard != models::Class::Array &&
                      (Record->isUnion() || llvm::any_of(Inits, isZero) ||
                       Inits.size() < Of->layout().Fields.size());
  if (Clears || (Inits.empty() && !IsCleared))
    begin(Op::Clear, Address, Type, List);
  const llvm::SaveAndRestore Inner(IsCleared, IsCleared || Clears);
  auto Next = [&] { return Inits.empty() ? nullptr : Inits.consume_front(); };

  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const Expr *Init = Next(); !isZero(Init))
        initialize(Build.member(Init, Address,
                                F.Owner.Types.base(Class, Base.getType())),
                   Base.getType(), Init);
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField() && (!Record->isUnion() || Field == OfUnion))
      if (const Expr *Init = Next())
        initializeMember(Address, Field, Init);
}

/// A `std::initializer_list` is the address of an array and its length. Only
/// numbers are followed through one, since its iterators have no model.
void Initializer::initializeView(Code Address,
                                 const CXXStdInitializerListExpr *List) {
  const ir::Type *Array = Build.type(List->getSubExpr()->getType());
  const Code Elements = lowerAddress(F, List->getSubExpr());
  if (!Array->Length || !Array->Element->isInteger()) {
    Parts.push_back(Build.unknown(List, Build.Void, "a list", Elements));
    return begin(Op::Havoc, Address, List->getType(), List);
  }
  for (const ir::Field *Part : Build.type(List->getType())->layout().Fields)
    Parts.push_back(Build.store(
        List, Part->Of, Build.member(List, Address, Part),
        Part->Of->isPointer() ? Elements
                              : Build.constant(List, Part->Of, *Array->Length),
        ir::Initializes));
}

void Initializer::initializeAggregate(Code Address, QualType Type,
                                      const Expr *Init) {
  const ir::Type *Given = Build.type(typeOf(Init, F.context()));
  const bool LacksConstructor = Init->isGLValue() &&
                                Given->Is == ir::Type::Record &&
                                Given->layout().NeedsDestruction;
  if (!Given->isAggregate() || Init->isTypeDependent() || LacksConstructor ||
      isa<StringLiteral>(Init)) {
    // A template as written, or an error, does not say how it is converted.
    Parts.push_back(Build.unknown(Init, Build.Void, "an initializer",
                                  lowerEffects(F, Init)));
    begin(Op::Havoc, Address, Type, Init);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init)) {
    const auto *Elided =
        Construct->isElidable()
            ? dyn_cast<MaterializeTemporaryExpr>(Construct->getArg(0))
            : nullptr;
    if (Elided)
      initialize(Address, Type, Elided->getSubExpr());
    else
      Parts.push_back(lowerConstruction(F, Address, Construct));
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
    Parts.push_back(lowerInheritedConstruction(F, Address, Inherited));
  } else if (const auto *View = dyn_cast<CXXStdInitializerListExpr>(Init)) {
    initializeView(Address, View);
  } else if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    initializeList(Address, Type, List, List->inits(), List->getArrayFiller(),
                   List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(Init)) {
    initializeList(Address, Type, Parens, Parens->getInitExprs(),
                   Parens->getArrayFiller(),
                   Parens->getInitializedFieldInUnion());
  } else if (isa<ImplicitValueInitExpr>(Init)) {
    initializeList(Address, Type, Init, {}, nullptr, nullptr);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Init);
             Choice && Choice->isPRValue()) {
    auto Arm = [&](const Expr *E) {
      return Build.sequence(E, {lowerInitializer(F, Address, Type, E),
                                Build.constant(E, Build.Long, 0)});
    };
    Parts.push_back(
        Build.make(Op::Select, Choice, Build.Void,
                   {lowerCondition(F, Choice->getCond()),
                    Arm(Choice->getTrueExpr()), Arm(Choice->getFalseExpr())}));
  } else if (const auto *Call = dyn_cast<CallExpr>(Init);
             Call && Call->isPRValue()) {
    Parts.push_back(lowerCall(F, Call, Address).Node);
  } else {
    // An array that is captured or is a member is copied element by element.
    if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init))
      Init = Loop->getCommonExpr()->getSourceExpr();
    Parts.push_back(Build.copy(Init, Address, Init, lowerValue(F, Init),
                               Build.type(Type), ir::Initializes));
  }
}

/// The expression that builds the object which \p Init gives, or null.
static const Expr *builderWithin(const Expr *Init) {
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init))
    return Literal->getInitializer();
  if (const auto *Cast = dyn_cast<CastExpr>(Init))
    return Cast->getSubExpr()->isPRValue() &&
                   llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                                       CK_UserDefinedConversion},
                                      Cast->getCastKind())
               ? Cast->getSubExpr()
               : nullptr;
  return isa<ParenListExpr>(Init) ? nullptr : unwrapped(Init);
}

void Initializer::initialize(Code Address, QualType Type, const Expr *Init) {
  Nested Level(F);
  if (const Code Rest = Level.cutOff(Init))
    return Parts.push_back(Rest);
  const ir::Type *Of = Build.type(Type);
  if (Of->isReference())
    return Parts.push_back(
        Build.store(Init, Of, Address, lowerAddress(F, Init), ir::Initializes));
  if (const Expr *Inner = Of->isAggregate() || isa<CompoundLiteralExpr>(Init)
                              ? builderWithin(Init)
                              : nullptr)
    return initialize(Address, Type, Inner);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Init)) {
    for (auto [Field, Captured] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Captured)
        initializeMember(Address, Field, Captured);
    return;
  }
  if (Of->isAggregate())
    return initializeAggregate(Address, Type, Init);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init);
      Construct && leavesUninitialized(Construct))
    return;
  const auto *List = dyn_cast<InitListExpr>(Init);
  Parts.push_back(Build.store(Init, Of, Address,
                              List && List->getNumInits() == 0
                                  ? Build.constant(Init, Of, 0)
                                  : lowerValue(F, Init),
                              ir::Initializes));
}

Code lowerInitializer(Frame &F, Code Address, QualType Type, const Expr *Init) {
  Initializer Whole(F);
  Whole.initialize(Address, Type, Init);
  return Whole.finish(Init);
}

/// Gives the objects that \p New makes at \p Block their first values.
static Code initializeBlock(Frame &F, const CXXNewExpr *New, Code Block) {
  const QualType Type = New->getAllocatedType();
  if (New->getInitializer() && !New->isArray())
    return lowerInitializer(F, Block, Type, New->getInitializer());
  const auto *Construct =
      dyn_cast_or_null<CXXConstructExpr>(New->getInitializer());
  if (!Type->isDependentType() &&
      (!New->getInitializer() || (Construct && leavesUninitialized(Construct))))
    return nullptr;
  return F.Build.make(Op::Havoc, New,
                      F.Build.type(F.context().getIncompleteArrayType(
                          Type, ArraySizeModifier::Normal, 0)),
                      Block);
}

/// Where a class or a placement decides, the memory may be of any kind.
static Code lowerPlacedNew(Frame &F, const CXXNewExpr *New) {
  Builder &Build = F.Build;
  const FunctionDecl *Allocator = New->getOperatorNew();
  const bool IsInPlace =
      Allocator && Allocator->isReservedGlobalPlacementOperator();
  SmallVector<Code> Given;
  for (const Expr *Placement : New->placement_arguments())
    Given.push_back(lowerValue(F, Placement));
  if (const Expr *Count = New->getArraySize().value_or(nullptr))
    Given.push_back(lowerValue(F, Count));
  const ir::Type *Of = Build.type(New->getType());
  return F.withAlias(
      New, New->getAllocatedType(),
      IsInPlace ? Given.front()
                : Build.unknown(New, Of, "a class's own allocator", Given),
      [&](Code Block) {
        return Build.sequence(
            New,
            {IsInPlace ? Build.unknown(New, Of, "a placement", Block) : nullptr,
             initializeBlock(F, New, Block), Block});
      });
}

Code lowerNew(Frame &F, const CXXNewExpr *New) {
  const FunctionDecl *Allocator = New->getOperatorNew();
  if (Allocator ? !Allocator->isReplaceableGlobalAllocationFunction() ||
                      F.Owner.program().definitionOf(Allocator)
                : New->getNumPlacementArgs() > 0)
    return lowerPlacedNew(F, New);
  const QualType Type = New->getAllocatedType();
  const ir::Variable *Block =
      F.temporary(F.context().getLValueReferenceType(Type));
  F.useDestructorOf(Block->Of->Element);
  const Expr *Count = New->getArraySize().value_or(nullptr);
  ir::Node *Made =
      F.Build.make(Op::Allocate, New, F.Build.type(New->getType()),
                   {Count ? lowerValue(F, Count) : nullptr,
                    initializeBlock(F, New, F.Build.addressOf(New, Block))},
                   (New->isArray() ? ir::IsArray : 0) |
                       (New->getNumPlacementArgs() ? ir::MayGiveNull : 0));
  Made->Named = Block;
  return Made;
}

Code lowerDelete(Frame &F, const CXXDeleteExpr *Delete) {
  ir::Node *Made = F.Build.statement(Op::Delete, Delete,
                                     lowerValue(F, Delete->getArgument()),
                                     Delete->isArrayForm() ? ir::IsArray : 0);
  Made->Source = F.Build.type(Delete->getDestroyedType());
  F.useDestructorOf(Made->Source);
  return Made;
}

} // namespace cudatidy::lower
