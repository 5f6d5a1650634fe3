// What the host engine found. Ask with `Analysis::get<HostFacts>()`.

#pragma once

#include "analysis/Launch.h"
#include "analysis/host/MisuseFacts.h"
#include "analysis/ir/Site.h"
#include "analysis/models/Function.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Allocator.h"

namespace cudatidy::host {

using ir::Site;

/// A resource or a buffer, as a message may speak of it.
struct Subject {
  std::string Name; ///< Empty if it has none.
  StringRef Noun;
  models::Family Family = models::Family::None;
  const Site *Made = nullptr; ///< Null if it came from outside.
};

enum class Loss : uint8_t {
  Dropped,     ///< Never stored.
  Overwritten, ///< The last pointer was assigned to.
  Scope,       ///< The last pointer went out of scope.
  Container,   ///< What held the last pointer was freed.
  Destructor,  ///< The object that held it ended.
  ProgramEnd,
};

struct Leak {
  Subject What;
  /// The step of Made that is to blame: one leak is reported for each.
  const Site *Anchor;
  const Site *Lost;
  Loss How;
  /// The variable that held it, in the function that loses it.
  const ir::Variable *Variable = nullptr;
  /// For a member that its owner's clean-up forgets.
  const ir::Field *Member = nullptr;
  /// It is made in every round of this loop and only the last is released.
  const ir::Node *Loop = nullptr;
  const Site *LastReleased = nullptr;
  /// Each path that loses it has met a failure, or throws.
  bool IsOnlyOnFailure = false;
  /// If Lost is a `throw`: the same, in the callee that holds it.
  const Site *Thrown = nullptr;
};

struct UseAfterRelease {
  Subject What;
  const Site *Released, *Used;
  bool IsRelease;
  /// It came from outside this loop, and was released in an earlier round.
  const Site *Loop = nullptr;
  const Site *ShallowCopy = nullptr;
};

/// A release on a path that skipped the creation.
struct UncreatedRelease {
  Subject What;
  const Site *Released;
};

struct WrongRelease {
  enum class Fault : uint8_t { Releaser, Interior, NotAllocated };
  Subject What;
  const Site *Released;
  Fault Is;
};

/// What became of the status of one call, over all paths.
struct StatusFate {
  bool MayFail = false;
  bool Read = false;
  /// Through the runtime's last error.
  bool ReadBack = false;
  /// Some path ends with it unread.
  bool Lost = false;
  /// It is called in a destructor or after a failure.
  bool CleansUp = false;
  const Site *Overwritten = nullptr;
  const Site *ReliedOn = nullptr;
  /// For a read of the last error, a launch whose error it takes.
  const Site *Launch = nullptr;
};

/// What was done for one launch, over all paths from one entry.
struct LaunchDebt {
  const Site *Launch = nullptr;
  std::string Kernel;
  bool ErrorRead = false;
  /// A checked call waited for the kernel.
  bool Checked = false;
  /// Some path that reports success ends with the debt open.
  bool ReachesEnd = false;
  /// The caller, or code that cannot be seen, may pay.
  bool Waived = false;
  /// The last error may hold an older failure.
  bool AfterFailure = false;
  /// A read of the last error while the kernel may still run.
  const Site *EarlyRead = nullptr;
  /// A call that takes the launch's error and drops it.
  const Site *Cleared = nullptr;
  const Site *Waited = nullptr;
};

/// Launch and Read are null if the failure is left to the caller.
struct StaleError {
  const Site *Failed, *Launch, *Read;
};

struct SpaceError {
  enum class Fault : uint8_t {
    DeviceOnHost,
    HostOnDevice,
    SymbolAsAddress,
    AddressAsSymbol,
    CopyKind,
  };
  Subject What;
  const Site *Used;
  Fault Is;
  /// The kernel or the library function, if the host does not touch it itself.
  const ir::Function *User = nullptr;
  /// Where the kernel touches it, or the argument that is the kind.
  const ir::Node *Detail = nullptr;
  /// For a wrong kind: the side that the subject is on, and the kind that both
  /// pointers call for.
  bool IsOnDevice = false;
  std::optional<models::CopyKind> RightKind;
};

struct SizeError {
  enum class Fault : uint8_t { TooLarge, MissingSizeof };
  Subject What;
  const Site *Used;
  Fault Is;
  const ir::Type *Element;
  std::optional<int64_t> Needed, Available;
};

struct Hazard {
  enum class Fault : uint8_t {
    HostRead,
    HostWrite,
    HostRelease,
    OtherStream,
    /// A library that knows nothing of streams is given it.
    Unordered,
    ElapsedTime,
    LostOutput,
  };
  Subject What;
  const Site *Queued, *Used;
  Fault Is;
  bool QueuedWrites = false;
  bool IsCallback = false;
};

struct BadLaunch {
  enum class Fault : uint8_t {
    Swapped,
    BlockSize,
    BlockAxis,
    GridAxis,
    LaunchBounds,
    /// The grid is no multiple of the cluster, whose size is the limit.
    RaggedCluster,
    NoShared,
    TooMuchShared,
  };
  const Site *Launch;
  const ir::Function *Kernel;
  Fault Is;
  int64_t Number = 0, Limit = 0;
  unsigned Axis = 0;
  /// The launch bounds, or an access to the shared memory.
  SourceLocation Detail;
  /// The grid would do as the block.
  bool FitsSwapped = false;
  /// Empty if it does not depend on the input.
  std::optional<InputWitness> Input;
};

/// A size that wraps in 32 bits on the host.
struct SizeOverflow {
  /// The product, or the conversion from a wider type.
  const ir::Node *Narrow;
  const Site *Used;
  int64_t Number;
  InputWitness Input;
};

/// A copy from device memory that nothing has written.
struct UnfilledRead {
  Subject What;
  const Site *Read;
};

struct HostFacts {
  std::vector<Leak> Leaks;
  std::vector<UseAfterRelease> UsesAfterRelease;
  std::vector<UncreatedRelease> UncreatedReleases;
  std::vector<WrongRelease> WrongReleases;
  /// The calls that release something rightly, perhaps on another path.
  llvm::DenseSet<const ir::Node *> RightReleases;
  /// A call that no path reaches has no entry.
  llvm::MapVector<const ir::Node *, StatusFate> Statuses;
  std::vector<LaunchDebt> Debts;
  std::vector<StaleError> StaleErrors;
  std::vector<SpaceError> SpaceErrors;
  std::vector<SizeError> SizeErrors;
  std::vector<Hazard> Hazards;
  std::vector<WrongStream> WrongStreams;
  std::vector<WrongDevice> WrongDevices;
  std::vector<BadCapture> BadCaptures;
  std::vector<ForbiddenCall> ForbiddenCalls;
  std::vector<BadLayout> BadLayouts;
  std::vector<EarlyAccess> EarlyAccesses;
  std::vector<BadLaunch> BadLaunches;
  std::vector<SizeOverflow> SizeOverflows;
  std::vector<UnfilledRead> UnfilledReads;
  /// Without repeats, in a stable order.
  std::vector<Launch> Launches;

  /// Holds the sites.
  llvm::BumpPtrAllocator Arena;
};

} // namespace cudatidy::host
