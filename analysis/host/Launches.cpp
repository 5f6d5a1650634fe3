#include "analysis/host/HostFacts.h"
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
    Result.push_back(Field->getFieldIndex());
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

Launches Launches::compute(Analysis &Unit) {
  Launches Result;
  std::set<std::pair<const FunctionDecl *, Key>> Seen;
  for (const Launch &Each : Unit.get<host::HostFacts>().Launches)
    if (Seen.emplace(Each.Kernel, keyOf(Each)).second)
      Result.All.push_back(Each);
  return Result;
}

} // namespace cudatidy
