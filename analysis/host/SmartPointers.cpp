// The interpreter's model of unique_ptr and shared_ptr.
//
// Both keep their pointer in Slot::Pointer. A unique_ptr has its deleter in
// Slot::Deleter. A shared_ptr points with Slot::Control to a block that is like
// a unique_ptr and counts its owners in Slot::Length.

#include "analysis/host/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using api::Class;
using api::Model;

static bool isShared(QualType Type) {
  return api::classOf(Type) == Class::SharedPtr;
}

static QualType parameterType(const FunctionDecl *Function, unsigned Index) {
  return Function->getParamDecl(Index)->getType().getNonReferenceType();
}

/// Pops the address of a unique_ptr or a control block, and deletes its object.
void Interpreter::runDeleter(QualType Deleter, QualType Element, const Stmt *At,
                             Paths &All) {
  const llvm::SaveAndRestore Tidying(R.InDestructor, R.InDestructor + 1);
  const bool IsDefault = Deleter.isNull() || api::isDefaultPolicy(Deleter);
  Paths Owning, Others;
  for (Path &P : All) {
    const Value Owner = P.pop(), Place = T.member(Owner, Slot::Pointer);
    const Value Pointer = Mem.read(P, Place),
                Held = T.member(Owner, Slot::Deleter);
    const bool Owns = Pointer->object() && P.mayExist(Pointer->Root);
    if (Owns && !IsDefault)
      P.push(Deleter->isRecordType() ? Held : Mem.read(P, Held));
    Owns ? P.push(Pointer) : Mem.escape(P, Pointer);
    Mem.write(P, Place, T.integer(0));
    P.Overwrote = false;
    (Owns ? Owning : Others).push_back(std::move(P));
  }
  if (IsDefault) {
    const bool IsArray = Element->isArrayType();
    deleteObject(R.Unit.Context.getBaseElementType(Element), IsArray, At,
                 Owning);
  } else if (invokeObject(Deleter, {At, nullptr, 1}, Owning)) {
    for (Path &P : Owning)
      Cuda.Results.read(P, P.pop());
  } else {
    for (Path &P : Owning)
      Mem.escape(P, P.pop(2)[1]);
  }
  All = std::move(Others);
  append(All, Owning);
}

void Interpreter::releaseOwned(QualType Type, const Stmt *At, Paths &All) {
  if (!isShared(Type)) {
    runDeleter(api::typeArgument(Type, 1), api::typeArgument(Type, 0), At, All);
    return;
  }
  forEachGroup(
      All,
      [&](Path &P) -> Value {
        const Value Owner = P.pop();
        const Value Control = Mem.read(P, T.member(Owner, Slot::Control));
        const Value Count = T.member(Control, Slot::Length);
        const auto Owners = Mem.read(P, Count)->integer();
        const Resource *State = P.find(Control);
        const bool IsFollowed = Owners && SharedDeleters.contains(Control) &&
                                (!State || State->Owner == Ownership::Ours);
        if (!IsFollowed)
          Mem.surrenderMembers(P, Owner);
        else
          Mem.write(P, Count, T.integer(*Owners - 1));
        for (const Slot Part : {Slot::Pointer, Slot::Control})
          Mem.write(P, T.member(Owner, Part), T.integer(0));
        return IsFollowed && Owners == 1 ? Control : nullptr;
      },
      [&](Value Control, Paths &Last) {
        if (!Control)
          return;
        pushAll(Last, Control);
        const auto [Deleter, Element] = SharedDeleters.lookup(Control);
        runDeleter(Deleter, Element, At, Last);
      });
}

void Interpreter::share(Path &P, Value Owner, Value Control) {
  Mem.write(P, T.member(Owner, Slot::Control), Control);
  if (Control->object()) {
    const Value Count = T.member(Control, Slot::Length);
    Mem.write(P, Count, T.add(Mem.read(P, Count), T.integer(1)));
  }
}

/// Pops an owner, a pointer and perhaps a deleter, and leaves the owner.
void Interpreter::adopt(const Call &Made, QualType Type, Paths &All) {
  const QualType Deleter =
      Made.Count == 2 ? parameterType(Made.Callee, 1) : QualType();
  const Value Control = isShared(Type) && Made.Count > 0 &&
                                !parameterType(Made.Callee, 0)->isNullPtrType()
                            ? R.create(Storage::Owned)
                            : nullptr;
  if (Control) {
    const QualType Element = api::typeArgument(Type, 0);
    SharedDeleters[Control] = {
        Deleter, Element->isArrayType()
                     ? Element
                     : parameterType(Made.Callee, 0)->getPointeeType()};
  }
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(P, Made);
    const Value Owner = P.Stack.back(), Keeper = Control ? Control : Owner;
    const Value Pointer = Given.empty() ? T.integer(0) : Given[0];
    Mem.write(P, T.member(Owner, Slot::Pointer), Pointer, Made.Node);
    if (Control) {
      Mem.write(P, T.member(Control, Slot::Pointer), Pointer);
      Mem.write(P, T.member(Control, Slot::Length), T.integer(0));
    }
    if (isShared(Type))
      share(P, Owner, Control ? Control : T.integer(0));
    if (Given.size() < 2)
      continue;
    const Value Held = T.member(Keeper, Slot::Deleter);
    Deleter->isRecordType() ? Mem.copy(P, Held, Given[1])
                            : Mem.write(P, Held, Given[1]);
  }
}

/// Pops an owner and another of the same class, and leaves the first.
void Interpreter::transferOwner(const Call &Made, QualType Type, Paths &All) {
  const bool Moves =
      Made.Callee->getParamDecl(0)->getType()->isRValueReferenceType();
  for (Path &P : All) {
    const Value From = P.pop(), To = P.Stack.back();
    Mem.copy(P, To, From, Made.Node);
    if (!Moves)
      share(P, To, Mem.read(P, T.member(From, Slot::Control)));
    else
      for (const Slot Part : {Slot::Pointer, Slot::Control})
        if (Part == Slot::Pointer || isShared(Type))
          Mem.write(P, T.member(From, Part), T.integer(0));
  }
}

namespace {
enum class Source : uint8_t { Unknown, Pointer, Owner };
} // namespace

static Source sourceOf(const FunctionDecl *Callee, unsigned Count,
                       QualType Type) {
  const QualType Deleter = api::typeArgument(Type, 1);
  if (Count > 2 || (!Deleter.isNull() && Deleter->isReferenceType()))
    return Source::Unknown;
  if (Count == 0 || parameterType(Callee, 0)->isPointerType() ||
      parameterType(Callee, 0)->isNullPtrType())
    return Source::Pointer;
  return Count == 1 &&
                 api::classOf(parameterType(Callee, 0)) == api::classOf(Type)
             ? Source::Owner
             : Source::Unknown;
}

bool Interpreter::constructOwner(const Call &Made, QualType Type, Paths &All) {
  const Source From = sourceOf(Made.Callee, Made.Count, Type);
  if (From == Source::Pointer) {
    for (Path &P : All)
      Mem.resetObject(P, *(P.Stack.end() - Made.Count - 1), R.unknown());
    adopt(Made, Type, All);
  } else if (From == Source::Owner) {
    transferOwner(Made, Type, All);
  }
  return From != Source::Unknown;
}

bool Interpreter::invokeOwner(const Call &Made, QualType Type, Model Does,
                              Paths &All) {
  if (Does == Model::Reset || Does == Model::Assign) {
    if (sourceOf(Made.Callee, Made.Count, Type) == Source::Unknown)
      return false;
    for (Path &P : All)
      P.push(*(P.Stack.end() - Made.Count - 1));
    releaseOwned(Type, Made.Node, All);
    if (sourceOf(Made.Callee, Made.Count, Type) == Source::Pointer)
      adopt(Made, Type, All);
    else
      transferOwner(Made, Type, All);
    return true;
  }
  if (!llvm::is_contained(
          {Model::Get, Model::Element, Model::IsSet, Model::Release}, Does))
    return false;
  const Value Each = T.integer(
      R.sizeOf(R.Unit.Context.getBaseElementType(api::typeArgument(Type, 0))));
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(P, Made);
    const Value Place = T.member(P.pop(), Slot::Pointer);
    const Value Pointer = Mem.read(P, Place);
    P.push(Does == Model::IsSet ? T.truthOf(Pointer)
           : Given.empty() ? Pointer
                           : T.offset(Pointer, T.multiply(Given[0], Each)));
    if (Does == Model::Release)
      Mem.write(P, Place, T.integer(0));
  }
  return true;
}

/// The constructor that \p Count arguments reach, if only one can and it takes
/// none by a reference that would need a conversion.
static const CXXConstructorDecl *constructorOf(const CXXRecordDecl *Class,
                                               const FunctionDecl *Maker) {
  SmallVector<const CXXConstructorDecl *, 2> Fitting;
  for (const CXXConstructorDecl *Each : Class->ctors())
    if (!Each->isCopyOrMoveConstructor() &&
        Each->getMinRequiredArguments() <= Maker->getNumParams() &&
        Each->getNumParams() >= Maker->getNumParams())
      Fitting.push_back(Each);
  if (Fitting.size() != 1 ||
      Fitting[0]->getNumParams() != Maker->getNumParams())
    return nullptr;
  for (unsigned I = 0; I < Maker->getNumParams(); ++I)
    if (!Fitting[0]->getParamDecl(I)->getType()->isScalarType() ||
        !parameterType(Maker, I)->isScalarType())
      return nullptr;
  return Fitting[0];
}

bool Interpreter::makeOwner(const Call &Made, Paths &All) {
  const QualType Type = Made.Callee->getReturnType();
  const QualType Element = api::typeArgument(Type, 0);
  if (!Made.Result || Element.isNull())
    return false;
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  const CXXConstructorDecl *Constructor =
      Class && Class->hasDefinition() ? constructorOf(Class, Made.Callee)
                                      : nullptr;
  const bool IsArray = Element->isArrayType();
  if (IsArray ? Made.Count != 1 || Element.isDestructedType()
              : !R.Unit.Code.definitionOf(Constructor))
    return false;
  const Value Built =
      Cuda.Lives.create(IsArray ? api::Family::NewArray : api::Family::New,
                        "memory", R.here(Made.Node), nullptr);
  const Value Control = isShared(Type) ? R.create(Storage::Owned) : nullptr;
  SharedDeleters[Control] = {QualType(), Element};
  Built->object()->Sized = Object::Sizing::WithSizeof;
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(P, Made);
    Mem.resetObject(P, Made.Result, R.unknown());
    Resource &State =
        Cuda.Lives.hold(P, Built, T.member(Made.Result, Slot::Pointer));
    if (IsArray)
      State.Bytes = T.multiply(
          Given[0],
          T.integer(R.sizeOf(R.Unit.Context.getBaseElementType(Element))));
    if (Control) {
      Mem.write(P, T.member(Control, Slot::Pointer), Built);
      Mem.write(P, T.member(Control, Slot::Length), T.integer(0));
      share(P, Made.Result, Control);
    }
    P.push(Built);
    if (!IsArray)
      llvm::append_range(P.Stack, Given);
  }
  if (!IsArray)
    buildOnHeap(Built, All, [&] {
      invoke({Made.Node, Constructor, Made.Count, true}, All);
    });
  for (Path &P : All) {
    if (Class && Class->isPolymorphic())
      Mem.write(P, T.member(Built, Slot::DynamicType), T.function(Constructor));
    P.Stack.back() = Made.Result;
  }
  return true;
}

} // namespace cudatidy::host
