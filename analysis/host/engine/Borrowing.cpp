#include "analysis/host/engine/Borrowing.h"
#include "analysis/Budgets.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using ir::Node;
using ir::Op;

bool isFormatted(const ir::Function &Callee, ArrayRef<const Node *> Written,
                 size_t Index) {
  const size_t Named = Callee.Parameters.size();
  return Named > 0 && Index >= Named && Index < Written.size() &&
         Callee.Of->Is == ir::Type::Void &&
         (*Written[Named - 1])[0]->Is == Op::String;
}

namespace {

/// Follows one pointer through the local variables of a function.
class PointerFlow {
public:
  PointerFlow(Borrowers &Callees, const ir::Variable &Parameter)
      : Callees(Callees), Holders{&Parameter} {}

  bool staysIn(const Node &Code);

private:
  bool isHolder(const Node &Address) const {
    return Address.Is == Op::Variable && Holders.contains(Address.variable());
  }
  /// Whether \p Value may point into the buffer.
  bool carries(const Node &Value) const;
  /// Whether \p User keeps no such value that is its operand \p Index.
  bool onlyUses(const Node &User, size_t Index);
  bool onlyLends(const Node &Call, size_t Index);

  Borrowers &Callees;
  llvm::SmallPtrSet<const ir::Variable *, 4> Holders;
};

} // namespace

bool PointerFlow::carries(const Node &Value) const {
  switch (Value.Is) {
  case Op::Load:
  case Op::Store:
  case Op::Update:
    return isHolder(*Value[0]) ||
           (Value.has(ir::YieldsAddress) && carries(*Value[0]));
  case Op::Offset:
  case Op::Member:
  case Op::Argument:
    return carries(*Value[0]);
  case Op::Select:
    return carries(*Value[1]) || carries(*Value[2]);
  default:
    return false;
  }
}

bool PointerFlow::onlyLends(const Node &Call, size_t Index) {
  const ir::Function *Callee = Call.function();
  const size_t First =
      Call.Operands.size() - Call.arguments().size() + Call.has(ir::HasObject);
  if (!Callee || Index < First || Call.has(ir::IsVirtual))
    return false;
  Index -= First;
  using models::Effect;
  if (const models::Function *Api = Callee->description().Api)
    return Api->Does == Effect::Print ||
           (Api->Does != Effect::Bind && !Call.Of->isPointer() &&
            llvm::any_of(Api->Accesses,
                         [&](const models::Access &Use) {
                           return Use.Argument == Index;
                         })) ||
           (Api->Status == models::Library::None &&
            Call.usage() != ir::Usage::Used &&
            (Api->Does == Effect::Copy || Api->Does == Effect::Fill));
  if (Callee->description().KeepsNoPointer)
    return !Call.Of->isPointer() || Call.usage() != ir::Usage::Used;
  return isFormatted(*Callee, Call.Operands.drop_front(First), Index) ||
         Callees.borrows(*Callee, Index);
}

bool PointerFlow::onlyUses(const Node &User, size_t Index) {
  switch (User.Is) {
  case Op::Store:
    if (const ir::Variable *Target = User[0]->variable();
        Index == 1 && User[0]->Is == Op::Variable && Target->isInFrame() &&
        !Target->IsAlias) {
      Holders.insert(Target);
      return true;
    }
    return Index == 0;
  case Op::Load:
  case Op::Update:
  case Op::Offset:
  case Op::Member:
    return Index == 0;
  case Op::Define:
    return !User.variable()->IsAlias;
  case Op::Call:
    return onlyLends(User, Index);
  default:
    return llvm::is_contained({Op::Argument, Op::Select, Op::Compare, Op::Not,
                               Op::And, Op::Or, Op::If, Op::Loop, Op::Evaluate,
                               Op::Discard, Op::Launch},
                              User.Is);
  }
}

// A new holder may have been read earlier in the code, as in a loop.
bool PointerFlow::staysIn(const Node &Code) {
  bool Stays = true;
  for (size_t Before = 0;
       Stays && std::exchange(Before, Holders.size()) != Holders.size();)
    ir::walk(&Code, [&](const Node &User) {
      for (const auto [Index, Operand] : llvm::enumerate(User.Operands))
        if (Operand && isHolder(*Operand))
          Stays &=
              Index == 0 &&
              llvm::is_contained({Op::Load, Op::Store, Op::Update}, User.Is);
        else if (Operand && carries(*Operand))
          Stays &= onlyUses(User, Index);
      return Stays;
    });
  return Stays;
}

bool Borrowers::borrows(const ir::Function &Callee, unsigned Index) {
  const ir::Type *Of =
      Index < Callee.Parameters.size() ? Callee.Parameters[Index]->Of : nullptr;
  if (!Of || !Of->isPointer() || !Of->Element->isArithmetic() ||
      Depth == budget::host::DepthFromRoot || !Callee.body() ||
      !Callee.body()->IsWhole)
    return false;
  if (const auto [Entry, IsNew] = Known.try_emplace({&Callee, Index}); !IsNew)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const bool Stays = PointerFlow(*this, *Callee.Parameters[Index])
                         .staysIn(*Callee.body()->Code);
  return Known[{&Callee, Index}] = Stays;
}

} // namespace cudatidy::host
