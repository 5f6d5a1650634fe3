// The part of the interpreter that ends scopes and carries jumps through them.

#include "analysis/host/Interpreter.h"
#include "analysis/host/Merge.h"

namespace cudatidy::host {

bool Interpreter::step(Paths &All) {
  // The native stack grows with the nesting of statements and expressions.
  constexpr unsigned MaxNesting = 600;
  R.Steps += All.size() + 1;
  Exhausted |= R.Steps > StepLimit || Nesting > MaxNesting;
  if (Exhausted)
    All.clear();
  return !Exhausted;
}

void Interpreter::settle(const Stmt *At, Paths &All) {
  for (Path &P : All)
    Cuda.Lives.sweep(P, At, Loss::Dropped);
  merge(All, R, Mem);
}

Value Interpreter::objectFor(const void *Key, Storage Lives, QualType Type) {
  Value &Address = R.frame().Objects[Key];
  if (!Address)
    Address = R.create(Lives, Type);
  return Address;
}

Value Interpreter::temporary(const Expr *E, QualType Type) {
  const Value Address = objectFor(E, Storage::Temporary, Type);
  Locals.push_back({Address, Type});
  return Address;
}

void Interpreter::markAlive(Value Address, QualType Type, Paths &All) {
  if (!Type.isNull() && Type.isDestructedType())
    for (Path &P : All)
      P.Alive.push_back(Address);
}

/// With no \p At, the object lives on as a part of another.
void Interpreter::runDestructor(const Local &Ending, const Stmt *At,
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
    Cuda.Lives.sweep(P, At, Loss::Scope);
  pushAll(Due, Ending.Address);
  destroy(Ending.Type, At, Due);
  for (Path &P : Due)
    if (!Ending.IsMember) {
      Mem.erase(P, Ending.Address);
      Cuda.Lives.sweep(P, At, Loss::Destructor);
    }
  All = std::move(Others);
  append(All, Due);
}

void Interpreter::leave(ArrayRef<Local> Ending, const Stmt *At, bool Unwinds,
                        Paths &All) {
  if (All.empty())
    return;
  for (Path &P : All)
    P.Doomed |= Unwinds && R.frame().Function->isMain();
  for (const Local &Each : llvm::reverse(Ending)) {
    if (!Each.Type.isNull() && Each.Type.isDestructedType())
      runDestructor(Each, Unwinds || !Each.IsMember ? At : nullptr, All);
    if (Each.IsMember)
      continue;
    for (Path &P : All) {
      // What is still running when main ends is not missed.
      if (!P.InFlight.empty() && !R.frame().Function->isMain())
        Cuda.Queues.hostRelease(P, Each.Address, At);
      Mem.erase(P, Each.Address);
      if (const Resource *State = P.find(Each.Address))
        P.Resources.erase(P.Resources.begin() + (State - P.Resources.data()));
    }
  }
  const bool OnlyTemporaries = llvm::all_of(Ending, [](const Local &Each) {
    return Each.Address->object() &&
           Each.Address->object()->Lives == Storage::Temporary;
  });
  for (Path &P : All)
    Cuda.Lives.sweep(P, At, OnlyTemporaries ? Loss::Dropped : Loss::Scope);
}

void Interpreter::inScope(const Stmt *End, Paths &All,
                          llvm::function_ref<void()> Body) {
  const size_t FirstLocal = Locals.size();
  const unsigned Since = R.now();
  Body();
  if (Locals.size() == FirstLocal)
    return;
  const std::vector<Local> Ending(Locals.begin() + FirstLocal, Locals.end());
  Locals.resize(FirstLocal);
  const auto First = llvm::partition_point(
      Jumps, [&](const Jump &Each) { return Each.Time < Since; });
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

void Interpreter::aboveOperands(Paths &All, bool IsCall,
                                llvm::function_ref<void()> Body) {
  if (All.empty())
    return;
  const size_t Height = All.front().Stack.size();
  const size_t Outer = std::exchange(R.Base, Height);
  const unsigned Since = R.now();
  Body();
  R.Base = Outer;
  for (Jump &Each : llvm::reverse(Jumps)) {
    if (Each.Time < Since)
      break;
    if (!IsCall || Each.How == Jump::Throw)
      for (Path &P : Each.Moved)
        P.Stack.erase(P.Stack.begin() + Outer, P.Stack.begin() + Height);
  }
}

void Interpreter::jump(Jump::Way How, const Stmt *From, Paths &All,
                       const Stmt *Target, QualType Thrown) {
  if (!All.empty())
    Jumps.push_back(
        {How, From, Target, Thrown, std::exchange(All, {}), R.now()});
}

Paths Interpreter::land(unsigned Since,
                        llvm::function_ref<bool(const Jump &)> Lands) {
  Paths Landed;
  const auto First = llvm::partition_point(
      Jumps, [&](const Jump &Each) { return Each.Time < Since; });
  Jumps.erase(std::remove_if(First, Jumps.end(),
                             [&](Jump &Each) {
                               if (!Lands(Each))
                                 return false;
                               append(Landed, Each.Moved);
                               return true;
                             }),
              Jumps.end());
  return Landed;
}

Paths Interpreter::land(unsigned Since, Jump::Way How) {
  return land(Since, [&](const Jump &Each) { return Each.How == How; });
}

} // namespace cudatidy::host
