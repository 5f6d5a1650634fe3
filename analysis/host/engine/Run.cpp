#include "analysis/host/engine/Run.h"
#include "analysis/Budgets.h"

namespace cudatidy::host {

Run::Run(Session &Unit, const ir::Definition &Entry)
    : Unit(Unit), Facts(Unit.Facts), Events(Unit.Events), Entry(Entry),
      LacksCode(!Entry.Defined->body()->IsWhole),
      PathDump(Unit.dumpOf(DumpKind::Paths, *Entry.Defined)),
      Start(T.symbol()) {
  Unit.Events.attach(this);
}

const Site *Session::siteOf(const Node *At, const ir::Function *Within,
                            const Site *Caller) {
  const Site *&Known = Sites[{At, Within, Caller}];
  if (!Known)
    Known = new (Facts.Arena) Site{At, Within, Caller};
  return Known;
}

const Site *Run::here(const Node *At) {
  return Unit.siteOf(At, frame().Function, frame().Call);
}

bool Run::step(Paths &All) {
  Steps += All.size() + 1;
  Exhausted |= Steps > StepLimit || Nesting > budget::host::Nesting;
  if (Exhausted)
    All.clear();
  return !Exhausted;
}

Value Run::create(Storage Lives, const ir::Type *Type) {
  auto *Made = new (Objects.Allocate()) Object{Lives};
  Made->Type = Type;
  Made->Depth = Frames.empty() || Lives == Storage::Global ? 0 : depth();
  Made->Born = now();
  return T.object(Made);
}

Value Run::objectFor(const ir::Variable &Variable) {
  Value &Address = Variable.isInFrame() ? frame().Variables[Variable.Index]
                                        : Globals[&Variable];
  if (Address)
    return Address;
  const bool IsTemporary = Variable.Lives == ir::Storage::Temporary;
  const bool IsOwn =
      !Variable.IsAlias && Variable.Lives != ir::Storage::Parameter;
  Address = create(!Variable.isInFrame() ? Storage::Global
                   : IsTemporary         ? Storage::Temporary
                                         : Storage::Local,
                   IsOwn ? Variable.Of : nullptr);
  Address->object()->Variable = IsTemporary ? nullptr : &Variable;
  Address->object()->Within = Variable.isInFrame() ? frame().Function : nullptr;
  return Address;
}

Value Run::unknown() {
  if (!Unknown || UnknownStep != Steps) {
    Unknown = T.symbol();
    UnknownStep = Steps;
  }
  return Unknown;
}

Value Run::bounded(Path &P, Value V) {
  if (V->Size <= budget::host::ValueSize)
    return V;
  note(Shortfall::Approximation, "a long formula is taken for unknown");
  inspect(P, V);
  unknown()->IsBlurred = true;
  return V->object() ? T.offset(withoutOffset(V), unknown()) : unknown();
}

void Run::noteChange(Value Place, const ir::Type &Of, Value Step) {
  if (RecordsChanges && Of.Is != ir::Type::Bool && (Step || !Of.IsEnum))
    Changes.push_back({Place, Step, Of.isPointer()});
}

void Run::note(Shortfall Is, llvm::StringLiteral Reason, const Node *At) {
  At = At ? At : Statement;
  // A gap in another unit's code is shown at the call that leads there.
  for (const Frame &Running : llvm::reverse(Frames))
    if (Running.Function->body()->IsLinked)
      At = Running.Call ? Running.Call->Node : nullptr;
    else
      break;
  Unit.Judged.record(Is, At ? At->Loc : Entry.Defined->Loc, Reason);
}

Subject Run::subjectOf(Value V) const {
  const Object *Pointee = V->object();
  if (!Pointee || Pointee->Lives != Storage::Acquired)
    return {nameOfValue(V)};
  return {nameOfValue(V), Pointee->Noun, Pointee->Family, Pointee->Made};
}

} // namespace cudatidy::host
