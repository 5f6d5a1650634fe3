// All that the host engine knows at one point of one path.

#pragma once

#include "analysis/host/Assumptions.h"
#include "analysis/host/Object.h"

namespace cudatidy::host {

struct Cell {
  Value Place, Held;
};

/// The places that have been written, with those of one root side by side.
class Cells {
public:
  Value find(Value Place) const;
  void set(Value Place, Value Held);
  ArrayRef<Cell> under(Value Root) const;
  ArrayRef<Cell> all() const { return Sorted; }
  /// Removes and returns the cells under \p Root for which \p Goes holds.
  SmallVector<Cell, 4> take(Value Root,
                            llvm::function_ref<bool(const Cell &)> Goes);
  /// \p Ordered must be in the order of all().
  void assign(std::vector<Cell> Ordered) { Sorted = std::move(Ordered); }

  static bool precedes(Value A, Value B) {
    return std::pair(A->Root->Id, A->Id) < std::pair(B->Root->Id, B->Id);
  }

private:
  std::vector<Cell> Sorted;
};

enum class Ownership : uint8_t {
  Ours,
  /// Code that cannot be seen has had it, and may or may not have kept it.
  Lent,
  HandedOn,
};

/// The state of an object, or of an unknown pointer or handle.
struct Resource {
  Value Id;
  Ownership Owner = Ownership::Ours;
  /// Something may have written its memory beyond the first FilledBytes.
  bool Filled = true;
  /// The device may be able to reach it, though it is ordinary host memory.
  bool Pinned = false;
  /// It can for certain.
  bool Registered = false;
  /// `new` is running its constructor.
  bool IsBeingBuilt = false;
  int64_t FilledBytes = 0;
  const Site *ReleasedAt = nullptr;
  unsigned ReleaseTime = 0;
  /// The condition that it was released, where only some joined paths did so.
  Value ReleasedIf = nullptr;
  Value Bytes = nullptr;
  /// A stream's flags, or a handle's pointer mode. Null if unknown.
  Value Mode = nullptr;
  /// The stream that a handle works on. Null if unknown.
  Value Stream = nullptr;
  /// The launch that alone has written it.
  const Site *OnlyWriter = nullptr;

  /// Whether it is, as far as is known, still for us to release.
  bool isOwned() const {
    return Id->object() && Id->object()->Lives == Storage::Acquired &&
           !ReleasedAt && !IsBeingBuilt && Owner != Ownership::HandedOn;
  }
};

/// Something that is true of some of the paths that were joined into one.
struct Pending {
  /// Tells it from others of its kind.
  unsigned Born = 0;
  /// The condition that it is true, or null for always.
  Value When = nullptr;
  const Site *At = nullptr;
};

/// Drops the oldest of \p Items, of which a join may have left any number.
template <typename Item>
void keepNewest(std::vector<Item> &Items, size_t Count) {
  if (Items.size() > Count)
    Items.erase(Items.begin(), Items.end() - Count);
}

struct UnreadStatus : Pending {
  Value Status = nullptr;
  /// What the call made or wrote, or null.
  Value Product = nullptr;
  bool IsRuntime = false;
  bool IsDropped = false;
  /// It is stored where other functions can read it.
  bool IsKept = false;
  const Site *Overwritten = nullptr;
};

/// A failure that the program saw and that is still the runtime's last error.
struct ToleratedFailure : Pending {
  Value Status = nullptr;
  const Site *LaterLaunch = nullptr;
  /// The program tests for this very error.
  bool IsExpected = false;
};

struct OpenLaunch : Pending {
  Value Stream = nullptr;
  bool ErrorTaken = false;
  bool Finished = false;
};

/// The use of a buffer by queued work.
struct Touch {
  Value Address;
  Value Bytes; ///< Null if unknown.
  bool Reads, Writes;
  bool IsAtomic = false;
};

struct Work : Pending {
  /// Its own stream first, then those whose later work must wait for it.
  SmallVector<Value, 2> Streams;
  /// The events that complete only after it.
  SmallVector<Value, 2> Events;
  SmallVector<Touch, 2> Touches;
  const FunctionDecl *Kernel = nullptr;
  /// A kernel's integer arguments, which may choose the part that it touches.
  SmallVector<Value, 2> Numbers;
  /// The event that this work records.
  Value Records = nullptr;
  bool IsCallback = false;
  bool Prints = false;
};

struct Path {
  /// The operands of the expressions that are being evaluated.
  std::vector<Value> Stack;
  Cells Memory;
  Assumptions Known;
  /// Sorted by age.
  std::vector<Resource> Resources;
  /// The objects whose destructors are due.
  std::vector<Value> Alive;

  std::vector<UnreadStatus> Unread;
  std::vector<ToleratedFailure> Tolerated;
  std::vector<OpenLaunch> Launches;
  std::vector<Work> InFlight;
  /// Null while no runtime call has failed.
  Value LastError = nullptr;
  /// The times at which it was last cleared and the host last waited.
  unsigned LastCleared = 0, LastWait = 0;
  /// A stream is being captured, so queued work does not run.
  enum class Capture : uint8_t { Off, ToNewGraph, ToGivenGraph };
  Capture Capturing = Capture::Off;

  /// A call is known to have failed.
  bool Failing = false;
  /// The program is about to end with a failure.
  bool Doomed = false;
  /// A pointer to a resource has gone since leaks were last looked for.
  bool MayHaveLeaked = false;
  bool Overwrote = false;

  void push(Value V) { Stack.push_back(V); }
  Value pop();
  SmallVector<Value, 8> pop(size_t Count);

  const Resource *find(Value Id) const;
  Resource *find(Value Id) {
    return const_cast<Resource *>(std::as_const(*this).find(Id));
  }
  Resource &record(Value Id);

  bool allows(const Pending &Item) const {
    return !Item.When || Known.allows(Item.When);
  }
  /// False if acquiring \p Id is known to have failed.
  bool mayExist(Value Id) const { return Known.truth(Id) != false; }
};

/// The engine takes all the paths through a piece of code together.
using Paths = std::vector<Path>;

void pushAll(Paths &All, Value V);
void popAll(Paths &All);

/// Runs \p Body once for each group of paths that have the same key.
void forEachGroup(Paths &All, llvm::function_ref<Value(Path &)> KeyOf,
                  llvm::function_ref<void(Value, Paths &)> Body);

/// Moves all of \p From to the end of \p To.
void append(Paths &To, Paths &From);

} // namespace cudatidy::host
