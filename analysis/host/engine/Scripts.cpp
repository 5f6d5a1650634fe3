#include "analysis/host/engine/Scripts.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Shapes.h"
#include "analysis/host/engine/StandardModels.h"
#include "analysis/host/engine/Tensors.h"

namespace cudatidy::host {
namespace {

using models::Formula;
using models::Primitive;

/// A number, or an object by its address.
struct Operand {
  Value Held;
  /// Null for a number, and for an object whose members have no names.
  const ir::Type *Class = nullptr;
  bool IsObject = false;
};

/// One call of a model.
class ScriptRun {
public:
  ScriptRun(Run &R, const Call &Made, const models::Function &Api)
      : R(R), T(R.T), Made(Made), Callee(*Made.Callee), Api(Api),
        At(R.here(Made.Node)) {}

  /// Pops the operands of the call, and pushes its result.
  void runOn(Path &On);

private:
  Operand evaluate(const Formula &E);
  Value valueOf(const Formula &E, size_t Index) {
    return evaluate(E.Operands[Index]).Held;
  }
  Value compute(const Formula &E);
  Value askTensor(const Formula &E);
  void act(const Formula &E);
  void assign(const Formula &Target, Operand Source);
  Operand argument(uint64_t Index);
  Operand placeOf(const Formula &Field, const Operand &Object);
  Value listOf(const Operand &Given);
  void runUnseen();
  Value giveResult();
  /// What \p E makes is the same on all paths, so that they can be joined.
  Value once(const Formula &E, llvm::function_ref<Value()> Make) {
    Value &Known = Shared[&E];
    return Known ? Known : Known = Make();
  }

  Run &R;
  Terms &T;
  const Call &Made;
  const ir::Function &Callee;
  const models::Function &Api;
  const Site *const At;
  llvm::SmallDenseMap<const Formula *, Value> Shared;
  /// Where a number goes that is returned by reference.
  Value Referent = nullptr;

  Path *P = nullptr;
  SmallVector<Value, 8> Arguments;
  Value This = nullptr;
  Operand Result{};
  bool IsDone = false;
};

} // namespace

Operand ScriptRun::argument(uint64_t Index) {
  if (Index >= Arguments.size() || Index >= Callee.Parameters.size())
    return {R.unknown()};
  const ir::Type &Of = parameterType(Callee, Index);
  return {Arguments[Index], &Of, Of.isAggregate()};
}

/// Gives null for a member that the class does not have.
Operand ScriptRun::placeOf(const Formula &Field, const Operand &Object) {
  if (Field.Field)
    return {T.member(Object.Held, slotOf(*Field.Field))};
  const ir::Field *Part =
      Object.Class ? ir::memberNamed(*Object.Class, Field.Name) : nullptr;
  if (!Part)
    return {};
  return {T.member(Object.Held, Part), Part->Of, Part->Of->isAggregate()};
}

Operand ScriptRun::evaluate(const Formula &E) {
  switch (E.Is) {
  case Primitive::Argument:
    return argument(E.Number);
  case Primitive::This:
    return {This ? This : R.unknown(), Callee.Class, true};
  case Primitive::Result:
    return Result;
  case Primitive::Thread:
    return {threadState(R), nullptr, true};
  case Primitive::Field: {
    // A number stands for an object that holds nothing else, so that one row
    // serves for a device and for its index.
    const Operand Object = evaluate(E.Operands[0]);
    if (!Object.IsObject)
      return Object;
    const Operand Place = placeOf(E, Object);
    return Place.IsObject
               ? Place
               : Operand{Place.Held ? R.Mem.read(*P, Place.Held) : R.unknown()};
  }
  default:
    return {compute(E)};
  }
}

Value ScriptRun::compute(const Formula &E) {
  switch (E.Is) {
  case Primitive::Number:
    return T.integer(E.Number);
  case Primitive::Element:
    return T.integer(Api.ElementBytes);
  case Primitive::Unknown:
    return once(E, [&] {
      const Value Any = T.symbol();
      Any->IsBlurred = true;
      return Any;
    });
  case Primitive::Add:
  case Primitive::Multiply:
  case Primitive::Equal:
  case Primitive::Less: {
    const Value A = valueOf(E, 0), B = valueOf(E, 1);
    return E.Is == Primitive::Add        ? T.add(A, B)
           : E.Is == Primitive::Multiply ? T.multiply(A, B)
           : E.Is == Primitive::Equal    ? T.equal(A, B)
                                         : T.less(A, B);
  }
  case Primitive::If: {
    const Value Condition = valueOf(E, 0);

    if (const std::optional<bool> Holds = P->Known.truth(Condition))
      return valueOf(E, *Holds ? 1 : 2);
    const Value IfTrue = valueOf(E, 1);
    return T.select(Condition, IfTrue, valueOf(E, 2));
  }
  case Primitive::Or: {
    const Value First = valueOf(E, 0);
    return First->integer() == models::Unset ? valueOf(E, 1) : First;
  }
  case Primitive::Allocate: {
    const Value Buffer = once(E, [&] { return createBuffer(R, At); });
    beginBuffer(R, *P, Buffer, valueOf(E, 0), This ? This : Made.Result);
    return Buffer;
  }
  default:
    if (E.Is >= Primitive::List)
      return askTensor(E);
    act(E);
    return R.unknown();
  }
}

/// The shape that one number, or a `std::initializer_list`, stands for.
Value ScriptRun::listOf(const Operand &Given) {
  if (!Given.IsObject)
    return Shapes(R, *P).listOf(Given.Held);
  const ir::Field *First = nullptr;
  std::optional<int64_t> Length;
  for (const ir::Field *Part :
       Given.Class ? Given.Class->layout().Fields : ArrayRef<ir::Field *>())
    if (Part->Of->isPointer())
      First = Part;
    else
      Length = R.Mem.read(*P, T.member(Given.Held, Part))->integer();
  if (!First || !Length || *Length > budget::ListElements)
    return R.unknown();
  const Value Start = R.Mem.read(*P, T.member(Given.Held, First));
  SmallVector<Value> Sizes;
  for (int64_t I = 0; I < *Length; ++I)
    Sizes.push_back(R.Mem.read(
        *P, T.offset(Start, T.integer(I * First->Of->Element->size()))));
  return Shapes(R, *P).listOf(Sizes);
}

Value ScriptRun::askTensor(const Formula &E) {
  const Operand Subject = evaluate(E.Operands[0]);
  const Value Object = Subject.Held;
  auto Read = [&](Ghost Field) { return readGhost(R, *P, Object, Field); };
  Shapes Sizes(R, *P);
  switch (E.Is) {
  case Primitive::List:
    return listOf(Subject);
  case Primitive::Reshape:
    return Sizes.reshape(Read(Ghost::Shape),
                         readGhost(R, *P, valueOf(E, 1), Ghost::Shape));
  case Primitive::Rank:
    return Sizes.rank(Read(Ghost::Shape));
  case Primitive::Size:
    return Sizes.size(Read(Ghost::Shape), valueOf(E, 1));
  case Primitive::Count:
    return Sizes.count(Read(Ghost::Shape));
  case Primitive::ItemSize:
    return Sizes.itemSize(Object);
  case Primitive::Stride:
    readLayout(R, *P, Object, true);
    return Sizes.stride(Read(Ghost::Shape), Read(Ghost::Strides),
                        P->Known.truth(Read(Ghost::Contiguous)) == true,
                        valueOf(E, 1));
  case Primitive::Layout:
    readLayout(R, *P, Object, false);
    return R.unknown();
  case Primitive::Axes:
    if (Result.Class)
      fillAccessor(R, *P, Result.Held, *Result.Class, Object);
    return R.unknown();
  case Primitive::Data:
    return dataOf(R, *P, Object, Api.ElementBytes, At);
  default:
    break;
  }
  const Value Buffer = once(E, [&] { return createBuffer(R, At); });
  beginStorage(R, *P, Buffer, Object, This);
  return Buffer;
}

/// The call may queue work, wait and read the last error. It may write through
/// the pointers that it is given, and a method may keep the objects.
void ScriptRun::runUnseen() {
  for (const auto [Index, Given] : llvm::enumerate(Arguments))
    if (const ir::Type *Of = argument(Index).Class; Of && Of->isPointer())
      R.Mem.invalidate(*P, Given);
    else if (Of && Of->isAggregate() && Made.HasObject)
      R.Mem.escape(*P, Given);
  R.Events.onUnseenCode(*P, &Callee);
}

void ScriptRun::act(const Formula &E) {
  if (E.Is == Primitive::Assign)
    return assign(E.Operands[0], evaluate(E.Operands[1]));
  if (E.Is == Primitive::Unseen)
    return runUnseen();
  const Operand Subject = evaluate(E.Operands[0]);
  const Value V = Subject.Held;
  switch (E.Is) {
  case Primitive::Done:
    IsDone = P->Known.truth(V) == true;
    break;
  case Primitive::Fill:
    R.Events.onClobber(*P, V);
    R.Mem.overwrite(*P, V);
    break;
  case Primitive::Release:
    dropBuffer(R, *P, This, V, At);
    break;
  case Primitive::Escape:
    if (Subject.IsObject)
      readLayout(R, *P, V, false);
    R.Mem.escape(*P,
                 Subject.IsObject ? readGhost(R, *P, V, Ghost::Pointer) : V);
    break;
  case Primitive::Resident:
    noteOnDevice(R, V);
    break;
  case Primitive::Forget:
    R.Mem.invalidateMembers(*P, V);
    break;
  case Primitive::Wait:
    R.Events.onWait(*P, Wait{V, false, At});
    break;
  default:
    CUDA_TIDY_ASSERT(E.Is == Primitive::Check);
    if (P->Known.allows(T.negate(V)))
      P->Known.assume(V, false);
  }
}

void ScriptRun::assign(const Formula &Target, Operand Source) {
  if (Target.Is == Primitive::Result && !Made.Result) {
    Result = Source;
    return;
  }
  const Operand Place = Target.Is == Primitive::Field
                            ? placeOf(Target, evaluate(Target.Operands[0]))
                            : evaluate(Target);
  if (!Place.Held)
    return;
  if (!Place.IsObject)
    R.Mem.write(*P, Place.Held, R.bounded(*P, Source.Held), Made.Node);
  else if (Source.IsObject)
    R.Mem.copy(*P, Place.Held, Source.Held, Made.Node);
}

Value ScriptRun::giveResult() {
  if (Result.IsObject || !Callee.Of->isReference() ||
      !Callee.Of->Element->isScalar())
    return R.bounded(*P, Result.Held);
  if (!Referent)
    Referent = T.symbol(1);
  R.Mem.write(*P, Referent, Result.Held);
  return Referent;
}

void ScriptRun::runOn(Path &On) {
  P = &On;
  Arguments = popValues(R, On, Made);
  This = Made.HasObject ? On.pop() : nullptr;
  for (const Value Given : Arguments)
    R.inspect(On, Given);
  Result = Made.Result ? Operand{Made.Result, Callee.Of, true}
                       : Operand{R.unknown()};
  if (const Value New =
          Callee.Does == ir::Function::Role::Constructor ? This : Made.Result)
    R.Mem.resetObject(On, New, R.unknown());
  IsDone = false;
  for (const Formula &Statement : models::scriptOf(Api.Script))
    if (!IsDone)
      evaluate(Statement);
  On.push(giveResult());
}

void invokeScript(Run &R, const Call &Made, const models::Function &Api,
                  Paths &All) {
  ScriptRun Running(R, Made, Api);
  for (Path &P : All)
    Running.runOn(P);
}

} // namespace cudatidy::host
