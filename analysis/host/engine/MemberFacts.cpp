#include "analysis/host/engine/MemberFacts.h"
#include "analysis/host/engine/Functions.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::host {

using Role = ir::Function::Role;

MemberFacts::MemberFacts(Session &Main) : Main(Main), Aside(Main, Unreported) {
  addMemberObserver(Aside.Events, Observed);
}

static const ir::Entity *holderNamedBy(const Node *Address) {
  if (Address && Address->Is == Op::Member)
    return Address->field();
  return Address && Address->Is == Op::Variable &&
                 Address->variable()->Lives == ir::Storage::Global
             ? Address->variable()
             : nullptr;
}

const MemberFacts::Mentions &
MemberFacts::mentionsIn(const ir::Function &Function) {
  const auto [Entry, IsNew] = Mentioned.try_emplace(&Function);
  Mentions &Found = Entry->second;
  if (!IsNew || !Function.RunsOnHost || !Function.body())
    return Found;
  ir::walk(Function.body()->Code, [&](const Node &Each) {
    for (const Node *Operand : Each.Operands)
      if (const ir::Entity *Holder = holderNamedBy(Operand)) {
        if (Found.Named.insert(Holder).second && Operand->variable())
          Found.Globals.push_back(Operand->variable());
        if (Each.Is != Op::Load)
          Found.Written.insert(Holder);
      }
    return true;
  });
  return Found;
}

MemberFacts::Users MemberFacts::usersHere(const ir::Entity &Holder,
                                          bool OnlyWriters) {
  Users Found{{}, true};
  for (const ir::Definition &Each : Main.Code.Functions) {
    const Mentions &In = mentionsIn(*Each.Defined);
    if (OnlyWriters ? In.Written.contains(&Holder) : In.Named.contains(&Holder))
      Found.Functions.push_back(Each.Defined);
  }
  return Found;
}

MemberFacts::Users MemberFacts::usersElsewhere(const ir::Entity &Holder,
                                               bool OnlyWriters) {
  const auto *Member = dyn_cast<ir::Field>(&Holder);
  Users Found{{}, true};
  if (Main.Code.Others &&
      (Member ? !Member->IsPrivate || Member->Parent->layout().HasFriends
              : cast<ir::Variable>(Holder).IsExternallyVisible))
    Found = Main.Code.Others->usersOf(Holder, OnlyWriters);
  if (Member)
    for (const ir::Function *Method : Member->Parent->methods()) {
      if (Method->IsConst && OnlyWriters)
        continue;
      const ir::Body *Code = Method->body();
      if (!Code)
        Found.AreAll &= !Method->IsDefinedElsewhere || Method->IsConst;
      else if ((Code->IsLinked || Method->IsTemplate) &&
               !llvm::is_contained(Found.Functions, Method))
        Found.Functions.push_back(Method);
    }
  llvm::erase_if(Found.Functions, [&](const ir::Function *Each) {
    const Mentions &In = mentionsIn(*Each);
    return OnlyWriters ? !In.Written.contains(&Holder)
                       : !In.Named.contains(&Holder);
  });
  return Found;
}

std::optional<HolderEffect> MemberFacts::effectOf(const ir::Function &Function,
                                                  const ir::Entity &Holder) {
  const auto [Entry, IsNew] = Effects.try_emplace(&Function);
  if (IsNew && Function.body() && Function.body()->IsWhole) {
    const llvm::TimeTraceScope Timed("MemberEffects", Function.Name);
    Unreported.begin(Function, Coverage::Side::Host);
    const ir::Definition Alone{&Function};
    if (Run R(Aside, Alone); runEntry(R))
      Entry->second = std::move(Observed);
  }
  return Entry->second ? std::optional(Entry->second->lookup(&Holder))
                       : std::nullopt;
}

const Site *MemberFacts::adopt(const Site *At) {
  At = At->seenFrom(0);
  return Main.siteOf(At->Node, At->Function, nullptr);
}

bool MemberFacts::keepsSize(const ir::Field &Member, const MemberSize &Bytes) {
  return llvm::all_of(Bytes.Members, [&](const ir::Field *Count) {
    auto Keep = [&](const Users &Writers) {
      return Writers.AreAll &&
             llvm::all_of(Writers.Functions, [&](const ir::Function *Each) {
               const auto Effect = effectOf(*Each, Member);
               return Effect && !Effect->ChangedWithout.contains(Count);
             });
    };
    return Keep(usersHere(*Count, true)) && Keep(usersElsewhere(*Count, true));
  });
}

std::optional<Supply> MemberFacts::infer(const ir::Entity &Holder) {
  std::optional<Supply> Found;
  auto Agree = [&](const Users &Writers) {
    return Writers.AreAll &&
           llvm::all_of(Writers.Functions, [&](const ir::Function *Each) {
             const auto Effect = effectOf(*Each, Holder);
             if (!Effect || Effect->IsBroken || !Effect->Given)
               return Effect && !Effect->IsBroken;
             if (!Found)
               Found = Effect->Given;
             return Found->join(*Effect->Given);
           });
  };
  // The writers of this unit go first, as they cost no parse.
  if (!Agree(usersHere(Holder, true)) || !Agree(usersElsewhere(Holder, true)) ||
      !Found)
    return std::nullopt;
  // Any function may register ordinary host memory with the device.
  if (models::isPageable(Found->Described.Family) && Main.Traits.pinsMemory())
    return std::nullopt;
  if (const auto *Member = dyn_cast<ir::Field>(&Holder);
      Member && Found->Bytes && !keepsSize(*Member, *Found->Bytes))
    Found->Bytes.reset();
  Found->Described.Made = adopt(Found->Described.Made);
  return Found;
}

const Supply *MemberFacts::supplyOf(const ir::Entity &Holder) {
  const auto [Entry, IsNew] = Supplies.try_emplace(&Holder);
  if (IsNew)
    Entry->second = infer(Holder);
  return Entry->second ? &*Entry->second : nullptr;
}

std::optional<Supply> MemberFacts::overwrittenBy(const ir::Function &Method,
                                                 const ir::Field &Member) {
  if (Method.Assigns != ir::Function::Assignment::Replaces ||
      !Member.Of->isPointer() || !mustKeep({&Method}, Member))
    return std::nullopt;
  for (const ir::Function *Each : Member.Parent->methods())
    if (mentionsIn(*Each).Written.contains(&Member))
      if (const auto Effect = effectOf(*Each, Member);
          Effect && Effect->Given) {
        Supply Some{Effect->Given->Described};
        Some.Described.Made = adopt(Some.Described.Made);
        return Some;
      }
  return std::nullopt;
}

// A helper that only the class's own methods call is judged as a part of them:
//
//   void resize(size_t n) { release(); acquire(n); }
//   ~Scratch() {}
bool MemberFacts::isReleasedOnlyToRefill(const ir::Field &Member) {
  const ir::Layout &Class = Member.Parent->layout();
  const ArrayRef<const ir::Function *> Methods = Member.Parent->methods();
  if (!Member.IsPrivate || Class.HasFriends || !Class.Destructor ||
      !Class.Destructor->IsUserProvided)
    return false;
  auto IsHelper = [&](const ir::Function *Method) {
    auto Calls = [&](const ir::Function *Caller) {
      return Caller->body() && llvm::is_contained(Caller->body()->Uses, Method);
    };
    return !Method->IsVirtual && llvm::any_of(Methods, Calls) &&
           llvm::all_of(Main.Code.Functions,
                        [&](const ir::Definition &Each) {
                          return Each.Defined->Class == Method->Class ||
                                 !Calls(Each.Defined);
                        }) &&
           !(Main.Code.Others && Main.Code.Others->isNamedElsewhere(*Method));
  };
  return llvm::all_of(Methods, [&](const ir::Function *Each) {
    if (!Each->IsUserProvided || Each->IsPure || IsHelper(Each) ||
        (Each->IsConst && !mentionsIn(*Each).Named.contains(&Member)))
      return true;
    const auto Effect = effectOf(*Each, Member);
    return Effect && !Effect->Escapes && !Effect->IsLeftReleased &&
           !(Each == Class.Destructor && Effect->Released);
  });
}

bool MemberFacts::touchesResource(const ir::Function &Method) {
  return Method.Does == Role::Method &&
         llvm::any_of(
             Method.Class->layout().Fields, [&](const ir::Field *Each) {
               if (overwrittenBy(Method, *Each))
                 return true;
               const Supply *Known =
                   Each->Of->isPointer() &&
                           !Each->Of->Element->layout().IsUserCode &&
                           mentionsIn(Method).Named.contains(Each)
                       ? supplyOf(*Each)
                       : nullptr;
               return Known && (models::isDeviceOnly(Known->Described.Family) ||
                                mentionsIn(Method).Written.contains(Each));
             });
}

// An assignment may be given any object. Another method may be meant for an
// empty one, unless the class has no such state:
//
//   Filter(int n) { cudaMalloc(&taps, n); }
//   void resize(int n) { cudaMalloc(&taps, n); }
//   ~Filter() { cudaFree(taps); }
bool MemberFacts::mustKeep(const ir::Definition &Method,
                           const ir::Field &Member) {
  const ir::Function &Entry = *Method.Defined;
  const ir::Function *Destructor = Member.Parent->layout().Destructor;
  if (Entry.Does != Role::Method || !Destructor ||
      !mentionsIn(Entry).Written.contains(&Member))
    return false;
  const auto Own = effectOf(Entry, Member);
  const auto AtEnd = effectOf(*Destructor, Member);
  if (!Own || Own->Released || Own->Escapes || !AtEnd || !AtEnd->Released)
    return false;
  if (Entry.Assigns == ir::Function::Assignment::Replaces)
    return true;
  bool IsConstructed = false;
  return Own->IsAlwaysFilled && !Method.IsUsed &&
         llvm::all_of(Member.Parent->methods(),
                      [&](const ir::Function *Each) {
                        if (Each == Destructor || Each->IsConst ||
                            Each->IsCopyConstructor || Each->IsMoveConstructor)
                          return true;
                        const auto Effect = effectOf(*Each, Member);
                        if (Each->Does != Role::Constructor)
                          return Effect ? !Effect->Released && !Effect->Escapes
                                        : !Each->IsUserProvided;
                        IsConstructed = true;
                        return Effect && Effect->IsAlwaysFilled;
                      }) &&
         IsConstructed;
}

bool MemberFacts::isSetOnlyAtBirth(const ir::Field &Member) {
  auto Construct = [](const Users &Writers) {
    return Writers.AreAll &&
           llvm::all_of(Writers.Functions, [](const ir::Function *Each) {
             return Each->Does == Role::Constructor;
           });
  };
  return Construct(usersHere(Member, true)) &&
         Construct(usersElsewhere(Member, true));
}

bool MemberFacts::mayLeaveThrough(const Users &Found,
                                  const ir::Entity &Holder) {
  return !Found.AreAll ||
         llvm::any_of(Found.Functions, [&](const ir::Function *Each) {
           const auto Effect = effectOf(*Each, Holder);
           return !Effect || Effect->Released || Effect->Escapes;
         });
}

bool MemberFacts::isGivenOut(const ir::Entity &Holder) {
  auto GivesAddress = [](const ir::Function *Each) {
    return Each->Of->Element &&
           Each->Assigns == ir::Function::Assignment::None &&
           !Each->Of->Element->layout().IsUserCode;
  };
  return llvm::any_of(usersHere(Holder, false).Functions, GivesAddress) ||
         llvm::any_of(usersElsewhere(Holder, false).Functions, GivesAddress);
}

const Site *MemberFacts::releaseElsewhere(const ir::Entity &Holder) {
  for (const ir::Function *Each : usersElsewhere(Holder, false).Functions)
    if (const auto Effect = effectOf(*Each, Holder); Effect && Effect->Released)
      return adopt(Effect->Released);
  return nullptr;
}

} // namespace cudatidy::host
