// The code of a function, as a small typed tree. Both engines run this tree,
// and only analysis/lower knows how C++ becomes it.
//
//   int i = threadIdx.x;       define i (store (variable i) (convert
//   if (i < n)                                              (coordinate ...)))
//     out[i] += 1;             if (compare < (load (variable i)) ...)
//                                evaluate (update + (offset (load ...) ...) 1)
//
// An expression gives one scalar: a number or an address. Nothing is implicit.
// Each read is a load, each conversion that can change a number is a node, and
// an aggregate is built in place by stores and calls that are given its
// address. A cast between pointers changes nothing, and leaves no node.
//
// Nodes are immutable. An address without side effects may have many parents.

#pragma once

#include "analysis/ir/Entity.h"

namespace cudatidy::ir {

/// Operands are listed in brackets, and are evaluated in that order unless the
/// comment gives another. One with a `?` may be null.
enum class Op : uint8_t {
  // Values.

  /// Number, or the bits of a floating-point number.
  Constant,
  /// An unknown that is the same wherever Text is, and at least Number: what a
  /// template's parameter hides.
  Symbol,
  /// The address of a string literal. Number is a hash of all of it.
  String,
  /// The address of function().
  Function,
  /// coordinate() along the axis Number.
  Coordinate,
  /// [operand...] Something that the IR cannot express, which Text names. It
  /// may do anything with its operands and gives any value. As a statement, it
  /// is not known where control goes from it.
  Unknown,

  // Addresses. Their type is a pointer.

  /// The address of variable(). One that no Define has begun, such as a caught
  /// exception, holds unknown values.
  Variable,
  /// The object of the running method. For a lambda, that is its closure.
  This,
  /// Where the running function builds the aggregate that it returns.
  Result,
  /// [object] The address of field() in it.
  Member,
  /// [base] The object in which it is the base class field().
  Derived,
  /// [pointer, index] The address `index * Number` bytes further on. If the
  /// pointer is the start of an array, Source is the type of that array.
  Offset,

  // Memory. For an access, Of is the type of the object, Number is the
  // alignment that it needs, and the node's place is that of the object.

  /// [address]
  Load,
  /// [address, value] The value comes first. Gives it, or with YieldsAddress
  /// the address.
  Store,
  /// [address, value] As a Store of `old operation() value`, computed in the
  /// type Source. For a pointer, the value counts elements. Gives the new
  /// value, unless it YieldsAddress or YieldsOld.
  Update,
  /// [address, load] Copies an aggregate. Of the Load, which comes first, only
  /// the operand is evaluated. Gives the address.
  Copy,
  /// [address] Begins an aggregate that holds zeros.
  Clear,
  /// [address] Begins an object that holds unknown values.
  Havoc,

  // Arithmetic.

  /// [left, right] operation(), in the node's type.
  Binary,
  /// [left, right] predicate(), on operands of the type Source.
  Compare,
  /// [value] From the type Source to the node's.
  Convert,
  /// [value] 1 if it is 0, else 0.
  Not,

  // Control within an expression. A condition is any scalar, and holds if it is
  // not 0.

  /// [condition, condition] Both give 0 or 1, and may skip the second.
  And,
  Or,
  /// [condition, if true, if false]
  Select,
  /// [expression...] Gives the last.
  Sequence,
  /// [expression] A cast to void, which says that the value is not needed.
  Discard,
  /// [value?] Of is the type that is thrown, or void for a `throw;`.
  Throw,

  // Objects.

  /// [initializer?] Begins variable(), runs the initializer, which refers to
  /// that variable, and gives its address. For an alias, the initializer gives
  /// the address. It is destroyed at the end of the full expression.
  Temporary,
  /// [count?, initializer?] `new`: gives a block from the heap for so many
  /// objects of the node's element type. While the initializer runs, the alias
  /// variable() names the block.
  Allocate,
  /// [pointer] `delete`, for objects of the type Source.
  Delete,
  /// [address] Runs the destructor of the type Source.
  Destroy,

  // Calls.

  /// [callee?, result?, argument...] Calls function(), or if that is null what
  /// the callee points to. With HasObject, the first argument is the object. An
  /// aggregate is returned at the address `result`, which the call then gives.
  /// A constructor of an Opaque type has no object, and gives the value.
  ///
  /// If it returns a status and is written as the argument of a macro, Number
  /// is not 0, and is the same for each time that the macro names it.
  Call,
  /// [callee?, grid?, block?, shared bytes?, stream?, argument...] All but the
  /// callee are Arguments.
  Launch,
  /// [value] Gives its operand, and says what it is. If its type is a reference
  /// or an aggregate, the operand is the address of that object. An aggregate
  /// is then a copy that the callee may keep or change.
  Argument,

  // Statements. The operand of one is a full expression: its temporaries end
  // with it.

  /// [statement...] A scope. As an expression, it ends in an expression that it
  /// gives if it YieldsValue.
  Block,
  /// [statement...] Statements that have no scope of their own.
  Group,
  /// [expression]
  Evaluate,
  /// [initializer?] As Temporary, but variable() lives to the end of the Block.
  /// With ExtendsTemporaries, so do those of the initializer.
  Define,
  /// [address] In a constructor: a part of the type Source has been built, so
  /// an exception from here on destroys it.
  Constructed,
  /// [condition, statement?, statement?]
  If,
  /// [before test?, condition?, body?, step?] All but the condition are
  /// statements. With TestsLast, the first round runs untested.
  Loop,
  /// [value, body, case...]
  Switch,
  /// [low?, high?] Leads to the Label with the same Number. The default has no
  /// operand.
  Case,
  /// A place in a Block or a Group, told from its function's others by Number.
  Label,
  /// To the Label with the same Number.
  Goto,
  Break,
  Continue,
  /// [value?] For an aggregate, the operand builds it at Result. If variable()
  /// is not null, it has been moved there and is not to be destroyed.
  Return,
  /// [body, handler...]
  Try,
  /// [body] Catches Source, or anything if that is null.
  Handler,
  /// [argument...] Inline PTX. The first Number arguments are outputs, and the
  /// Text of each is its constraint.
  Asm,
};

using symbolic::Operation;
using symbolic::Predicate;

/// What the code around a call does with its result.
enum class Usage : uint8_t { Used, Dropped, Voided };

/// How an argument that is a size in bytes is written.
enum class SizeForm : uint8_t {
  Unknown,
  WithSizeof,     ///< n * sizeof(float)
  Count,          ///< rows * columns, of variables that count things
  ParameterCount, ///< The same, but a caller may have put bytes into one
};

enum Flag : uint16_t {
  /// Store, Copy: it gives a new object its first value, so the target is no
  /// place that the user wrote.
  Initializes = 1 << 0,
  YieldsAddress = 1 << 1,
  YieldsOld = 1 << 2,
  YieldsValue = 1 << 3,
  ExtendsTemporaries = 1 << 4,
  HasObject = 1 << 5,
  /// Call: the object's own class decides what runs.
  IsVirtual = 1 << 6,
  /// Copy, Call: it copies an object that has a destructor, member by member.
  CopiesOwner = 1 << 7,
  /// Allocate, Delete.
  IsArray = 1 << 8,
  /// Allocate: it gives null where it would have thrown.
  MayGiveNull = 1 << 9,
  TestsLast = 1 << 10,
  /// Switch: it has a case for each enumerator.
  CoversEnum = 1 << 11,
  /// Return: a test's assertion has failed.
  FailsTest = 1 << 11,
  /// Block: the user wrote its braces. Label: the user named it.
  IsWritten = 1 << 12,
  /// Binary: it is a step of a library's, which takes care that it fits.
  IsModelled = 1 << 12,
  /// There is a Label in it, or it is one.
  HoldsLabel = 1 << 13,
  /// Loop: its condition rests on a template's parameter. Binary: its type
  /// does, so its operands have not been converted.
  IsDependent = 1 << 14,
  /// Unknown: a compile error left it.
  IsError = 1 << 15,
};

struct Node {
  Op Is;
  uint8_t Detail = 0;
  uint16_t Flags = 0;
  Origin From = 0;
  /// The token at which to point when speaking of it.
  SourceLocation Loc;
  /// The type of what it gives. Statements have void.
  const Type *Of = nullptr;
  const Type *Source = nullptr;
  const Entity *Named = nullptr;
  int64_t Number = 0;
  StringRef Text;
  ArrayRef<const Node *> Operands;

  const Node *operator[](size_t Index) const {
    CUDA_TIDY_ASSERT(Index < Operands.size());
    return Operands[Index];
  }
  bool has(Flag Wanted) const { return Flags & Wanted; }
  std::optional<int64_t> constant() const {
    return Is == Op::Constant ? std::optional(Number) : std::nullopt;
  }

  const Variable *variable() const { return dyn_cast_or_null<Variable>(Named); }
  const Field *field() const { return dyn_cast_or_null<Field>(Named); }
  const Function *function() const { return dyn_cast_or_null<Function>(Named); }
  Operation operation() const { return Operation(Detail); }
  Predicate predicate() const { return Predicate(Detail); }
  /// One of ThreadIndex, BlockIndex, BlockSize and GridSize.
  models::DeviceOp coordinate() const { return models::DeviceOp(Detail); }
  /// Of a Call. That of any other node is Used.
  Usage usage() const { return Is == Op::Call ? Usage(Detail) : Usage::Used; }
  /// Of an Argument.
  SizeForm sizeForm() const { return SizeForm(Detail); }
  /// Of an Argument: whether its operand is the address of the object.
  bool isByAddress() const { return Of->isReference() || Of->isAggregate(); }

  // The parts of a Call and of a Launch.
  const Node *callee() const { return Operands[0]; }
  const Node *result() const { return Is == Op::Call ? Operands[1] : nullptr; }
  ArrayRef<const Node *> configuration() const { return Operands.slice(1, 4); }
  ArrayRef<const Node *> arguments() const {
    return Operands.drop_front(Is == Op::Call ? 2 : 5);
  }

  // The parts of a Loop.
  const Node *beforeTest() const { return Operands[0]; }
  const Node *test() const { return Operands[1]; }
  const Node *body() const { return Operands[2]; }
  const Node *step() const { return Operands[3]; }
};

/// Visits \p Root, which may be null, and all below it, parents first. \p Visit
/// returns whether to look inside the node.
void walk(const Node *Root, llvm::function_ref<bool(const Node &)> Visit);

/// The Label in \p Root that has \p Number, or null.
const Node *findLabel(const Node &Root, int64_t Number);

/// Whether evaluating \p Root can change anything but its own temporaries.
bool hasSideEffects(const Node &Root);

} // namespace cudatidy::ir
