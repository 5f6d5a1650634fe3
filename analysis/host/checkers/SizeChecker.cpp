// Holds each size in bytes against the buffer that it is used with.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Runtime.h"

namespace cudatidy::host {
namespace {

using Fault = SizeError::Fault;
using Sizing = Object::Sizing;

/// Whether \p Excess is positive whenever the unknowns of \p Capacity are.
bool growsWith(Value Excess, Value Capacity) {
  const auto CoreOf = [](Value V) {
    return V->Is == Kind::Affine ? (*V)[0] : V;
  };
  return !Excess->integer() && CoreOf(Excess) == CoreOf(Capacity) &&
         (Excess->Is != Kind::Affine ||
          (Excess->Upper > 0 && Excess->Number >= 0)) &&
         (Capacity->Is != Kind::Affine || Capacity->Upper > 0);
}

int64_t sizeOrOne(const ir::Type *Of) {
  return Of ? Of->knownSize().value_or(1) : 1;
}

class SizeChecker : public Checker {
public:
  void beforeCall(Path &P, const ApiCall &Call) override {
    if (!Call.hasAllAccessed())
      return;
    // A pointer on the wrong side is most likely the wrong pointer.
    for (const models::Access &Use : Call.Api.Accesses)
      if (!wrongSide(*R, P, Call, Use))
        check(P, Call, Use);
  }

  // The kernel is told the same number as the allocator was:
  //
  //   cudaMalloc(&data, n);
  //   scale<<<blocks, 256>>>(data, n);
  void onLaunch(Path &P, const LaunchCall &Call) override {
    for (const LaunchPart *Each : Call.Scalars) {
      const Object *Pointee = Each->Held->object();
      if (Each->Use.Certain && Pointee && Pointee->Sized == Sizing::Count &&
          sizeOrOne(Pointee->Type) > 1 && P.mayExist(Each->Held->Root) &&
          llvm::is_contained(Call.numbers(), capacityOf(P, Each->Held->Root)))
        R->report(R->Facts.SizeErrors,
                  {R->subjectOf(Each->Held), Pointee->Made,
                   Fault::MissingSizeof, Pointee->Type},
                  Pointee->Made, Pointee->Made->Caller);
    }
  }

private:
  Value capacityOf(const Path &P, Value Root) {
    const Object &Whole = *Root->object();
    if (Whole.Variable) {
      const auto Bytes = Whole.Type && !Whole.Type->isReference()
                             ? Whole.Type->knownSize()
                             : std::nullopt;
      return Bytes ? R->T.integer(*Bytes) : nullptr;
    }
    const Resource *State = P.find(Root);
    return State && State->Bytes ? P.Known.resolve(State->Bytes) : nullptr;
  }

  void check(Path &P, const ApiCall &Call, const models::Access &Use) {
    Terms &T = R->T;
    const Value Address = Call.at(Use.Argument), Bytes = bytesOf(*R, Call);
    if (!Bytes || !Address->object() ||
        withoutOffset(Address) != Address->Root || !P.mayExist(Address->Root) ||
        P.Known.number(Bytes) == 0)
      return;
    const Value Capacity = capacityOf(P, Address->Root);
    // A length that a branch has shown to be 0 is one that nobody passes.
    if (!Capacity || (!Capacity->integer() &&
                      !P.Known.allows(T.less(T.integer(0), Capacity))))
      return;
    Value End = T.add(T.subtract(Address, Address->Root), Bytes);
    if (Use.In == models::Space::Symbol && Call[models::Role::Offset])
      End = T.add(End, Call[models::Role::Offset]);
    const Value Excess = T.subtract(End, Capacity);
    SizeError Found{
        R->subjectOf(Address), Call.At,
        Fault::TooLarge,       elementTypeOf(Call.written(Use.Argument)),
        P.Known.number(End),   P.Known.number(Capacity)};
    const Range Excesses = P.Known.rangeOf(Excess);
    if (Excesses.empty() ||
        (Excesses.low() <= 0 && !growsWith(Excess, Capacity))) {
      // It fits. But does it cover just one byte for each element?
      const Object &Whole = *Address->object();
      const int64_t Each = sizeOrOne(Found.Element);
      if (Each == 1 || Capacity != T.multiply(End, T.integer(Each)) ||
          (Whole.Lives == Storage::Acquired &&
           Whole.Sized != Sizing::WithSizeof) ||
          // A literal may mean bytes, unless it ends within a later element.
          (sizingOf(Call) != Sizing::Count &&
           (End->integer() < Each || End->Number % Each == 0)))
        return;
      Found.Is = Fault::MissingSizeof;
    }
    R->report(R->Facts.SizeErrors, Found, Call.At, Call.At->Caller);
  }
};

} // namespace

void addSizeChecker(Dispatcher &Events) { Events.add<SizeChecker>(); }

} // namespace cudatidy::host
