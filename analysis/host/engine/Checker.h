// A checker subscribes to the interpreter's events, owns its part of each
// path's state, and adds what it finds to HostFacts. The interpreter knows no
// checker by name.

#pragma once

#include "analysis/host/HostFacts.h"
#include "analysis/host/engine/Events.h"

namespace cudatidy::host {

class Join;
struct Run;
struct Session;

/// One object serves all the entries of a translation unit. It subscribes to an
/// event by overriding it in public.
class Checker {
public:
  virtual ~Checker() = default;

#define EVENT(Name, Parameters)                                                \
  virtual void Name Parameters {}
#include "analysis/host/engine/Events.def"

protected:
  /// The entry that is being run.
  Run *R = nullptr;
  /// Its place in Path::States.
  unsigned Number = 0;

  friend class Dispatcher;
};

/// A checker that keeps a \p State on each path.
template <typename State> class CheckerWith : public Checker {
public:
  const State &stateOf(const Path &P) const {
    static const State Empty;
    return Number < P.States.size() && P.States[Number]
               ? static_cast<const Box &>(*P.States[Number]).Held
               : Empty;
  }

protected:
  /// The reference holds until \p P is copied.
  State &change(Path &P) {
    if (Number >= P.States.size())
      P.States.resize(Number + 1);
    if (P.States[Number].useCount() != 1)
      P.States[Number] = llvm::makeIntrusiveRefCnt<Box>(stateOf(P));
    return static_cast<Box &>(*P.States[Number]).Held;
  }

private:
  struct Box : CheckerState {
    explicit Box(const State &Held) : Held(Held) {}
    State Held;
  };
};

/// Sends each event to those who have subscribed, in the order of add().
class Dispatcher {
public:
  template <typename Kind, typename... Parts> Kind &add(Parts &&...Given) {
    auto Made = std::make_unique<Kind>(Given...);
    Made->Number = All.size();
#define EVENT(Name, Parameters)                                                \
  if constexpr (!std::is_same_v<decltype(&Kind::Name),                         \
                                decltype(&Checker::Name)>)                     \
    Name##Subscribers.push_back(Made.get());
#include "analysis/host/engine/Events.def"
    return static_cast<Kind &>(*All.emplace_back(std::move(Made)));
  }

  /// \p Entry is null between entries.
  void attach(Run *Entry) {
    for (const std::unique_ptr<Checker> &Each : All)
      Each->R = Entry;
  }

#define EVENT(Name, Parameters)                                                \
  template <typename... Arguments> void Name(Arguments &&...Given) const {     \
    for (Checker *Each : Name##Subscribers)                                    \
      Each->Name(Given...);                                                    \
  }
#include "analysis/host/engine/Events.def"

private:
  std::vector<std::unique_ptr<Checker>> All;
#define EVENT(Name, Parameters) SmallVector<Checker *, 4> Name##Subscribers;
#include "analysis/host/engine/Events.def"
};

} // namespace cudatidy::host
