// A fault in device code, with its witness and without any wording.

#pragma once

#include "analysis/Launch.h"
#include "analysis/models/Cuda.h"
#include <string>
#include <vector>

namespace cudatidy::device {

using models::MaxThreadsPerBlock;
using models::WarpSize;

/// A size or an index along x, y and z.
using Triple = std::array<unsigned, 3>;

inline unsigned threadsIn(Triple Shape) {
  return Shape[0] * Shape[1] * Shape[2];
}

/// One thread at one place in the code.
struct Witness {
  const ir::Node *At = nullptr;
  /// The calls that lead from the kernel to there, innermost first.
  std::vector<const ir::Node *> Calls;
  Triple Thread{};
  /// Empty if it may be any block.
  std::optional<Triple> Block;
  /// Whether the thread writes there, if the place is an access.
  bool Writes = false;
  /// If At is the call of a wrapper: the instruction or access within that.
  const ir::Node *Inner = nullptr;

  /// A thread by its number in the block, and the byte at which it begins.
  struct Reach {
    unsigned Thread;
    int64_t Offset;
  };
  /// For an access at a known place: this thread's, and then its neighbours'.
  std::vector<Reach> Nearby;
  /// The bytes of that access, and those of its object or 0.
  int64_t Size = 0, Extent = 0;
};

/// The launch under which a fault showed.
struct Setting {
  const ir::Function *Function = nullptr;
  /// Null if no launch is visible, or if the fault does not rest on one.
  const Launch *From = nullptr;
  Triple Block{1, 1, 1};
  bool IsBlockGuessed = false;
  /// The numbers that were put for inputs of the launch, or null.
  std::shared_ptr<const Trial> Tried;
  /// Stands in for every unknown integer parameter.
  std::optional<int64_t> Sample;
};

/// Each kind says what Fault::Main and Fault::Other are.
enum class FaultKind : uint8_t {
  /// Main is at a barrier. Other is at the branch, loop or jump that kept it
  /// from there.
  DivergentBarrier,
  /// Main is at a barrier, and Other has returned.
  ExitBeforeBarrier,
  /// The same, and Other owed the write of Element, which Related reads.
  HarmfulExit,
  /// Other comes first in program order. A barrier before Related orders them.
  SharedRace,
  GlobalRace,
  /// Main touches Element, in an object of Amount bytes that Related made. If
  /// its size is only inferred, Amount is 0.
  OutOfBounds,
  /// The grid leaves out Amount items that Main would write. With 0, it is
  /// empty.
  RoundedDownGrid,
  /// Main touches the address Amount, which is in no object.
  StrayAddress,
  /// Main touches Element, whose address is no multiple of Amount.
  Misaligned,
  /// Main reads Element, and Related uses the value. Other skipped the write.
  UninitializedRead,
  /// Main, on the host, copies Element, which the kernel did not write.
  UnwrittenResult,
  /// Main returns without the store that Other makes before its return. Related
  /// writes the result of the threads that go on.
  UnmarkedExit,
  /// Main tells other blocks that its own is done, and Related then relies on
  /// what Other writes. No barrier, or no fence, comes after that write.
  EarlyTicket,
  UnfencedTicket,
  /// Main's mask, Amount, names Other, which went another way.
  AbsentLane,
  /// Main's mask, Amount, lacks Main itself.
  MaskOmitsCaller,
  /// Main takes a value from lane Amount, which has none. Related uses it.
  AbsentSource,
  /// Main shuffles with the width Amount.
  BadWidth,
  /// Main should come to Amount but wraps, and Related is indexed with it.
  IndexOverflow,
  /// Main allocates, and Related uses the pointer.
  UncheckedAllocation,
  /// Main is given a result that only the first of each Amount threads has, and
  /// Related uses it.
  UndefinedResult,
  /// Main reads Element through the asynchronous proxy, and Other wrote it.
  MissingProxyFence,

  /// Main counts Amount threads for a named barrier, and Other counts Actual.
  CountsDisagree,
  /// Main waits for Amount arrivals and gets Actual. Other set that count.
  MissingArrivals,
  /// Main makes Actual arrivals, where Other has asked for Amount in all.
  SurplusArrivals,
  /// Main may arrive before the use or phase that Other arrived for is over.
  EarlyArrival,
  /// Main expects Amount bytes, and copies bring Actual. Other is the last.
  BytesDisagree,
  /// Main waits for a phase that it has done with. Other is what comes of that.
  StaleParity,
  /// Main uses an mbarrier that Other may not have initialised yet.
  UnreadyBarrier,
  /// Main touches the shared memory of a block that may have exited.
  ClusterExit,
};

/// Whether the fault may come of a block with the wrong number of threads.
inline bool isAboutArrivals(FaultKind Kind) {
  return llvm::is_contained({FaultKind::MissingArrivals,
                             FaultKind::SurplusArrivals,
                             FaultKind::EarlyArrival, FaultKind::BytesDisagree,
                             FaultKind::StaleParity},
                            Kind);
}

inline bool isAboutProtocol(FaultKind Kind) {
  return isAboutArrivals(Kind) || Kind == FaultKind::CountsDisagree ||
         Kind == FaultKind::UnreadyBarrier;
}

/// Whether Fault::Other is where a thread left those that go on to a barrier.
inline bool isAboutBarrier(FaultKind Kind) {
  return Kind == FaultKind::DivergentBarrier ||
         Kind == FaultKind::ExitBeforeBarrier || Kind == FaultKind::HarmfulExit;
}

inline bool isRace(FaultKind Kind) {
  return Kind == FaultKind::SharedRace || Kind == FaultKind::GlobalRace;
}

/// Whether the fault is about which threads come to a place.
inline bool isAboutPresence(FaultKind Kind) {
  return isAboutBarrier(Kind) || Kind == FaultKind::AbsentLane ||
         Kind == FaultKind::AbsentSource;
}

struct Fault {
  FaultKind Kind;
  Witness Main, Other;
  const ir::Node *Related = nullptr;
  /// The variable or parameter that is accessed, and the part of it, such as
  /// `tile[2][0]`. Either may be missing.
  const ir::Entity *Object = nullptr;
  std::string Element;
  int64_t Amount = 0, Actual = 0;
  /// For a race: the last barrier before it, and the numbers of its two
  /// accesses in the run. They tell whether two races have one cause.
  const ir::Node *Since = nullptr;
  unsigned Begin = 0, End = 0;
  /// The two threads are in one warp.
  bool IsWithinWarp = false;
  /// Other is asynchronous, and nothing has waited for it.
  bool IsOtherInFlight = false;
  /// Both are atomics, but one only among the threads of its block.
  bool IsScopeTooNarrow = false;
  /// Other parts of the object were written before this one is read.
  bool IsPartlyWritten = false;
  /// Another access keeps Main's thread out of the object by a test of its
  /// index.
  bool HasGuardedSibling = false;
  /// The object's size rests on a trial value.
  bool IsSizeTrial = false;
  /// Other places in the kernel with the same fault.
  std::vector<const ir::Node *> Siblings;
  /// Empty unless a search found the input under which it shows.
  std::optional<InputWitness> Input;
  Setting Under;

  /// Whether nothing shows that the code is meant for that input.
  bool isLatent() const { return Input && Input->Why == Intent::Unstated; }
};

} // namespace cudatidy::device
