#include "analysis/host/engine/MemberEffects.h"
#include "analysis/host/engine/Ghosts.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::host {

bool Supply::join(const Supply &Other) {
  if (Flags != Other.Flags)
    Flags = 0;
  if (!(Bytes == Other.Bytes))
    Bytes.reset();
  if (Device != Other.Device)
    Device.reset();
  if (Described.Sized != Other.Described.Sized)
    Described.Sized = Object::Sizing::Unknown;
  return Described.Family == Other.Described.Family &&
         Described.Noun == Other.Described.Noun;
}

const ir::Entity *holderAt(Value Place) {
  const Object *Whole = Place->object();
  if (Whole && Place == Place->Root && Whole->Lives == Storage::Global)
    return Whole->Variable;
  return Place->field();
}

const ir::Entity *formerHolderOf(Value V) {
  if (V->object())
    return V->object()->FoundIn;
  return V->Root->Is == Kind::Initial ? holderOf((*V->Root)[0]) : nullptr;
}

namespace {

class MemberObserver : public Checker {
public:
  explicit MemberObserver(HolderEffects &Out) : Out(Out) {}

  void beginEntry() override {
    Out.clear();
    Now = Entry();
  }
  void endEntry(bool) override;
  void afterCall(Path &P, const ApiCall &Call, Value &) override;
  void beforeUnseenCall(Path &P, const Call &Made,
                        ArrayRef<Value> Operands) override {
    for (const auto [Index, Each] : llvm::enumerate(Operands))
      if (Index >= Made.HasObject)
        breakAt(Each);
  }
  void onAcquire(Path &P, Value Id, Value Into) override {
    if (Into)
      onStore(P, Into, Id, nullptr);
  }
  void onStore(Path &P, Value Place, Value New, const Node *) override;
  void onEscape(Path &, Value Address) override {
    if (const ir::Entity *Holder = formerHolderOf(Address))
      Out[Holder].Escapes = true;
  }
  void onRelease(Path &, Value Id, const Site *At) override {
    if (const ir::Entity *Holder = formerHolderOf(Id); Holder && !Now.HasEnded)
      Out[Holder].Released = At->seenFrom(0);
  }
  void onExit(Path &P, const Exit &How) override;

private:
  void breakAt(Value Place) {
    if (const ir::Entity *Holder = holderAt(Place))
      Out[Holder].IsBroken = true;
  }
  std::optional<MemberSize> sizeAt(const Path &P, const Cell &Holding);
  void noteChangeOf(const Path &P, Value Place);

  HolderEffects &Out;
  struct Entry {
    /// The paths that have succeeded, and those that have filled each holder.
    unsigned Exits = 0;
    llvm::DenseMap<const ir::Entity *, unsigned> Filled;
    /// What runs now is the destructor of the entry's object.
    bool HasEnded = false;
    llvm::DenseMap<Value, int64_t> Flags;
    llvm::DenseMap<const ir::Entity *, std::optional<MemberSize>> Sizes;
    llvm::SetVector<std::pair<const ir::Entity *, Value>> Given;
  } Now;
};

} // namespace

void MemberObserver::afterCall(Path &P, const ApiCall &Call, Value &) {
  if (Call.Acquired)
    Now.Flags[Call.Acquired] =
        P.Known.number(Call[models::Role::Flags]).value_or(0);
  // A function may give an address that it has not allocated:
  //
  //   cudaGetSymbolAddress(&table, device_table);
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments))
    if (Call.uses(Index) &&
        !(Call.Acquired && Call.Api.argument(models::Role::New) == Index))
      breakAt(Argument);
}

void MemberObserver::onStore(Path &P, Value Place, Value New, const Node *) {
  const ir::Entity *Holder = holderAt(Place), *Former = formerHolderOf(New);
  if (Former && Former != Holder &&
      !(Place->object() && Place->object()->isInFrame() && !Holder))
    Out[Former].Escapes = true;
  if (!Holder || !Holder->Of->isPointer() || P.Known.number(New) == 0 ||
      (Former == Holder && New == New->Root))
    return;
  if (New->Is == Kind::Object && New->object()->Lives == Storage::Acquired)
    Now.Given.insert({Holder, New});
  else
    Out[Holder].IsBroken = true;
}

std::optional<MemberSize> MemberObserver::sizeAt(const Path &P,
                                                 const Cell &Holding) {
  const Resource *State = P.find(Holding.Held);
  const Value Bytes =
      State && State->Bytes ? P.Known.resolve(State->Bytes) : nullptr;
  if (Bytes && Bytes->integer())
    return MemberSize{Bytes->Number};
  if (!Bytes || !Holding.Place->field())
    return std::nullopt;
  const int64_t Factor = Bytes->Is == Kind::Affine ? Bytes->Upper : 1;
  SmallVector<std::pair<const ir::Field *, Value>> Numbers;
  for (const ir::Field *Each : Holding.Place->field()->Parent->layout().Fields)
    if (Each->Of->Is == ir::Type::Integer && !Each->Of->IsEnum)
      Numbers.emplace_back(
          Each, R->Mem.read(P, R->T.member((*Holding.Place)[0], Each)));
  auto Fits = [&](Value Count) {
    return R->T.multiply(Count, R->T.integer(Factor)) == Bytes;
  };
  for (const auto &[First, A] : Numbers)
    if (Fits(A))
      return MemberSize{Factor, {First}};
  for (const auto &[First, A] : Numbers)
    for (const auto &[Second, B] : Numbers)
      if (!A->integer() && !B->integer() && Fits(R->T.multiply(A, B)))
        return MemberSize{Factor, {First, Second}};
  return std::nullopt;
}

void MemberObserver::noteChangeOf(const Path &P, Value Place) {
  for (const ir::Field *Each : Place->field()->Parent->layout().Fields)
    if (Each->Of->isPointer() && !P.Memory.find(R->T.member((*Place)[0], Each)))
      Out[Each].ChangedWithout.insert(Place->field());
}

void MemberObserver::onExit(Path &P, const Exit &How) {
  Now.HasEnded |= How.IsUnwound;
  if (P.Failing || P.Doomed || !How.IsUnwound)
    return;
  ++Now.Exits;
  llvm::SmallPtrSet<const ir::Entity *, 8> Filled;
  for (const Cell &Each : P.Memory.all()) {
    const ir::Entity *Holder = holderAt(Each.Place);
    if (!Holder)
      continue;
    if (Each.Place->field() && Holder->Of->isInteger() &&
        R->Entry.Defined->Does != ir::Function::Role::Constructor)
      noteChangeOf(P, Each.Place);
    // The models of `swap` and the like write with no event.
    if (Each.Held->object())
      onStore(P, Each.Place, Each.Held, nullptr);
    if (!Now.Given.contains({Holder, Each.Held}))
      continue;
    Now.Filled[Holder] += Filled.insert(Holder).second;
    const std::optional<MemberSize> Bytes = sizeAt(P, Each);
    if (auto &Known = Now.Sizes.try_emplace(Holder, Bytes).first->second;
        !(Known == Bytes))
      Known.reset();
  }
  for (const Resource &State : P.Resources)
    if (const ir::Entity *Holder =
            State.ReleasedAt ? formerHolderOf(State.Id) : nullptr;
        Holder && !Filled.contains(Holder))
      Out[Holder].IsLeftReleased = true;
}

void MemberObserver::endEntry(bool) {
  for (const auto &[Holder, Id] : Now.Given) {
    Supply New{*Id->object(), Now.Flags.lookup(Id), Now.Sizes.lookup(Holder)};
    New.Described.Exists = New.Described.Holder = nullptr;
    if (const Value Device = deviceOf(*R, Id))
      New.Device = Device->integer();
    HolderEffect &Effect = Out[Holder];
    if (Effect.Given)
      Effect.IsBroken |= !Effect.Given->join(New);
    else
      Effect.Given = std::move(New);
    Effect.IsAlwaysFilled = Now.Exits && Now.Filled.lookup(Holder) == Now.Exits;
  }
}

void addMemberObserver(Dispatcher &Events, HolderEffects &Out) {
  Events.add<MemberObserver>(Out);
}

} // namespace cudatidy::host
