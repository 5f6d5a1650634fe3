// Finds work on the default stream where another stream is in use. It is a
// fault only if nothing waits for that work before the entry returns.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Operators.h"
#include "analysis/host/checkers/Pending.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/models/Constants.h"

namespace cudatidy::host {
namespace {

struct StrayWork : Pending {
  WrongStream Found;
};

class DefaultStreamChecker : public CheckerWith<std::vector<StrayWork>> {
public:
  void beginEntry() override { HasTensorFinding = false; }
  void beforeCall(Path &P, const ApiCall &Call) override {
    if (Call.Api.Does == models::Effect::RecordEvent &&
        streamOf(*R, P, Call)->integer())
      return forget(P);
    if (const auto Buffers = buffersOf(Call);
        !Buffers.empty() && !Call.Api.Blocks)
      queue(P, streamOf(*R, P, Call), Buffers, {Call.Time, nullptr, Call.At});
  }
  void onLaunch(Path &P, const LaunchCall &Call) override {
    queue(P, Call.Stream, buffersOf(Call), {Call.Time, nullptr, Call.At});
  }
  void onWait(Path &P, const Wait &Waited) override {
    if (!Waited.For || Waited.For->integer())
      forget(P);
  }
  void onUnseenCode(Path &P, const ir::Function *Callee) override {
    if (mayActForUser(Callee))
      forget(P);
  }
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override {
    if (!stateOf(A).empty() || !stateOf(B).empty())
      change(A) = joinPending<StrayWork>(R->T, Both, A, stateOf(A), B,
                                         stateOf(B), [](auto &, auto &) {});
  }
  void dump(const Path &P, raw_ostream &Out) override {
    for (const StrayWork &Each : stateOf(P))
      dumpPending(*R, Out, "has left work on the default stream at", Each);
  }

private:
  void forget(Path &P) {
    if (!stateOf(P).empty())
      change(P).clear();
  }
  void queue(Path &P, Value Stream, ArrayRef<Value> Buffers, Pending Queued);
  bool isStream(const ir::Type &Of);
  const ir::Entity *streamGivenTo(const Path &P, const Frame &Running);

  llvm::DenseMap<const ir::Type *, bool> StreamTypes;
  bool HasTensorFinding = false;
};

} // namespace

bool DefaultStreamChecker::isStream(const ir::Type &Of) {
  if (!Of.isPointer() || Of.Element->Is != ir::Type::Record)
    return false;
  const auto [Entry, IsNew] = StreamTypes.try_emplace(Of.Element->Canonical);
  if (IsNew)
    Entry->second =
        StringRef(Entry->first->spelling()).ends_with(models::StreamClass);
  return Entry->second;
}

static bool isNonBlocking(const Path &P, Value Stream) {
  const Resource *State = P.find(Stream);
  return State && !State->ReleasedAt &&
         P.Known.number(State->Mode).value_or(0) & models::NonBlockingFlag;
}

/// The default stream waits for an ordinary one. So a stream counts if it is
/// known not to be one, or if a caller out of sight chooses it.
const ir::Entity *DefaultStreamChecker::streamGivenTo(const Path &P,
                                                      const Frame &Running) {
  for (const ir::Variable *Parameter : Running.Function->Parameters) {
    if (!isStream(*Parameter->Of))
      continue;
    const Value Stream = R->Mem.read(P, Running.Variables[Parameter->Index]);
    if (!P.Known.number(Stream) &&
        (isNonBlocking(P, Stream) || parameterBehind(*R, Stream) ||
         Stream == onEntry(*R, Ghost::Stream)))
      return Parameter;
  }
  if (Running.This)
    for (const ir::Field *Member : Running.Function->Class->layout().Fields)
      if (isStream(*Member->Of) &&
          isNonBlocking(P,
                        R->Mem.read(P, R->T.member(R->Mem.read(P, Running.This),
                                                   Member))))
        return Member;
  return nullptr;
}

/// A table that is kept in a global is set up once, ahead of its uses:
///
///   if (!table) { cudaMalloc(&table, bytes); fill<<<1, 256>>>(table); }
static bool isSetUpOnce(Value Address) {
  Value Place = Address->Root;
  if (Place->object() && Place->object()->Holder)
    Place = Place->object()->Holder->Root;
  while (Place->Is == Kind::Initial)
    Place = (*Place)[0]->Root;
  return Address->integer() || (Place->object() && Place->object()->Variable &&
                                !Place->object()->isInFrame());
}

void DefaultStreamChecker::queue(Path &P, Value Stream, ArrayRef<Value> Buffers,
                                 Pending Queued) {
  if (!Stream->integer() || !R->Unit.Traits.hasUnseenCallers(R->Entry) ||
      llvm::all_of(Buffers, isSetUpOnce) ||
      llvm::any_of(stateOf(P),
                   [&](const StrayWork &Each) { return Each.At == Queued.At; }))
    return;
  WrongStream Found{Queued.At};
  const Site *Step = Queued.At;
  for (const Frame &Running : llvm::reverse(R->Frames)) {
    if ((Found.Right = streamGivenTo(P, Running))) {
      Found.Dropped = Step;
      break;
    }
    Step = Running.Call;
  }
  if (!Found.Right) {
    const Value *Elements = llvm::find_if(Buffers, tensorAt);
    if (Elements == Buffers.end())
      return;
    Found.Tensor = nameOfValue((*Elements)->Root);
  }
  change(P).push_back({Queued, Found});
  keepNewest(*R, change(P), budget::host::QueuedWork,
             "so much work is on the default stream that this is forgotten");
}

void DefaultStreamChecker::onExit(Path &P, const Exit &How) {
  if (stateOf(P).empty() || R->LacksCode || !onSuccess(*R, P))
    return;
  for (const StrayWork &Each : stateOf(P)) {
    const WrongStream &Found = Each.Found;
    if (Each.mayHoldOn(P) &&
        (Found.Right || !std::exchange(HasTensorFinding, true)))
      R->report(R->Facts.WrongStreams, Found,
                Found.Dropped ? Found.Dropped : Found.Queued);
  }
}

void addDefaultStreamChecker(Dispatcher &Events) {
  Events.add<DefaultStreamChecker>();
}

} // namespace cudatidy::host
