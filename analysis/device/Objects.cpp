// Creates objects and gets at their contents, without counting as an access.

#include "analysis/device/Interpreter.h"

namespace cudatidy::device {

/// Beyond so many cells, an unknown index leaves nothing known.
constexpr size_t MostCellsBehindIndex = 32;

/// A group is read through its base classes too, which are smaller.
static int64_t cellSize(const ASTContext &Context, QualType Type) {
  return Type->isRecordType() && api::threadGroupOf(Type)
             ? 1
             : sizeOf(Context, Type);
}

Value Interpreter::newLocal(QualType Type, const VarDecl *Named) {
  Now.keep(Locals.size());
  Locals.push_back({Space::Local, Named});
  if (Named && Type->isArrayType() && hasSize(Type))
    Locals.back().Bytes = sizeOf(Context, Type);
  return Value::startOf(-RegionId(Locals.size()));
}

Value Interpreter::staticAddress(const VarDecl *Variable) {
  constexpr unsigned DynamicAlignment = 16;
  const QualType Type = Variable->getType();
  const bool IsShared = Variable->hasAttr<CUDASharedAttr>();
  const bool IsDynamic = IsShared && Variable->hasExternalStorage();
  if (Type->isReferenceType())
    return Value::vague();
  // All arrays of dynamic shared memory are one.
  RegionId &Id =
      NamedRegions[IsDynamic ? nullptr : Variable->getCanonicalDecl()];
  if (Id != 0)
    return Value::startOf(Id);
  Region New{IsShared ? Space::Shared : Space::Global, Variable};
  New.Alignment = IsDynamic ? DynamicAlignment : 1;
  if (!IsDynamic && hasSize(Type)) {
    New.Bytes = sizeOf(Context, Type);
    New.Alignment = Context.getDeclAlign(Variable).getQuantity();
  }
  // A launch that gives no size at all has a fault of its own.
  if (IsDynamic && Given.From && Given.extent(Given.From->SharedBytes) > 0) {
    New.Bytes = Given.From->SharedBytes->Value;
    New.IsSizeTrial = Given.From->SharedBytes->IsTrial;
  }
  Id = Heap.add(New, IsShared ? std::optional<int64_t>(0) : std::nullopt);
  return Value::startOf(Id);
}

/// Unknown pointers are taken to point into different buffers. Those that
/// differ between threads share one region, in which they are the addresses.
Value Interpreter::asPointer(const Value &Unknown, const ValueDecl *Named) {
  const bool IsOne = Unknown.isUniform();
  RegionId &Id = PointedRegions[IsOne ? mix(Unknown.Terms[0].digest(), 0) : 0];
  if (Id == 0)
    Id = Heap.add({Space::Global, Named});
  if (IsOne)
    return Value::startOf(Id).taintedBy(Unknown.Tainted);
  return Value::of(zipWith([](Term T) { return Term::symbol(T.digest()); },
                           Unknown.Terms))
      .pointingInto(Id)
      .taintedBy(Unknown.Tainted);
}

void Interpreter::initialize(const Value &Address, QualType Type,
                             const Expr *Init) {
  if (Type->isReferenceType())
    return poke(Address, Type, address(Init));
  const Expr *Inner = Init->IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(Inner))
    Inner = Full->getSubExpr();
  if (const auto *List = dyn_cast<InitListExpr>(Inner))
    return initializeList(Address, Type, List->inits(),
                          List->getInitializedFieldInUnion());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Inner))
    return initializeList(Address, Type, List->getInitExprs(), nullptr);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Inner)) {
    const SmallVector<const Expr *> Captures(Lambda->capture_inits());
    return initializeList(Address, Lambda->getType(), Captures, nullptr);
  }
  if (!isAggregate(Type))
    return poke(Address, Type, value(Inner));
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Inner))
    return (void)construct(Construct, Address);
  if (Inner->isTypeDependent() || !isAggregate(Inner->getType()))
    return fill(Address, Type, Value::vague());
  copy(Address, address(Inner), Type, nullptr, Inner);
}

void Interpreter::initializeList(const Value &Address, QualType Type,
                                 ArrayRef<const Expr *> Inits,
                                 const FieldDecl *Active) {
  auto Next = [&](const Value &Part, QualType PartType) {
    if (const Expr *Init = Inits.empty() ? nullptr : Inits.consume_front())
      initialize(Part, PartType, Init);
  };
  if (!isAggregate(Type)) {
    poke(Address, Type, Inits.empty() ? Value::known(0) : Value::vague());
    if (Inits.size() == 1)
      Next(Address, Type);
    return;
  }
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    const QualType Element = Array->getElementType();
    fill(Address, Type,
         Element->getBaseElementTypeUnsafe()->isScalarType() ? Value::known(0)
                                                             : Value::vague());
    for (int64_t At = 0; !Inits.empty() && !IsStopped;
         At += sizeOf(Context, Element))
      Next(advance(Address, At), Element);
    return;
  }
  if (Active)
    return Next(memberAddress(Address, Active), Active->getType());
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Next(advance(Address,
                   offsetOf(Base.getType()->getAsCXXRecordDecl(), Class)),
           Base.getType());
  for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
    if (!Field->isUnnamedBitField())
      Next(memberAddress(Address, Field), Field->getType());
}

/// The offset, if all the running threads have the same known one.
std::optional<int64_t> Interpreter::commonOffset(const Value &Address) const {
  if (Address.IsVague || Address.Terms.isUniform())
    return Address.constant();
  std::optional<int64_t> Common;
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    const Term Offset = Address.Terms[Thread];
    if (Now.Running[Thread] == Never)
      continue;
    if (!Offset.isKnown() || Common.value_or(Offset.Number) != Offset.Number)
      return std::nullopt;
    Common = Offset.Number;
  }
  return Common;
}

static bool canBeIndexed(const LocalObject &Object) {
  return !Object.cells().empty() &&
         Object.cells().size() <= MostCellsBehindIndex &&
         llvm::all_of(Object.cells(), [](const LocalObject::Cell &C) {
           return C.Held.Region == 0;
         });
}

Value Interpreter::peek(const Value &Address, QualType Type) {
  const int64_t Size = cellSize(Context, Type);
  Value Found = Value::vague();
  if (Address.Region > 0) {
    Found = Heap.read(Address, Size, Now.Running);
    Steps += 2 * Found.Terms.width();
  } else if (Address.isLocal()) {
    const LocalObject &Object = Now.object(Address.Region);
    if (const std::optional<int64_t> Offset = commonOffset(Address)) {
      Found = Object.read(*Offset, Size);
    } else if (canBeIndexed(Object)) {
      Found = Address;
      for (const LocalObject::Cell &C : Object.cells()) {
        Found = opaque(Size, {Found, C.Held});
        charge(Found);
      }
      Found.Tainted = {};
    }
  }
  if ((Type->isPointerType() || Type->isReferenceType()) && !Found.Region &&
      !Found.isKnown() && !Found.IsVague)
    return asPointer(Found);
  return Found;
}

void Interpreter::poke(const Value &Address, QualType Type,
                       const Value &Stored) {
  const int64_t Size = cellSize(Context, Type);
  if (Address.Region > 0) {
    // Other blocks may write global memory, so only pointers are kept there.
    const bool IsShared = Log.Regions[Address.Region].In == Space::Shared;
    Heap.write(
        Address, Size, Stored, Now.Running,
        Stored.Region != 0 ||
            (IsShared && (!Type->isFloatingType() || Stored.isUniform() ||
                          Stored.Tainted != Taints())));
    Steps += 4 * Threads;
    // It may be read back as an unknown pointer.
    if (Stored.Region > 0 && Log.Regions[Stored.Region].In == Space::Shared)
      Heap.blur(Stored.Region);
    return;
  }
  if (!Address.isLocal())
    return Heap.blurAll();
  LocalObject &Object = Now.change(Address.Region);
  if (const std::optional<int64_t> Offset = commonOffset(Address))
    return Object.write(*Offset, Size, Stored);
  if (!canBeIndexed(Object) || Stored.Region)
    return Object.fill(Value::vague());
  Object.forgetRest();
  for (LocalObject::Cell &C : Object.cells()) {
    C.Held = opaque(Size, {C.Held, Address, Stored});
    C.Held.Tainted = {};
    charge(C.Held);
  }
}

/// Makes every part zero, vague, or an unknown that \p Whole stands for.
void Interpreter::fill(const Value &Address, QualType Type,
                       const Value &Whole) {
  if (!isAggregate(Type))
    return poke(Address, Type, Whole);
  const int64_t Size = sizeOf(Context, Type);
  if (Address.isLocal() && Address.constant() == 0 &&
      Now.object(Address.Region).cells().empty() &&
      unsigned(~Address.Region) < Locals.size() &&
      Locals[~Address.Region].Bytes == Size)
    return Now.change(Address.Region).fill(Whole);
  if (const auto Leaves = leavesOf(Context, Type)) {
    const bool IsSame = Whole.IsVague || Whole.constant() == 0;
    for (const Leaf &Part : *Leaves)
      poke(advance(Address, Part.Offset), Part.Type,
           IsSame ? Whole : opaque(Part.Offset, Whole));
  } else if (Address.Region > 0) {
    Heap.write(Address, Size, Value::vague(), Now.Running, false);
  } else {
    poke(Address, Type, Value::vague());
  }
}

/// A value that is equal in two threads if their whole objects are.
Value Interpreter::digestOf(const Value &Address, QualType Type) {
  const auto Leaves = leavesOf(Context, Type);
  if (!Leaves)
    return Value::vague();
  SmallVector<Value> Parts;
  for (const Leaf &Part : *Leaves) {
    Parts.push_back(peek(advance(Address, Part.Offset), Part.Type));
    charge(Parts.back());
  }
  return opaque(0, Parts);
}

/// Code that is not followed gets \p Pointer, and all that it leads to.
void Interpreter::escape(const Value &Pointer, bool MayWrite, unsigned Depth) {
  constexpr unsigned Deepest = 2;
  if (Pointer.Region > 0) {
    Log.Regions[Pointer.Region].MayBeNull = false;
    if (Log.Regions[Pointer.Region].In == Space::Shared)
      Heap.expose(Pointer.Region);
    else if (MayWrite)
      Heap.blur(Pointer.Region);
  } else if (Pointer.isLocal()) {
    const LocalObject Before = Now.object(Pointer.Region);
    if (MayWrite)
      Now.change(Pointer.Region).fill(Value::vague());
    for (const LocalObject::Cell &C : Before.cells())
      if (C.Held.Region && Depth < Deepest)
        escape(C.Held, true, Depth + 1);
  } else if (Pointer.IsVague && MayWrite) {
    Heap.blurAll();
  }
}

} // namespace cudatidy::device
