#include "analysis/lower/Origins.h"
#include "analysis/lower/Module.h"

namespace cudatidy {

static const lower::Origins &originsOf(const ir::Type *Part) {
  return static_cast<const lower::Module *>(Part->Loader)->Syntax;
}

const Stmt *syntaxOf(const ir::Node *Node) {
  return Node && Node->From ? originsOf(Node->Of).of(Node) : nullptr;
}

const ValueDecl *declarationOf(const ir::Entity *Named) {
  return Named && Named->From ? originsOf(Named->Of).of(Named) : nullptr;
}

const FunctionDecl *declarationOf(const ir::Function *Function) {
  return Function && Function->From ? originsOf(Function->Of).of(Function)
                                    : nullptr;
}

} // namespace cudatidy
