// The values of the host engine: numbers, formulas over unknowns, and
// addresses. Equal terms are one object, so pointers compare them.
//
// A formula is over the integers without bounds. Arithmetic.h builds the
// operations of C++'s types from these.

#pragma once

#include "analysis/ir/Entity.h"
#include "analysis/symbolic/Range.h"
#include "llvm/ADT/DenseSet.h"

namespace cudatidy::symbolic {

struct Object;
struct Term;
using Value = const Term *;

enum class Kind : uint8_t {
  Integer,   ///< Number.
  Symbol,    ///< An unknown from Number to Upper.
  Initial,   ///< What the place [0] has held since the time [1].
  Undefined, ///< What the place [0] holds before its first write.
  Affine,    ///< [0] * Upper + Number, where [0] is no Affine.
  Sum,       ///< [0] * [1] + [2] * [3] ..., by age, with no common factor.
  Operation, ///< The Operator Number of the operands.
  Test,      ///< 1 if Number <= [0] <= Upper, else 0.
  Select,    ///< [0] ? [1] : [2].
  Status,    ///< The value [0], marked as the result of one call.
  Function,
  Object, ///< The address of a variable or an allocation, or a handle.
  Member, ///< The address of a field, or of the Slot Number, in [0].
  Offset, ///< The address [1] bytes after [0], which is no Offset.
};

enum class Operator : uint8_t {
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
  CommonDivisor,
  Ratio,  ///< A division in floating point that is yet to be rounded.
  Real,   ///< Any other number that need not be whole.
  Opaque, ///< Unknown, but the same for the same operands.
  CopyOf, ///< As a default: read the place [0], whose default was [1].
};

/// The members that the engine adds to objects.
enum class Slot : uint8_t {
  /// What places never written hold: in the members of one object, or in all
  /// of a buffer.
  ObjectDefault = 1,
  BufferDefault,
  Pointer, ///< Of a smart pointer, or to a vector's elements.
  Length,  ///< Of a vector, or the count of a shared pointer's owners.
  Deleter,
  Control,
  /// The constructor that built a polymorphic object.
  DynamicType,
  /// The object of which an unknown one is a base class.
  Derived,
  /// Those of models::Ghost follow, in their order.
  FirstGhost,
};

struct Term {
  Kind Is;
  bool HasStatus = false;
  /// A Symbol that stands for a formula, and so may not take every value.
  mutable bool IsBlurred = false;
  /// A Symbol for a size that the caller chooses and a library reports.
  mutable bool IsReportedSize = false;
  /// The nodes in it, up to a limit.
  uint16_t Size = 1;
  /// Younger terms have greater ones.
  unsigned Id = 0;
  int64_t Number = 0, Upper = 0;
  /// A Bloom filter of the terms in it about which a fact can be known.
  uint64_t Mentions = 0;
  const void *Ref = nullptr;
  llvm::ArrayRef<Value> Operands;
  /// For a Member or an Offset the address that it starts from, else itself.
  Value Root = nullptr;
  /// The variable that first held a Symbol.
  mutable const ir::Variable *Name = nullptr;
  /// Its values under the Assumptions that asked last, and their version.
  mutable Range LastRange;
  mutable uint64_t LastVersion = -1;

  Value operator[](size_t Index) const { return Operands[Index]; }
  std::optional<int64_t> integer() const {
    return Is == Kind::Integer ? std::optional(Number) : std::nullopt;
  }
  uint64_t ownBit() const { return uint64_t{1} << Id % 64; }
  /// An unknown that is not computed from other terms.
  bool isInput() const { return Is == Kind::Symbol || Is == Kind::Initial; }
  bool is(Operator Which) const {
    return Is == Kind::Operation && Number == static_cast<int>(Which);
  }
  bool isFraction() const { return is(Operator::Ratio) || is(Operator::Real); }
  bool is(Slot Which) const {
    return Is == Kind::Member && Number == static_cast<int>(Which);
  }
  /// The object that an address points into, or null.
  Object *object() const {
    return Root->Is == Kind::Object
               ? static_cast<Object *>(const_cast<void *>(Root->Ref))
               : nullptr;
  }
  /// What a Function or a Member names. Null for a Slot.
  const ir::Entity *entity() const {
    return Is == Kind::Function || (Is == Kind::Member && !Number)
               ? static_cast<const ir::Entity *>(Ref)
               : nullptr;
  }
  const ir::Function *function() const {
    return Is == Kind::Function ? cast<ir::Function>(entity()) : nullptr;
  }
  /// The member that this is the address of. A base class is none.
  const ir::Field *field() const {
    const auto *Part = dyn_cast_or_null<ir::Field>(entity());
    return Part && !Part->IsBase ? Part : nullptr;
  }
  bool isBaseClass() const {
    return isa_and_nonnull<ir::Field>(entity()) && !field();
  }
  /// Whether computeExactly can give its value from those of its operands.
  bool isIntegerOperation() const {
    return Is == Kind::Operation && !isFraction() && !is(Operator::Opaque) &&
           !is(Operator::CopyOf);
  }
};

/// Calls \p Visit for \p V and for each term in it. \p Visit returns whether to
/// look inside.
void forEachTerm(Value V, llvm::function_ref<bool(Value)> Visit);

/// Makes and owns terms, and keeps them in their simplest form.
class Terms {
public:
  Value integer(int64_t Number) { return make(Kind::Integer, {}, Number); }
  /// A new unknown.
  Value symbol(int64_t Low = Lowest, int64_t High = Highest);
  Value initial(Value Place, Value Time) {
    return make(Kind::Initial, {Place, Time});
  }
  Value undefined(Value Place) { return make(Kind::Undefined, {Place}); }
  Value status(Value Inner);
  Value function(const ir::Function *Function) {
    return make(Kind::Function, {}, 0, 0,
                static_cast<const ir::Entity *>(Function));
  }
  Value object(Object *Described) {
    return make(Kind::Object, {}, 0, 0, Described);
  }

  Value member(Value Base, const ir::Entity *Field) {
    return make(Kind::Member, {Base}, 0, 0, Field);
  }
  Value member(Value Base, Slot Which) {
    return make(Kind::Member, {Base}, static_cast<int>(Which));
  }
  Value offset(Value Base, Value Bytes);
  /// \p Place, which lies within \p From, at the same spot within \p To.
  Value rebase(Value Place, Value From, Value To);

  /// `A + B * Factor`.
  Value add(Value A, Value B, int64_t Factor = 1);
  Value subtract(Value A, Value B) { return add(A, B, -1); }
  Value multiply(Value A, Value B) { return apply(Operator::Multiply, A, B); }
  Value apply(Operator Which, Value A, Value B);
  Value opaque(llvm::ArrayRef<Value> Operands) {
    return make(Kind::Operation, Operands, static_cast<int>(Operator::Opaque));
  }

  Value test(Value V, int64_t Low, int64_t High);
  Value test(Value V, const Range &Within);
  Value negate(Value V) { return test(V, 0, 0); }
  /// 1 or 0.
  Value truthOf(Value V) { return negate(negate(V)); }
  Value equal(Value A, Value B);
  Value less(Value A, Value B) { return test(subtract(A, B), Lowest, -1); }
  Value select(Value Condition, Value IfTrue, Value IfFalse);
  Value both(Value A, Value B) { return select(A, B, integer(0)); }

  /// The Id that the next new term will get.
  unsigned age() const { return Count; }

private:
  Value make(Kind Is, llvm::ArrayRef<Value> Operands, int64_t Number = 0,
             int64_t Upper = 0, const void *Ref = nullptr);

  struct ByContent : llvm::DenseMapInfo<Value> {
    static unsigned getHashValue(Value V);
    static bool isEqual(Value A, Value B);
  };

  llvm::SpecificBumpPtrAllocator<Term> Owned;
  llvm::BumpPtrAllocator Arena;
  llvm::DenseSet<Value, ByContent> All;
  unsigned Count = 0;
};

/// The result of an operator on integers without bounds, if it has one that
/// fits.
std::optional<int64_t> computeExactly(Operator Which, int64_t A, int64_t B);

} // namespace cudatidy::symbolic
