#include "analysis/host/engine/Traits.h"

namespace cudatidy::host {

using ir::Op;

static const ir::Body *hostBodyOf(const ir::Function &Function) {
  return Function.RunsOnHost ? Function.body() : nullptr;
}

FunctionTraits::FunctionTraits(const ir::Unit &Code) {
  for (const ir::Definition &Each : Code.Functions)
    traitsOf(*Each.Defined);
}

/// Whether \p Call may hand a pointer to code that cannot be seen.
static bool mayHandOver(const ir::Node &Call) {
  const ir::Function *Callee = Call.function();
  if (!Callee)
    return true;
  if (Callee->description().Api || Callee->body())
    return false;
  return Callee->IsUserCode ||
         (!Callee->description().KeepsNoPointer &&
          Callee->Does != ir::Function::Role::Constructor &&
          llvm::any_of(Call.arguments().drop_front(Call.has(ir::HasObject)),
                       [](const ir::Node *Each) {
                         return !Each->Of->withoutReference()->isArithmetic();
                       }));
}

static bool storesOutsideFrame(const ir::Node &Store) {
  const ir::Variable *Target =
      Store[0]->Is == Op::Variable ? Store[0]->variable() : nullptr;
  return !Store.has(ir::Initializes) && !Store.Of->isArithmetic() &&
         !(Target && Target->isInFrame() && !Target->Of->isReference());
}

void FunctionTraits::noteUse(const ir::Node &Each) {
  if (Each.Is == Op::Function)
    AddressTaken.insert(Each.function());
  if (const ir::Variable *Named = Each.variable();
      Named && !Named->isInFrame() && Named->Of->Is == ir::Type::Record)
    StaticObjects.try_emplace(Named->Of->Canonical, Named);
  const models::Function *Row = Each.Is == Op::Call && Each.function()
                                    ? Each.function()->description().Api
                                    : nullptr;
  if (!Row)
    return;
  Pins |= Row->Does == models::Effect::Pin;
  UsesTensors |=
      Row->Script.contains("data(") || Row->Script.contains("storage(");
  SetsDevice |= Row->Does == models::Effect::SetDevice;
  GetsDevice |= Row->Does == models::Effect::GetDevice;
}

uint8_t FunctionTraits::ownTraitsOf(const ir::Function &Function) {
  const ir::Body &Body = *Function.body();
  AsksForPageable |= Body.AsksForPageableAccess;
  HasMain |= Function.IsMain;
  bool IsRelevant = Body.IsCutOff;
  bool MayKeep =
      !Body.IsWhole || Function.Does == ir::Function::Role::Constructor ||
      !(Function.Of->Is == ir::Type::Void || Function.Of->isArithmetic());
  ir::walk(Body.Code, [&](const ir::Node &Each) {
    noteUse(Each);
    if (Each.Is == Op::Call) {
      const models::Function *Row =
          Each.function() ? Each.function()->description().Api : nullptr;

      IsRelevant |= Each.Of->Status != models::Library::None ||
                    (Row && (Row->Resource != models::Family::None ||
                             Row->Does == models::Effect::Model));
      MayKeep |= mayHandOver(Each);
    } else if (Each.Is == Op::Store || Each.Is == Op::Copy) {
      MayKeep |= storesOutsideFrame(Each);
    } else {
      IsRelevant |= Each.Is == Op::Allocate || Each.Is == Op::Delete ||
                    Each.Is == Op::Launch;
      MayKeep |= Each.Is == Op::Unknown && !Each.Operands.empty();
    }
    return true;
  });
  return (IsRelevant ? Relevant : 0) | (MayKeep ? Keeping : 0);
}

// Reads all that the root leads to and that is not known yet, and then passes
// each trait up from the callees to their callers.
uint8_t FunctionTraits::traitsOf(const ir::Function &Root) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Root); !IsNew)
    return Entry->second;
  llvm::DenseMap<const ir::Function *, SmallVector<const ir::Function *, 2>>
      Callers;
  SmallVector<const ir::Function *> Found{&Root};
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const ir::Function *Caller = Found[Next];
    if (!hostBodyOf(*Caller))
      continue;
    uint8_t Traits = ownTraitsOf(*Caller);
    for (const ir::Function *Callee : Caller->body()->Uses) {
      const auto [Entry, IsNew] = Known.try_emplace(Callee);
      if (IsNew)
        Found.push_back(Callee);
      Traits |= Entry->second;
      Callers[Callee].push_back(Caller);
    }
    Known[Caller] = Traits;
  }
  while (!Found.empty()) {
    const ir::Function *Callee = Found.pop_back_val();
    for (const ir::Function *Caller : Callers[Callee])
      if (const uint8_t New = Known[Callee] & ~Known[Caller]) {
        Known[Caller] |= New;
        Found.push_back(Caller);
      }
  }
  return Known[&Root];
}

} // namespace cudatidy::host
