#include "analysis/host/state/Path.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy::host {

static size_t positionOf(ArrayRef<Cell> Sorted, Value Place) {
  return llvm::partition_point(Sorted,
                               [&](const Cell &Each) {
                                 return Cells::precedes(Each.Place, Place);
                               }) -
         Sorted.begin();
}

Value Cells::find(Value Place) const {
  const size_t At = positionOf(Sorted, Place);
  return At < Sorted.size() && Sorted[At].Place == Place ? Sorted[At].Held
                                                         : nullptr;
}

void Cells::set(Value Place, Value Held) {
  const size_t At = positionOf(Sorted, Place);
  if (At < Sorted.size() && Sorted[At].Place == Place)
    Sorted[At].Held = Held;
  else
    Sorted.insert(Sorted.begin() + At, {Place, Held});
}

// A root is older than every place within it, so it would come first.
ArrayRef<Cell> Cells::under(Value Root) const {
  return all()
      .drop_front(positionOf(Sorted, Root))
      .take_while([&](const Cell &Each) { return Each.Place->Root == Root; });
}

SmallVector<Cell, 4> Cells::take(Value Root,
                                 llvm::function_ref<bool(const Cell &)> Goes) {
  const auto First = Sorted.begin() + positionOf(Sorted, Root);
  const auto Last = First + under(Root).size();
  SmallVector<Cell, 4> Taken;
  Sorted.erase(std::remove_if(First, Last,
                              [&](const Cell &Each) {
                                if (!Goes(Each))
                                  return false;
                                Taken.push_back(Each);
                                return true;
                              }),
               Last);
  return Taken;
}

Value Path::pop() {
  const Value Top = operand(0);
  Stack.pop_back();
  return Known.resolve(Top);
}

SmallVector<Value, 8> Path::pop(size_t Count) {
  SmallVector<Value, 8> Result(Count);
  for (Value &Each : llvm::reverse(Result))
    Each = pop();
  return Result;
}

template <typename List> static auto positionIn(List &Resources, Value Id) {
  return llvm::partition_point(
      Resources, [&](const Resource &Each) { return Each.Id->Id < Id->Id; });
}

const Resource *Path::find(Value Id) const {
  const auto At = positionIn(Resources, Id);
  return At != Resources.end() && At->Id == Id ? &*At : nullptr;
}

Resource &Path::record(Value Id) {
  const auto At = positionIn(Resources, Id);
  return At != Resources.end() && At->Id == Id ? *At
                                               : *Resources.insert(At, {Id});
}

void pushAll(Paths &All, Value V) {
  for (Path &P : All)
    P.push(V);
}

void popAll(Paths &All) {
  for (Path &P : All)
    P.pop();
}

void forEachGroup(Paths &All, llvm::function_ref<Value(Path &)> KeyOf,
                  llvm::function_ref<void(Value, Paths &)> Body) {
  llvm::SmallMapVector<Value, Paths, 2> Groups;
  for (Path &P : All) {
    const Value Key = KeyOf(P);
    Groups[Key].push_back(std::move(P));
  }
  All.clear();
  for (auto &[Key, Group] : Groups) {
    Body(Key, Group);
    append(All, Group);
  }
}

void append(Paths &To, Paths &From) {
  std::move(From.begin(), From.end(), std::back_inserter(To));
  From.clear();
}

} // namespace cudatidy::host
