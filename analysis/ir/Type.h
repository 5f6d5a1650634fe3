// The types of the IR: what the engines need to know of a C++ type.

#pragma once

#include "analysis/models/Cuda.h"
#include "analysis/models/DeviceOps.h"
#include "analysis/models/StandardOps.h"
#include "analysis/symbolic/Integers.h"

namespace cudatidy::ir {

struct Field;
struct Function;
class Source;
struct Type;

/// Names the piece of syntax from which a part of the IR was made, for the
/// checks that word a finding or write a fix. Zero stands for none.
using Origin = unsigned;

/// How an object of some type lies in memory.
struct Layout {
  /// False for a type that is incomplete, broken or of variable size, or that
  /// rests on a template's parameter. Size is then a stand-in, so that the
  /// elements of an array still lie apart.
  bool HasSize = false;
  /// At least 1.
  int64_t Size = 1;
  unsigned Alignment = 1;
  /// It, or one of its parts, has a destructor that does something.
  bool NeedsDestruction = false;
  bool IsTriviallyCopyable = false;

  // The rest describes a record.
  bool IsComplete = false;
  bool IsUserCode = false;
  bool IsUnion = false;
  bool IsPolymorphic = false;
  bool HasFriends = false;
  /// The base classes, then the members.
  ArrayRef<const Field *> Fields;
  /// Null for a struct of C. The body of a destructor is only what the user
  /// wrote: after it, each of Fields is destroyed, from the last to the first.
  const Function *Destructor = nullptr;
  /// For a class with a model (Type::Standard), its first two template
  /// arguments, or null where one is no type.
  std::array<const Type *, 2> Arguments{};
};

struct Type {
  enum Kind : uint8_t {
    Void,
    Bool,
    Integer, ///< Also an enumeration.
    Float,
    Pointer,
    Reference,
    /// A library's class that is held as one value, since its members say
    /// nothing: a half, a group of threads, one of CUB's collectives.
    Opaque,
    Array,
    Record,
    Code, ///< The type of a function.
    /// It rests on a template's parameter, is broken, or has no use here. It
    /// is held as one value.
    Unknown,
  };

  Kind Is = Unknown;
  bool IsConst = false;
  bool IsVolatile = false;
  bool IsSigned = false;
  bool IsEnum = false;
  bool IsCharacter = false;
  bool IsRValueReference = false;
  /// It was written as the name of a typedef, as handles are.
  bool IsTypedef = false;
  /// The width of a number, up to 64.
  uint8_t Bits = 64;

  /// The library whose status it is.
  models::Library Status = models::Library::None;
  models::Class Standard = models::Class::Other;
  /// It is the standard deleter or the standard allocator.
  bool IsDefaultPolicy = false;
  bool IsDim3 = false;
  bool IsClosure = false;
  /// An object of it may hold code of the user's.
  bool IsCallable = false;
  std::optional<models::ThreadGroup> Group;

  /// What a pointer or a reference leads to, or what an array holds.
  const Type *Element = nullptr;
  /// Of an array or a `std::array`, if it is known.
  std::optional<int64_t> Length;
  /// The same type with no qualifier and no typedef. Two types are the same if
  /// these are.
  const Type *Canonical = this;
  Origin From = 0;

  bool isPointer() const { return Is == Pointer; }
  bool isReference() const { return Is == Reference; }
  bool isInteger() const { return Is == Integer || Is == Bool; }
  bool isArithmetic() const { return isInteger() || Is == Float; }
  /// An aggregate is never a value: operations take its address.
  bool isAggregate() const { return Is == Array || Is == Record; }
  bool isScalar() const { return isArithmetic() || isPointer(); }
  /// What a reference refers to, else the type itself.
  const Type *withoutReference() const {
    return isReference() ? Element : this;
  }
  /// What an array of any number of dimensions holds, else the type itself.
  const Type *innermost() const {
    return Is == Array ? Element->innermost() : this;
  }
  /// How to compute with it. What is no number counts as a signed 64-bit one.
  symbolic::NumberType number() const {
    return isArithmetic() ? symbolic::NumberType{Bits, IsSigned, Is == Float}
                          : symbolic::NumberType{};
  }

  /// These two are worked out when they are first asked for, since most types
  /// that a function names are never looked into.
  const Layout &layout() const {
    return Canonical->Laid ? *Canonical->Laid : loadLayout();
  }
  /// The constructors and methods that a record declares.
  ArrayRef<const Function *> methods() const;
  int64_t size() const { return layout().Size; }
  /// Empty where size() is a stand-in.
  std::optional<int64_t> knownSize() const {
    return layout().HasSize ? std::optional(size()) : std::nullopt;
  }

  /// As the user would write it, with no qualifier.
  std::string spelling() const;

  Source *Loader = nullptr;

private:
  const Layout &loadLayout() const;

  mutable const Layout *Laid = nullptr;
  mutable std::optional<ArrayRef<const Function *>> Methods;
};

/// The bases that lead from \p Derived to \p Base, outermost first. Empty if
/// the two are the same, and missing if they are not related.
std::optional<SmallVector<const Field *, 2>> pathToBase(const Type &Derived,
                                                        const Type &Base);

/// A member of \p Class, or of a base that has its address. Null if none.
const Field *memberNamed(const Type &Class, StringRef Name);

} // namespace cudatidy::ir
