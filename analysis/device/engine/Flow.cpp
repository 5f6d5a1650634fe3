// Reads, writes and merges local objects, which are copied only on a write.

#include "analysis/device/engine/Flow.h"

namespace cudatidy::device {

const LocalObject::Cell *LocalObject::firstReaching(int64_t Offset) const {
  return llvm::partition_point(
      Cells, [=](const Cell &C) { return C.Offset + C.Size <= Offset; });
}

std::optional<Value> LocalObject::find(int64_t Offset, int64_t Size) const {
  llvm::SmallVector<Value, 2> Parts;
  for (const Cell *C = firstReaching(Offset);
       C != Cells.end() && C->Offset < Offset + Size; ++C) {
    if (C->Offset == Offset && C->Size == Size)
      return C->Held;
    Parts.push_back(C->Held);
  }
  if (Parts.empty() && (!Rest || Rest->constant() == 0))
    return Rest;
  if (Parts.empty())
    Parts.push_back(*Rest);
  // Known bits that are taken apart or put together are not followed.
  if (llvm::all_of(Parts, std::mem_fn(&Value::isKnown)))
    return Value::vague();
  return opaque(mix(Offset, Size), Parts);
}

Value LocalObject::read(int64_t Offset, int64_t Size) const {
  std::optional<Value> Found = find(Offset, Size);
  return Found ? std::move(*Found) : Value::vague();
}

void LocalObject::write(int64_t Offset, int64_t Size, Value Held) {
  CUDA_TIDY_ASSERT(Size > 0);
  Cell *First = Cells.begin() + (firstReaching(Offset) - Cells.begin());
  if (First != Cells.end() && First->Offset == Offset && First->Size == Size) {
    First->Held = std::move(Held);
    return;
  }
  const int64_t End = Offset + Size;
  Cell *Last = std::find_if(First, Cells.end(),
                            [=](const Cell &C) { return C.Offset >= End; });
  llvm::SmallVector<Cell, 3> Fresh;
  if (First != Last && First->Offset < Offset)
    Fresh.push_back({First->Offset, Offset - First->Offset, Value::vague()});
  Fresh.push_back({Offset, Size, std::move(Held)});
  if (First != Last && Last[-1].Offset + Last[-1].Size > End)
    Fresh.push_back(
        {End, Last[-1].Offset + Last[-1].Size - End, Value::vague()});
  Cells.insert(Cells.erase(First, Last), Fresh.begin(), Fresh.end());
}

void LocalObject::fill(Value Whole) {
  Cells.clear();
  Rest = std::move(Whole);
}

// What only one side initialized is read only by that side's threads.
unsigned LocalObject::merge(Logic &Facts, const Condition &Choice,
                            const LocalObject &Other) {
  const LocalObject Mine = *this;
  unsigned Chosen = 0;
  auto Choose = [&](const Value &Theirs, const Value &Own) {
    Chosen += !(Theirs == Own);
    return choose(Facts, Choice, Theirs, Own);
  };
  for (Cell &C : Cells)
    if (const std::optional<Value> Theirs = Other.find(C.Offset, C.Size))
      C.Held = Choose(*Theirs, C.Held);
  for (const Cell &C : Other.Cells) {
    const Cell *Match = Mine.firstReaching(C.Offset);
    if (Match != Mine.Cells.end() && Match->Offset == C.Offset &&
        Match->Size == C.Size)
      continue;
    const std::optional<Value> Own = Mine.find(C.Offset, C.Size);
    write(C.Offset, C.Size, Own ? Choose(C.Held, *Own) : C.Held);
  }
  if (Other.Rest)
    Rest = Rest ? Choose(*Other.Rest, *Rest) : *Other.Rest;
  return Chosen;
}

const LocalObject &Flow::object(RegionId Local) const {
  static const LocalObject Untouched;
  const unsigned Index = ~Local;
  return Index < Objects.size() && Objects[Index] ? *Objects[Index] : Untouched;
}

LocalObject &Flow::change(RegionId Local) {
  CUDA_TIDY_ASSERT(Local < 0);
  const unsigned Index = ~Local;
  if (Index >= Objects.size())
    Objects.resize(Index + 1);
  if (Objects[Index].useCount() != 1)
    Objects[Index] = llvm::makeIntrusiveRefCnt<LocalObject>(object(Local));
  return *Objects[Index];
}

void Flow::keep(unsigned Count) {
  if (Count < Objects.size())
    Objects.truncate(Count);
}

unsigned Flow::join(Logic &Facts, Flow Other) {
  if (!Other.isAlive())
    return 0;
  if (!isAlive()) {
    *this = std::move(Other);
    return 0;
  }
  Running = Facts.either(Running, Other.Running);
  return merge(Facts, Other, [&] {
    return Condition{zipWith(
        [&](Guard Theirs, Guard All) { return Facts.simplify(Theirs, All); },
        Other.Running, Running)};
  });
}

unsigned Flow::merge(Logic &Facts, const Flow &Other,
                     llvm::function_ref<Condition()> Choice) {
  Objects.resize(std::max(Objects.size(), Other.Objects.size()));
  std::optional<Condition> Chosen;
  unsigned Values = 0;
  for (const auto &[Index, Theirs] : llvm::enumerate(Other.Objects)) {
    if (!Objects[Index])
      Objects[Index] = Theirs;
    if (!Theirs || Objects[Index] == Theirs)
      continue;
    if (!Chosen)
      Chosen = Choice();
    Values += change(~RegionId(Index)).merge(Facts, *Chosen, *Theirs);
  }
  return Values;
}

} // namespace cudatidy::device
