// Makes nodes, and folds those whose operands are constants.

#pragma once

#include "analysis/lower/Module.h"

namespace cudatidy::lower {

using ir::Op;
using Code = const ir::Node *;

/// Each function takes the syntax for which the node stands.
class Builder {
public:
  explicit Builder(Module &Owner);

  const ir::Type *type(QualType Type) { return Owner.Types.of(Type); }
  const ir::Type *pointerTo(const ir::Type *Element) {
    return Owner.Types.pointerTo(Element);
  }

  ir::Node *make(Op Is, const Stmt *At, const ir::Type *Of,
                 ArrayRef<Code> Operands = {}, unsigned Flags = 0);
  ir::Node *statement(Op Is, const Stmt *At, ArrayRef<Code> Operands = {},
                      unsigned Flags = 0) {
    return make(Is, At, Void, Operands, Flags);
  }

  Code constant(const Stmt *At, const ir::Type *Of, int64_t Number);
  Code symbol(const Stmt *At, const ir::Type *Of, StringRef Name,
              int64_t Least = INT64_MIN);
  /// Leaves out null operands.
  ir::Node *unknown(const Stmt *At, const ir::Type *Of, StringRef What,
                    ArrayRef<Code> Operands = {});
  /// Leaves out null parts, and gives null if none is left.
  Code sequence(const Stmt *At, ArrayRef<Code> Parts);

  Code addressOf(const Stmt *At, const ir::Variable *Named);
  /// A null \p Part is a virtual base.
  Code member(const Stmt *At, Code Object, const ir::Field *Part);
  ir::Node *offset(const Stmt *At, Code Pointer, Code Index,
                   const ir::Type *Element);

  ir::Node *load(const Stmt *At, const ir::Type *Of, Code Address);
  ir::Node *store(const Stmt *At, const ir::Type *Of, Code Address, Code Value,
                  unsigned Flags = 0);
  /// A Copy, or for a scalar a Store of a Load.
  Code copy(const Stmt *ToAt, Code To, const Stmt *FromAt, Code From,
            const ir::Type *Of, unsigned Flags = 0);
  /// A Store, an Update or a Load of \p Operands[0].
  ir::Node *access(Op Is, const Stmt *At, const ir::Type *Of,
                   ArrayRef<Code> Operands, unsigned Flags);

  Code binary(const Stmt *At, const ir::Type *Of, ir::Operation Which,
              Code Left, Code Right, unsigned Flags = 0);
  Code compare(const Stmt *At, const ir::Type *Operands, ir::Predicate Which,
               Code Left, Code Right);
  Code convert(const Stmt *At, const ir::Type *From, const ir::Type *To,
               Code Value);
  Code negate(const Stmt *At, Code Condition);
  /// \p Is is And or Or.
  Code logical(Op Is, const Stmt *At, Code Left, Code Right);

  unsigned nodes() const { return Nodes; }

  Module &Owner;
  const ir::Type *const Void, *const Bool, *const Long;

private:
  unsigned Nodes = 0;
};

/// Whether \p Condition holds, if it is a constant.
std::optional<bool> truthOf(Code Condition);

} // namespace cudatidy::lower
