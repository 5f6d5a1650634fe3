#include "analysis/host/engine/Scopes.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Resources.h"

namespace cudatidy::host {

void ScopeStack::markAlive(Value Address, Paths &All) {
  if (Local{Address, Address->object()->Type}.needsDestruction())
    for (Path &P : All)
      P.Alive.push_back(Address);
}

void ScopeStack::addPart(Value Address, const ir::Type *Of, Paths &All) {
  Locals.push_back({Address, Of, true});
  for (Path &P : All)
    P.Alive.push_back(Address);
}

/// With no \p At, the object lives on as a part of another.
void ScopeStack::runDestructor(const Local &Ending, const Node *At,
                               Paths &All) {
  Paths Due, Others;
  for (Path &P : All) {
    const auto Last = llvm::find(llvm::reverse(P.Alive), Ending.Address);
    const bool IsDue = Last != P.Alive.rend();
    if (IsDue)
      P.Alive.erase(std::next(Last).base());
    (IsDue && At ? Due : Others).push_back(std::move(P));
  }
  for (Path &P : Due)
    sweep(R, P, At, Loss::Scope);
  pushAll(Due, Ending.Address);
  destroy(R, *Ending.Of, At, Due);
  for (Path &P : Due)
    if (!Ending.IsPart) {
      R.Mem.erase(P, Ending.Address);
      sweep(R, P, At, Loss::Destructor);
    }
  All = std::move(Others);
  append(All, Due);
}

void ScopeStack::leave(ArrayRef<Local> Ending, const Node *At, bool Unwinds,
                       Paths &All) {
  if (All.empty())
    return;
  const bool IsInMain = R.frame().Function->IsMain;
  for (Path &P : All)
    P.Doomed |= Unwinds && IsInMain;
  for (const Local &Each : llvm::reverse(Ending)) {
    if (Each.needsDestruction())
      runDestructor(Each, Unwinds || !Each.IsPart ? At : nullptr, All);
    if (Each.IsPart)
      continue;
    for (Path &P : All) {
      // What is still running when main ends is not missed.
      if (!IsInMain)
        R.Events.onStorageEnd(P, Each.Address, At);
      R.Mem.erase(P, Each.Address);
      if (const Resource *State = P.find(Each.Address))
        P.Resources.erase(P.Resources.begin() + (State - P.Resources.data()));
    }
  }
  const bool OnlyTemporaries = llvm::all_of(Ending, [](const Local &Each) {
    return Each.Address->object() &&
           Each.Address->object()->Lives == Storage::Temporary;
  });
  for (Path &P : All)
    sweep(R, P, At, OnlyTemporaries ? Loss::Dropped : Loss::Scope);
}

std::vector<Jump>::iterator ScopeStack::firstSince(unsigned Time) {
  return llvm::partition_point(
      Jumps, [&](const Jump &Each) { return Each.Time < Time; });
}

void ScopeStack::inScope(const Node *End, Paths &All,
                         llvm::function_ref<void()> Body) {
  const size_t FirstLocal = Locals.size();
  const unsigned Since = R.now();
  Body();
  if (Locals.size() == FirstLocal)
    return;
  const SmallVector<Local, 8> Ending(llvm::drop_begin(Locals, FirstLocal));
  Locals.resize(FirstLocal);

  // The destructors may make jumps of their own.
  const auto First = firstSince(Since);
  std::vector<Jump> Passing(std::make_move_iterator(First),
                            std::make_move_iterator(Jumps.end()));
  Jumps.erase(First, Jumps.end());
  const size_t Position = Jumps.size();
  leave(Ending, End, false, All);
  for (Jump &Each : Passing)
    leave(Ending, Each.From, Each.How == Jump::Throw, Each.Moved);
  Jumps.insert(Jumps.begin() + Position,
               std::make_move_iterator(Passing.begin()),
               std::make_move_iterator(Passing.end()));
}

void ScopeStack::aboveOperands(Paths &All, bool IsCall,
                               llvm::function_ref<void()> Body) {
  if (All.empty())
    return;
  const size_t Height = All.front().Stack.size();
  const size_t Outer = std::exchange(Base, Height);
  const unsigned Since = R.now();
  Body();
  Base = Outer;
  for (Jump &Each : llvm::make_range(firstSince(Since), Jumps.end()))
    if (!IsCall || Each.How == Jump::Throw)
      for (Path &P : Each.Moved)
        P.Stack.erase(P.Stack.begin() + Outer, P.Stack.begin() + Height);
}

void ScopeStack::jump(Jump::Way How, const Node *From, Paths &All,
                      int64_t Label) {
  if (!All.empty())
    Jumps.push_back({How, From, Label, std::exchange(All, {}), R.now()});
}

Paths ScopeStack::land(unsigned Since,
                       llvm::function_ref<bool(const Jump &)> Lands) {
  Paths Landed;
  Jumps.erase(std::remove_if(firstSince(Since), Jumps.end(),
                             [&](Jump &Each) {
                               if (!Lands(Each))
                                 return false;
                               append(Landed, Each.Moved);
                               return true;
                             }),
              Jumps.end());
  return Landed;
}

Paths ScopeStack::land(unsigned Since, Jump::Way How) {
  return land(Since, [&](const Jump &Each) { return Each.How == How; });
}

size_t ScopeStack::returnedSince(unsigned Since) {
  size_t Count = 0;
  for (const Jump &Each : llvm::make_range(firstSince(Since), Jumps.end()))
    if (Each.How == Jump::Return)
      Count +=
          llvm::count_if(Each.Moved, [](const Path &P) { return !P.Failing; });
  return Count;
}

bool ScopeStack::isAwaitedIn(const Node &Statement) {
  return Statement.has(ir::HoldsLabel) &&
         std::any_of(firstSince(R.frame().Entered), Jumps.end(),
                     [&](const Jump &Each) {
                       return Each.How == Jump::Goto &&
                              ir::findLabel(Statement, Each.Label);
                     });
}

} // namespace cudatidy::host
