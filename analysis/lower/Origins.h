// The way back from the IR to the syntax from which it was made.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/syntax/Syntax.h"

namespace cudatidy::lower {

class Origins {
public:
  ir::Origin add(const Stmt *Node) { return add(Statements, Node); }
  ir::Origin add(const ValueDecl *Named) { return add(Declarations, Named); }
  ir::Origin add(QualType Type) { return add(Types, Type); }

  /// Each is null for what the lowering made up, and for a null argument.
  const Stmt *of(const ir::Node *Node) const {
    return Node ? Statements[Node->From] : nullptr;
  }
  const ValueDecl *of(const ir::Entity *Named) const {
    return Named ? Declarations[Named->From] : nullptr;
  }
  const FunctionDecl *of(const ir::Function *Function) const {
    return cast_or_null<FunctionDecl>(
        of(static_cast<const ir::Entity *>(Function)));
  }
  QualType of(const ir::Type *Type) const {
    return Type ? Types[Type->From] : QualType();
  }

private:
  template <typename Item>
  static ir::Origin add(std::vector<Item> &List, Item New) {
    if (List.back() != New)
      List.push_back(New);
    return List.size() - 1;
  }

  std::vector<const Stmt *> Statements{nullptr};
  std::vector<const ValueDecl *> Declarations{nullptr};
  std::vector<QualType> Types{QualType()};
};

} // namespace cudatidy::lower

namespace cudatidy {

// The same, for those who have only the IR in hand. What comes from another
// translation unit has no syntax.
const Stmt *syntaxOf(const ir::Node *Node);
const ValueDecl *declarationOf(const ir::Entity *Named);
const FunctionDecl *declarationOf(const ir::Function *Function);

} // namespace cudatidy
