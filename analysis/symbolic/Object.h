// What is the same about a variable, an allocation or a handle on every path.

#pragma once

#include "analysis/ir/Site.h"
#include "analysis/models/Function.h"
#include "analysis/symbolic/Term.h"

namespace cudatidy::symbolic {

enum class Storage : uint8_t {
  Local,
  Temporary,
  Global,
  Acquired, ///< An allocation or a handle, which must be released.
  Owned,    ///< The insides of a vector or of a shared pointer.
};

using ir::Site;
struct Tensor;

struct Object {
  bool isInFrame() const {
    return Lives == Storage::Local || Lives == Storage::Temporary;
  }
  bool isOnHeap() const {
    return Lives == Storage::Acquired || Lives == Storage::Owned;
  }

  Storage Lives;
  /// Null for a temporary.
  const ir::Variable *Variable = nullptr;
  /// The function whose variable it is.
  const ir::Function *Within = nullptr;
  /// The type of a variable or a temporary, or of an allocation's elements.
  const ir::Type *Type = nullptr;
  /// How many calls deep its variable is, or the place that gave it its name.
  unsigned Depth = 0;
  /// The times at which it was made, and at which the loop around that began.
  unsigned Born = 0, InLoop = 0;

  models::Family Family = models::Family::None;
  /// Such as "stream" or "device memory".
  StringRef Noun;
  const Site *Made = nullptr;
  /// It is a handle whose work runs on the host.
  bool WorksOnHost = false;
  /// The call from the entry in which it was made had by then skipped the body
  /// of some function.
  bool AfterSkippedCall = false;
  /// The condition that acquiring it succeeded, or null if it must have.
  Value Exists = nullptr;
  /// Set if it holds the elements of a tensor.
  Tensor *Elements = nullptr;
  /// How its size was written.
  enum class Sizing : uint8_t { Unknown, WithSizeof, Count };
  Sizing Sized = Sizing::Unknown;

  /// The place by which the user knows it, and where it was put there.
  Value Holder = nullptr;
  const Site *Stored = nullptr;
  /// The last local variable that was its Holder.
  Value Local = nullptr;
  /// Where an owner of it was copied member by member.
  const Site *Copied = nullptr;
  /// The member or global that has had it since before the entry began.
  const ir::Entity *FoundIn = nullptr;
};

/// What the user calls \p Place, such as "mesh.cells", or "".
std::string nameOfPlace(Value Place);

/// The name of what \p V points to, or of the place that \p V came from.
std::string nameOfValue(Value V);

/// The field that \p Place is or is an element of, else such a variable.
const ir::Entity *holderOf(Value Place);

/// Whether two places differ in nothing but their indexes.
bool haveSameShape(Value A, Value B);

/// Whether they have the same shape, and no two known indexes tell them apart.
bool mayAlias(Value A, Value B);

/// Whether \p Place is \p Start, or is reached from it by members and offsets.
bool isInBuffer(Value Place, Value Start);

/// The array in which \p Place has an unknown index, or null.
Value indexedArray(Value Place);

/// The object of which \p Address is a base class, else itself.
inline Value withoutBases(Value Address) {
  return Address->isBaseClass() ? withoutBases((*Address)[0]) : Address;
}

/// The pointer that \p Address is unless it is null:
///   T *raw() { return empty() ? nullptr : data(); }
inline Value withoutNull(Value Address) {
  for (const unsigned Arm : {1, 2})
    if (Address->Is == Kind::Select && (*Address)[Arm]->integer() == 0)
      return (*Address)[3 - Arm];
  return Address;
}

inline Value withoutOffset(Value Address) {
  return Address->Is == Kind::Offset ? (*Address)[0] : Address;
}

} // namespace cudatidy::symbolic
