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
  uint8_t Traits = Body.IsCutOff ? UsesCuda : 0;
  bool MayKeep =
      !Body.IsWhole || Function.Does == ir::Function::Role::Constructor ||
      !(Function.Of->Is == ir::Type::Void || Function.Of->isArithmetic());
  ir::walk(Body.Code, [&](const ir::Node &Each) {
    noteUse(Each);
    if (Each.Is == Op::Call) {
      const models::Function *Row =
          Each.function() ? Each.function()->description().Api : nullptr;

      const bool IsOnHeap = Row && models::isPageable(Row->Resource);
      if (IsOnHeap)
        Traits |= Row->Does == models::Effect::Release ? Releases : Acquires;
      if (Each.Of->Status != models::Library::None ||
          (Row && !IsOnHeap &&
           (Row->Resource != models::Family::None ||
            Row->Does == models::Effect::Model)))
        Traits |= UsesCuda;
      MayKeep |= mayHandOver(Each);
    } else if (Each.Is == Op::Store || Each.Is == Op::Copy) {
      Traits |= storesOutsideFrame(Each) ? Keeping | StoresPointer : 0;
    } else {
      Traits |= Each.Is == Op::Allocate ? Acquires
                : Each.Is == Op::Delete ? Releases
                : Each.Is == Op::Launch ? UsesCuda
                                        : 0;
      MayKeep |= Each.Is == Op::Unknown && !Each.Operands.empty();
    }
    return true;
  });
  return Traits | (MayKeep ? Keeping : 0);
}

// Nearly every function leads to one that logs or that ends the program. The
// memory which those take for themselves is nothing to their callers:
//   void log(const char *format, ...) { text = malloc(n); ...; free(text); }
uint8_t FunctionTraits::inheritedFrom(const ir::Function &Callee) const {
  const uint8_t Traits = Known.lookup(&Callee);
  auto IsClosed = [](const ir::Type *Of) {
    return Of->isArithmetic() || Of->Is == ir::Type::Void ||
           (Of->isPointer() && Of->Element->IsConst &&
            Of->Element->IsCharacter);
  };
  const bool IsScratch =
      (Traits & (UsesHeap | StoresPointer)) == UsesHeap &&
      !Callee.hasObject() && IsClosed(Callee.Of) &&
      llvm::all_of(Callee.Parameters, [&](const ir::Variable *Each) {
        return IsClosed(Each->Of);
      });
  return IsScratch || Callee.IsNoReturn ? Traits & ~UsesHeap : Traits;
}

// Reads all that the root leads to and that is not known yet, and then passes
// each trait up from the callees to their callers.
uint8_t FunctionTraits::traitsOf(const ir::Function &Root) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Root); !IsNew)
    return Entry->second;
  SmallVector<const ir::Function *> Found{&Root};
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const ir::Function *Caller = Found[Next];
    if (!hostBodyOf(*Caller))
      continue;
    const uint8_t Own = ownTraitsOf(*Caller);
    Known[Caller] = Own;
    for (const ir::Function *Callee : Caller->body()->Uses)
      if (Known.try_emplace(Callee).second)
        Found.push_back(Callee);
  }
  // Callees mostly come after their callers, so few rounds are needed.
  for (bool IsChanged = true; std::exchange(IsChanged, false);)
    for (const ir::Function *Caller : llvm::reverse(Found)) {
      const ir::Body *Code = hostBodyOf(*Caller);
      for (const ir::Function *Callee :
           Code ? Code->Uses : ArrayRef<const ir::Function *>())
        if (const uint8_t New = inheritedFrom(*Callee) & ~Known[Caller]) {
          Known[Caller] |= New;
          IsChanged = true;
        }
    }
  return Known[&Root];
}

} // namespace cudatidy::host
