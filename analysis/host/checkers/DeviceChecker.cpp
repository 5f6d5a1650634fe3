// Holds work, memory and handles against the device that is current.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Operators.h"
#include "analysis/host/engine/Runtime.h"
#include "analysis/models/Constants.h"

namespace cudatidy::host {
namespace {

using Fault = WrongDevice::Fault;
using models::Effect;
using models::Role;

/// The path may still have the device that a loop of the entry's chose.
struct LoopChoice {
  const Site *At = nullptr;
  /// The first work after that loop.
  const Site *Inherited = nullptr;
};

class DeviceChecker : public CheckerWith<LoopChoice> {
public:
  void beginEntry() override { Now = Entry(); }
  void endEntry(bool IsFinished) override;
  void finish(Session &Unit, bool) override;
  void beforeCall(Path &P, const ApiCall &Call) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void onUnseenCode(Path &P, const ir::Function *Callee) override {
    if (!matters() || !mayActForUser(Callee))
      return;
    setCurrentDevice(*R, P, R->unknown());
    Now.MayHavePeers = true;
    if (stateOf(P).At)
      change(P) = {};
  }
  void onStore(Path &, Value Place, Value, const Node *Store) override {
    if (Place->field() && Place->field()->Name == models::LocationIdField)
      Now.WrittenZeros[Place] = (*Store)[1]->constant() == 0 ? Store : nullptr;
  }
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &) override {
    if (stateOf(B).At && !stateOf(A).Inherited)
      change(A) = stateOf(B);
  }

private:
  struct Choice {
    const Site *At;
    /// Some path returns with it.
    bool IsLeft = false;
  };

  bool matters() const {
    return R->Unit.Traits.choosesDevices() || R->Unit.Traits.usesTensors();
  }
  void report(const WrongDevice &Found) {
    R->report(R->Facts.WrongDevices, Found, Found.At);
  }
  void choose(Path &P, const ApiCall &Call);
  void forEachChoice(const Assumptions &Known, Value Device,
                     llvm::function_ref<void(Choice &)> Visit);
  void noteWork(Path &P, const Site *At);
  void checkGuard(const Path &P, ArrayRef<Value> Buffers, const Site *At);
  void checkOwner(const Path &P, Value Used, Value Device, const Site *At);
  void checkZero(const Path &P, const ApiCall &Call);
  const Node *writtenZeroIn(const Path &P, const ApiCall &Call);

  struct Entry {
    llvm::MapVector<Value, Choice> Choices;
    /// A call that makes the caller's device current again.
    const Site *Restored = nullptr;
    /// The devices that it has asked for, and so may restore.
    llvm::DenseSet<Value> Saved;
    LoopChoice LeftByLoop;
    /// The members that name a device, with the store of a literal 0, if that
    /// was the last.
    llvm::DenseMap<Value, const Node *> WrittenZeros;
    std::vector<WrongDevice> Zeros;
    bool MayHavePeers = false, LacksGuard = false;
  } Now;

  /// Some function of the unit restores its caller's device.
  bool HasConvention = false;
  std::vector<WrongDevice> LeftByLoops;
};

} // namespace

void DeviceChecker::choose(Path &P, const ApiCall &Call) {
  const Value Device = Call[Role::Device];
  const Node *Written = Call.written(0);
  change(P) = {};
  if (!Device || !Written)
    return;
  if (Now.Saved.contains(Device) && !Device->integer()) {
    Now.Restored = Call.At;
    return;
  }
  Now.Choices[Device] = {Call.At};
  if (!R->Loops.empty() && !R->Loops.back().At->Caller &&
      !(*Written)[0]->constant())
    change(P).At = Call.At;
}

/// Visits the choices of the entry that may have made \p Device current, where
/// it need not be the caller's.
void DeviceChecker::forEachChoice(const Assumptions &Known, Value Device,
                                  llvm::function_ref<void(Choice &)> Visit) {
  if (auto *Found = Now.Choices.find(Device); Found != Now.Choices.end()) {
    if (Known.truth(R->T.equal(Device, onEntry(*R, Ghost::Device))) != true)
      Visit(Found->second);
    return;
  }
  if (Device->Is != Kind::Select)
    return;
  for (const bool Holds : {true, false})
    if (Assumptions Side = Known; Side.assume((*Device)[0], Holds))
      forEachChoice(Side, (*Device)[Holds ? 1 : 2], Visit);
}

void DeviceChecker::noteWork(Path &P, const Site *At) {
  if (R->Loops.empty() && stateOf(P).At && !stateOf(P).Inherited)
    change(P).Inherited = At;
}

void DeviceChecker::checkGuard(const Path &P, ArrayRef<Value> Buffers,
                               const Site *At) {
  for (const Value Buffer : Buffers) {
    const Tensor *Given = tensorAt(Buffer);
    if (!Given || !Given->Device || Now.LacksGuard || R->LacksCode)
      continue;
    const Value Current = currentDevice(*R, P);
    const ir::Variable *Parameter = parameterBehind(*R, Given->Device);
    // A test of the device is as good as a guard.
    if (Current != onEntry(*R, Ghost::Device) ||
        (Parameter &&
         (P.Known.truth(R->T.equal(Given->Device, Current)) == true ||
          P.Known.number(Given->Device))))
      return;
    if (!Parameter || !answersFor(*R, P, *Given))
      continue;
    Now.LacksGuard = true;
    report({Fault::NoGuard, At, Parameter->Name.str(), "", nullptr, nullptr,
            Parameter});
  }
}

/// \p Used must be of \p Device.
void DeviceChecker::checkOwner(const Path &P, Value Used, Value Device,
                               const Site *At) {
  const Value Owner =
      Used && Used->object() ? deviceOf(*R, Used->Root) : nullptr;
  if (!Owner || !Device || R->LacksCode ||
      P.Known.truth(R->T.equal(Owner, Device)) != false)
    return;
  const Subject What = R->subjectOf(Used);
  const Site *Chosen = Now.Choices.lookup(Device).At;
  if (R->Unit.isNew(&Now, What.Made->Node, Chosen))
    report({Fault::OtherDevice, At, What.Name, What.Noun, What.Made, Chosen});
}

const Node *DeviceChecker::writtenZeroIn(const Path &P, const ApiCall &Call) {
  if (const Node *Given = Call.written(Call.Api.argument(Role::Device)))
    return (*Given)[0]->constant() == 0 ? Call.At->Node : nullptr;
  for (const auto &[Place, Store] : Now.WrittenZeros) {
    if (!Store || !isInBuffer(Place, Call[Role::Location]))
      continue;
    for (const ir::Field *Part : Place->field()->Parent->layout().Fields)
      if (Part->Name == models::LocationKindField &&
          R->Mem.read(P, R->T.member((*Place)[0], Part))->integer() ==
              models::DeviceLocation)
        return Store;
  }
  return nullptr;
}

// A program that never chooses a device works on device 0. A library does not
// know its callers, but only one that deals in devices or tensors, or that
// places memory, shows that it is meant for others:
//
//   cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
void DeviceChecker::checkZero(const Path &P, const ApiCall &Call) {
  const Node *Zero = writtenZeroIn(P, Call);
  if (!Zero || !R->Unit.Traits.hasUnseenCallers(R->Entry))
    return;
  const Value Current = currentDevice(*R, P);
  const Site *Chosen = Now.Choices.lookup(Current).At;
  const bool IsCallers =
      Current == onEntry(*R, Ghost::Device) && !R->Unit.Traits.hasMain() &&
      (R->Unit.Traits.usesTensors() || Call[Role::Location] ||
       R->Unit.Traits.asksForDevice());
  if (P.Known.number(Current) != 0 &&
      (IsCallers || (Chosen && R->Loops.empty())))
    Now.Zeros.push_back({Fault::DeviceZero, Call.At, "", "",
                         Zero == Call.At->Node ? nullptr : R->here(Zero),
                         Chosen});
}

void DeviceChecker::beforeCall(Path &P, const ApiCall &Call) {
  const Effect Does = Call.Api.Does;
  Now.MayHavePeers |= Does == Effect::EnablePeer;
  if (Does == Effect::SetDevice) {
    // What was asked of device 0 may have served to choose one.
    Now.Zeros.clear();
    return choose(P, Call);
  }
  if (Does == Effect::GetDevice)
    Now.Saved.insert(currentDevice(*R, P));
  if (Call[Role::Device] || Call[Role::Location])
    checkZero(P, Call);
  if (!matters() || !Call.isQueued())
    return;
  const Value Current = currentDevice(*R, P);
  if (Does == Effect::Compute)
    checkGuard(P, buffersOf(Call), Call.At);
  if (Does == Effect::Compute && Call.Api.Status == models::Library::Blas)
    checkOwner(P, Call[Role::Handle], Current, Call.At);
  if (const Value Stream = streamOf(*R, P, Call); Does == Effect::RecordEvent)
    checkOwner(P, Call[Role::Event],
               Stream->integer()  ? Current
               : Stream->object() ? deviceOf(*R, Stream)
                                  : nullptr,
               Call.At);
  if (models::belongsToContext(Call.Api.Resource))
    noteWork(P, Call.At);
}

void DeviceChecker::onLaunch(Path &P, const LaunchCall &Call) {
  if (!matters())
    return;
  checkGuard(P, buffersOf(Call), Call.At);
  const Value Current = currentDevice(*R, P);
  checkOwner(P, Call.Stream, Current, Call.At);
  // Only `main` knows that nobody has let the devices reach each other.
  if (R->Entry.Defined->IsMain && !Now.MayHavePeers)
    for (const LaunchPart *Each : Call.Scalars)
      if (Each->Use.Certain && Each->Held->object() &&
          Each->Held->object()->Family == models::Family::Device)
        checkOwner(P, Each->Held, Current, Call.At);
  noteWork(P, Call.At);
}

void DeviceChecker::onExit(Path &P, const Exit &How) {
  if (How.EndsProgram || Now.Choices.empty())
    return;
  const std::optional<Assumptions> Known = onSuccess(*R, P);
  if (!Known)
    return;
  forEachChoice(*Known, currentDevice(*R, P),
                [](Choice &Each) { Each.IsLeft = true; });
  if (stateOf(P).Inherited)
    Now.LeftByLoop = stateOf(P);
}

// Many programs choose the device ahead of every use and never restore it. So a
// function is held to restoring it only if it does so on another path, or if
// its neighbours do and it leaves a device current by the accident of a loop:
//
//   for (auto &pool : pools) { cudaSetDevice(pool.device); trim(pool); }
//   cudaFree(block);
void DeviceChecker::endEntry(bool IsFinished) {
  for (const WrongDevice &Each : Now.Zeros)
    report(Each);
  HasConvention |= Now.Restored != nullptr;
  if (!IsFinished || R->LacksCode || !R->Unit.Traits.hasUnseenCallers(R->Entry))
    return;
  if (!Now.Restored) {
    if (const auto [At, Inherited] = Now.LeftByLoop; At)
      LeftByLoops.push_back(
          {Fault::LeftByLoop, At->seenFrom(0), "", "", Inherited->seenFrom(0)});
    return;
  }
  // A callee that restores the device says nothing of its caller's purpose.
  for (const Choice &Each : llvm::make_second_range(Now.Choices))
    if (Each.IsLeft && !Now.Restored->Caller)
      return report({Fault::NotRestored, Each.At->seenFrom(0), "", "", nullptr,
                     Now.Restored});
}

void DeviceChecker::finish(Session &Unit, bool) {
  if (HasConvention)
    llvm::append_range(Unit.Facts.WrongDevices, LeftByLoops);
}

void addDeviceChecker(Dispatcher &Events) { Events.add<DeviceChecker>(); }

} // namespace cudatidy::host
