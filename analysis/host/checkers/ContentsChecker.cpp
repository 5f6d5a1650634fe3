#include "analysis/host/checkers/ContentsChecker.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/host/state/Join.h"
#include "analysis/symbolic/Print.h"

namespace cudatidy::host {

static bool isOlder(const Contents &A, const Contents &B) {
  return A.Buffer->Id < B.Buffer->Id;
}

const Contents *ContentsChecker::find(const Path &P, Value Buffer) const {
  const std::vector<Contents> &All = stateOf(P);
  const auto At = llvm::lower_bound(All, Contents{Buffer}, isOlder);
  return At != All.end() && At->Buffer == Buffer ? &*At : nullptr;
}

std::optional<int64_t>
ContentsChecker::unwrittenFrom(const Path &P, Value Buffer,
                               const LaunchCall &Call) const {
  const Contents *Found = find(P, Buffer);
  if (!Found || (Found->OnlyWriter && Found->WrittenAt != Call.Time))
    return std::nullopt;
  return Found->FilledBytes;
}

void ContentsChecker::beginEntry() {
  Watched.clear();
  FilledAt = 0;
}

void ContentsChecker::onAcquire(Path &P, Value Id, Value) {
  if (models::isLinearDeviceMemory(Id->object()->Family))
    change(P).push_back({Id});
}

void ContentsChecker::markFilled(Path &P, Value Buffer) {
  if (find(P, Buffer))
    llvm::erase_if(change(P),
                   [&](const Contents &Each) { return Each.Buffer == Buffer; });
}

void ContentsChecker::onClobber(Path &P, Value V) {
  if (stateOf(P).empty())
    return;
  R->Mem.forEachReachable(P, V, [&](Value Address) {
    markFilled(P, Address->Root);
    // It may be any of the elements that its index allows.
    if (!Address->object())
      for (const Value Alias : R->Mem.aliasesOf(P, Address))
        markFilled(P, Alias->Root);
  });
}

void ContentsChecker::read(const Path &P, const ApiCall &Call, Value Address) {
  const Contents *Found = find(P, Address->Root);
  const bool IsUnfilled =
      Found && !Found->OnlyWriter && !Found->FilledBytes && !R->LacksCode;
  // If some path has filled it, the others may be ones that no run takes.
  if (!IsUnfilled) {
    FilledAt = Call.Time;
    llvm::erase_if(R->Facts.UnfilledReads, [&](const UnfilledRead &Each) {
      return Each.Read == Call.At;
    });
  }
  const Resource *State = P.find(Address->Root);
  if (!Found || !State || Call.Api.Does != models::Effect::Copy ||
      !isOnDevice(Address) || P.Failing || P.Capturing != Path::Capture::Off ||
      !P.mayExist(Address->Root))
    return;
  // Moving bytes between two buffers shows no interest in them.
  if (IsUnfilled && FilledAt != Call.Time && mayInvolveHost(P, Call))
    R->report(R->Facts.UnfilledReads, {R->subjectOf(Address), Call.At},
              Call.At);
  if (Address == Found->Buffer && State->Bytes &&
      State->Bytes == bytesOf(*R, Call))
    noteReadBack(*Found, Call.At->Node);
}

void ContentsChecker::noteReadBack(const Contents &Read, const Node *At) {
  for (const Watch &Each : Watched)
    if (Each.Buffer == Read.Buffer && Each.Writer == Read.OnlyWriter)
      R->Facts.Launches[Each.Launch].Buffers[Each.Index].ReadBack = At;
}

// Whoever gets a tensor back may read all of it.
void ContentsChecker::onExit(Path &P, const Exit &How) {
  if (Watched.empty() || How.EndsProgram || P.Failing || P.Stack.empty() ||
      !R->Entry.Defined->Of->isAggregate())
    return;
  R->Mem.forEachReachable(P, P.operand(0), [&](Value Address) {
    if (const Contents *Found = find(P, Address);
        Found && Address->object()->Elements)
      noteReadBack(*Found, Address->object()->Made->Node);
  });
}

void ContentsChecker::write(Path &P, const ApiCall &Call, Value Address) {
  const Contents *Found = find(P, Address);
  const Resource *State = P.find(Address);
  const std::optional<int64_t> Bytes = P.Known.number(bytesOf(*R, Call));
  if (!Found || Found->OnlyWriter || !State || !R->Loops.empty() || !Bytes ||
      Bytes >= P.Known.number(State->Bytes))
    return onClobber(P, Address);
  const size_t Index = Found - stateOf(P).data();
  int64_t &Filled = change(P)[Index].FilledBytes;
  Filled = std::max(Filled, *Bytes);
}

void ContentsChecker::beforeCall(Path &P, const ApiCall &Call) {
  for (const models::Access &Use : Call.Api.Accesses)
    if (const Value Address = Call.at(Use.Argument); Address && Use.Writes)
      write(P, Call, Address);
    else if (Address)
      read(P, Call, Address);
}

// Rounds of a loop that launch with other arguments may write the rest:
//   for (int at = 0; at < n; at += chunk) fill<<<8, 256>>>(out + at);
void ContentsChecker::stopWatching(const Contents &Written) {
  llvm::erase_if(Watched, [&](const Watch &Each) {
    if (Each.Buffer != Written.Buffer || Each.Writer != Written.OnlyWriter)
      return false;
    R->Facts.Launches[Each.Launch].Buffers[Each.Index].ReadBack = nullptr;
    return true;
  });
}

void ContentsChecker::onLaunch(Path &P, const LaunchCall &Call) {
  if (stateOf(P).empty())
    return;
  const size_t Operands = Call.hash();
  for (const Contents &Each : stateOf(P))
    if (Each.OnlyWriter == Call.At && Each.Operands != Operands)
      stopWatching(Each);
  // What the kernel is given directly, and that nothing has written yet.
  llvm::SmallMapVector<Value, Contents, 8> Fresh;
  for (const LaunchPart *Each : Call.Scalars)
    if (const Contents *Found = find(P, Each->Held->Root);
        Found && Each->isPointer() &&
        (!Found->OnlyWriter ||
         (Found->OnlyWriter == Call.At && Found->Operands == Operands &&
          !Each->Use.Reads))) {
      Contents &After = Fresh.insert({Found->Buffer, *Found}).first->second;
      if (Each->Use.mayWrite() && !After.OnlyWriter) {
        After.OnlyWriter = Call.At;
        After.WrittenAt = Call.Time;
        After.Operands = Operands;
      }
    }
  for (const Value Argument : Call.Arguments)
    onClobber(P, Argument);
  // A buffer that the kernel only reads stays as it is.
  for (const auto &[Buffer, After] : Fresh)
    if (!find(P, Buffer)) {
      std::vector<Contents> &All = change(P);
      All.insert(llvm::lower_bound(All, After, isOlder), After);
    }
}

void ContentsChecker::join(Path &A, const Path &B, Join &) {
  if (&stateOf(A) == &stateOf(B))
    return;
  std::vector<Contents> Joined;
  zipSorted<Contents>(
      stateOf(A), stateOf(B), isOlder,
      [&](const Contents *X, const Contents *Y) {
        // Where the allocation failed, nothing is to be said of
        // its contents.
        const Value Buffer = (X ? X : Y)->Buffer;
        if (A.mayExist(Buffer) != B.mayExist(Buffer))
          X = Y = A.mayExist(Buffer) ? X : Y;
        if (!X || !Y)
          return true;
        if (X->OnlyWriter == Y->OnlyWriter && X->Operands == Y->Operands)
          Joined.push_back(X->FilledBytes > Y->FilledBytes ? *X : *Y);
        // What a launch leaves out stays so if it is skipped.
        else if ((!X->OnlyWriter || !Y->OnlyWriter) &&
                 X->FilledBytes == Y->FilledBytes)
          Joined.push_back(X->OnlyWriter ? *X : *Y);
        return true;
      });
  change(A) = std::move(Joined);
}

void ContentsChecker::dump(const Path &P, raw_ostream &Out) {
  for (const Contents &Each : stateOf(P))
    if (!Each.OnlyWriter)
      Out << "    " << spellPlace(Each.Buffer) << " is unwritten from byte "
          << Each.FilledBytes << "\n";
}

} // namespace cudatidy::host
