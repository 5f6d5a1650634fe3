// What one function does to holders. A holder is a field, in whichever object,
// or a global.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// A size in bytes: a number times some members of the same object.
struct MemberSize {
  int64_t Factor;
  SmallVector<const ir::Field *, 2> Members;

  bool operator==(const MemberSize &Other) const {
    return Factor == Other.Factor && Members == Other.Members;
  }
};

/// The resources that a holder is given.
struct Supply {
  /// Makes this stand for \p Other too. False if they are not of one kind.
  bool join(const Supply &Other);

  /// Describes the first. It holds no term.
  Object Described;
  /// Those with which it was created, or 0 if they are not always the same.
  int64_t Flags = 0;
  std::optional<MemberSize> Bytes;
  /// The device on which they are made, if that is always the same number.
  std::optional<int64_t> Device;
};

struct HolderEffect {
  std::optional<Supply> Given;
  /// It may be given something else, apart from null and from what the same
  /// holder has in another object.
  bool IsBroken = false;
  /// Every path that succeeds leaves a new resource in it.
  bool IsAlwaysFilled = false;
  /// Where what it held before the call is released, or null.
  const Site *Released = nullptr;
  /// Some path releases that and succeeds without putting a new one there.
  bool IsLeftReleased = false;
  /// What it held goes out of sight, or into another holder.
  bool Escapes = false;
  /// The members that change on a path on which it does not.
  llvm::SmallPtrSet<const ir::Field *, 2> ChangedWithout;
};

using HolderEffects = llvm::SmallDenseMap<const ir::Entity *, HolderEffect, 2>;

/// The field or the global that \p Place is, or null.
const ir::Entity *holderAt(Value Place);
/// The holder that has had \p V since before the entry began, or null.
const ir::Entity *formerHolderOf(Value V);

/// Adds a checker that fills \p Out during each entry.
void addMemberObserver(Dispatcher &Events, HolderEffects &Out);

} // namespace cudatidy::host
