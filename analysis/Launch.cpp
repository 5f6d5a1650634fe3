#include "analysis/Launch.h"
#include <set>

namespace cudatidy {

using Key = std::vector<int64_t>;

static void addToKey(Key &Result, const MaybeNumber &Number) {
  Result.push_back(Number ? 1 + Number->IsTrial : 0);
  Result.push_back(Number ? Number->Value : 0);
}

static void addToKey(Key &Result, const LaunchValue &Given) {
  addToKey(Result, Given.Integer);
  addToKey(Result, Given.Offset);
  Result.push_back(Given.Buffer.value_or(-1));
  Result.push_back(Given.BlockAxis.value_or(-1));
  Result.push_back(static_cast<int64_t>(Given.Members.size()));
  for (const auto &[Field, Member] : Given.Members) {
    Result.push_back(Field->Offset);
    addToKey(Result, Member);
  }
}

/// All that the device engine can tell two launches of one kernel apart by.
static Key keyOf(const Launch &Each) {
  Key Result;
  for (const MaybeNumber &Axis :
       llvm::concat<const MaybeNumber>(Each.Grid, Each.Block))
    addToKey(Result, Axis);
  addToKey(Result, Each.SharedBytes);
  for (const LaunchValue &Argument : Each.Arguments)
    addToKey(Result, Argument);
  for (const LaunchBuffer &Buffer : Each.Buffers) {
    addToKey(Result, Buffer.Bytes);
    Result.push_back(Buffer.IsUninitialized ? Buffer.FilledBytes : -1);
    Result.push_back(Buffer.ReadBack != nullptr);
  }
  return Result;
}

void removeRepeats(std::vector<Launch> &All) {
  std::set<std::pair<const ir::Function *, Key>> Seen;
  llvm::erase_if(All, [&](const Launch &Each) {
    return !Seen.emplace(Each.Kernel, keyOf(Each)).second;
  });
}

static void print(const MaybeNumber &Number, raw_ostream &Out) {
  if (Number)
    Out << Number->Value << (Number->IsTrial ? " (trial)" : "");
  else
    Out << "?";
}

static void print(const LaunchValue &Given, raw_ostream &Out) {
  if (!Given.Members.empty()) {
    Out << "{";
    llvm::interleaveComma(Given.Members, Out, [&](const auto &Member) {
      Out << Member.first->Name << " = ";
      print(Member.second, Out);
    });
    Out << "}";
  } else if (Given.Buffer) {
    Out << "buffer " << *Given.Buffer << " + ";
    print(Given.Offset, Out);
  } else {
    print(Given.Integer, Out);
  }
}

void print(const Launch &Printed, raw_ostream &Out) {
  for (const auto *Shape : {&Printed.Grid, &Printed.Block}) {
    Out << (Shape == &Printed.Grid ? "  grid " : "\n  block ");
    llvm::interleave(
        *Shape, Out, [&](const MaybeNumber &Axis) { print(Axis, Out); }, " x ");
  }
  Out << "\n  shared bytes ";
  print(Printed.SharedBytes, Out);
  for (auto [Parameter, Given] :
       llvm::zip(Printed.Kernel->Parameters, Printed.Arguments)) {
    Out << "\n  " << Parameter->Name << " = ";
    print(Given, Out);
  }
  for (const auto [Index, Buffer] : llvm::enumerate(Printed.Buffers)) {
    Out << "\n  buffer " << Index << " has ";
    print(Buffer.Bytes, Out);
    Out << " bytes";
    if (Buffer.IsUninitialized)
      Out << ", unwritten from byte " << Buffer.FilledBytes;
  }
  for (const auto &[Name, Number] : Printed.Trials)
    Out << "\n  trying " << Name << " = " << Number;
  Out << "\n";
}

} // namespace cudatidy
