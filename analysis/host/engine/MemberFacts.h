// What holds of a member or a global between calls. Each function that writes
// it is run by itself and proposes a fact, and a fact that any of them breaks
// is dropped (Flanagan and Leino, "Houdini", 2001).

#pragma once

#include "analysis/host/engine/MemberEffects.h"

namespace cudatidy::host {

class MemberFacts {
public:
  explicit MemberFacts(Session &Main);

  /// What \p Holder has whenever it is not null. Null if that is not known.
  const Supply *supplyOf(const ir::Entity &Holder);
  /// Whether \p Method may misuse a resource of its object with no call at all,
  /// as a getter or an assignment can.
  bool touchesResource(const ir::Function &Method);
  /// Whether \p Method is the only code that could release what \p Member has
  /// when it is called, before it puts something else there, and does not.
  bool mustKeep(const ir::Definition &Method, const ir::Field &Member);
  /// One kind of resource that \p Member may have, if \p Method is an
  /// assignment that must keep it. The member may have other things at other
  /// times.
  std::optional<Supply> overwrittenBy(const ir::Function &Method,
                                      const ir::Field &Member);
  /// Whether its class has a destructor, but releases \p Member only to put a
  /// new resource there, and no other code touches it.
  bool isReleasedOnlyToRefill(const ir::Field &Member);
  /// Whether code of another unit may release what \p Holder has, or keep it.
  bool mayLeaveElsewhere(const ir::Entity &Holder) {
    return mayLeaveThrough(usersElsewhere(Holder, false), Holder);
  }
  /// The same for the code of this unit.
  bool mayLeaveHere(const ir::Entity &Holder) {
    return mayLeaveThrough(usersHere(Holder, false), Holder);
  }
  /// Whether nothing but the constructors of its class writes \p Member.
  bool isSetOnlyAtBirth(const ir::Field &Member);
  /// Whether a function that names it returns an address, as a getter does.
  bool isGivenOut(const ir::Entity &Holder);
  /// A call by which a function of another unit releases it, or null.
  const Site *releaseElsewhere(const ir::Entity &Holder);

  struct Mentions {
    /// The holders that a function's own code names.
    llvm::SmallPtrSet<const ir::Entity *, 8> Named;
    /// Those of them with which it does more than read.
    llvm::SmallPtrSet<const ir::Entity *, 4> Written;
    /// The globals among them, in the order of the code.
    SmallVector<const ir::Variable *, 2> Globals;
  };
  const Mentions &mentionsIn(const ir::Function &Function);

private:
  using Users = ir::Project::Users;
  Users usersHere(const ir::Entity &Holder, bool OnlyWriters);
  Users usersElsewhere(const ir::Entity &Holder, bool OnlyWriters);
  /// Empty if the engine does not come to the end of \p Function.
  std::optional<HolderEffect> effectOf(const ir::Function &Function,
                                       const ir::Entity &Holder);
  bool mayLeaveThrough(const Users &Found, const ir::Entity &Holder);
  std::optional<Supply> infer(const ir::Entity &Holder);
  bool keepsSize(const ir::Field &Member, const MemberSize &Bytes);
  /// The outermost call of \p At, as a site of the main session.
  const Site *adopt(const Site *At);

  Session &Main;
  Coverage Unreported;
  Session Aside;
  HolderEffects Observed;
  std::map<const ir::Function *, std::optional<HolderEffects>> Effects;
  std::map<const ir::Function *, Mentions> Mentioned;
  std::map<const ir::Entity *, std::optional<Supply>> Supplies;
};

} // namespace cudatidy::host
