#include "analysis/ir/Node.h"

namespace cudatidy::ir {

void walk(const Node *Root, llvm::function_ref<bool(const Node &)> Visit) {
  if (Root && Visit(*Root))
    for (const Node *Operand : Root->Operands)
      walk(Operand, Visit);
}

const Node *findLabel(const Node &Root, int64_t Number) {
  const Node *Found = nullptr;
  walk(&Root, [&](const Node &Each) {
    if (Each.Is == Op::Label && Each.Number == Number)
      Found = &Each;
    return !Found && Each.has(HoldsLabel);
  });
  return Found;
}

bool hasSideEffects(const Node &Root) {
  bool Found = false;
  walk(&Root, [&](const Node &Each) {
    switch (Each.Is) {
    case Op::Store:
    case Op::Copy:
      Found |= !Each.has(Initializes);
      break;
    case Op::Load:
      Found |= Each.Of->IsVolatile;
      break;
    case Op::Unknown:
    case Op::Update:
    case Op::Throw:
    case Op::Allocate:
    case Op::Delete:
    case Op::Destroy:
    case Op::Call:
    case Op::Launch:
    case Op::Block:
      Found = true;
      break;
    default:
      break;
    }
    return !Found;
  });
  return Found;
}

} // namespace cudatidy::ir
