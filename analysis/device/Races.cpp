// The writes to each region are indexed by address. Every access is then held
// against the writes to its address that are nearest in program order.

#include "analysis/device/Races.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"

namespace cudatidy::device {
namespace {

/// One thread's part in an access.
struct Touch {
  unsigned Index; ///< Into Trace::Accesses.
  unsigned Thread;
};

class RaceFinder {
public:
  RaceFinder(const Trace &Log, Logic &Facts, std::vector<Fault> &Found);
  void searchRegion(ArrayRef<unsigned> Indexes);
  uint64_t steps() const { return Steps; }

private:
  void searchSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks);
  template <typename Function>
  void forEachCell(const Access &Made, Function Visit);
  void link(Touch Writer, int &Head);
  std::optional<unsigned> dataIndexer(const Access &Made) const;
  uint64_t cellIfDataIs(const Access &Made, unsigned Thread,
                        int64_t Step) const;
  void probeWithData(unsigned Index);
  void holdAgainst(Touch Own, int Newest);
  bool consider(Touch First, Touch Second);
  bool conflicts(Touch First, Touch Second) const;
  Guard unordered(Touch First, Touch Second);
  bool mayBeExclusive(Touch First, Touch Second);
  bool storesOwnValue(Touch Writer, Touch Reader) const;
  bool mayFollowFrom(Guard Skipped, Guard Running);
  void report(Touch First, Touch Second);

  const Trace &Log;
  Logic &Facts;
  std::vector<Fault> &Found;
  /// For each count of synchronizations, how many surely held the whole block.
  std::vector<unsigned> Phases{0};
  unsigned WidestTile = 1;
  uint64_t Steps = 0;

  /// The writes to one cell form a chain from the newest back.
  struct Link {
    Touch Writer;
    int Older;
  };
  std::vector<Link> Links;
  llvm::DenseMap<uint64_t, int> Newest;
  int64_t CellSize = 1;
  bool IsBetweenBlocks = false;
  ArrayRef<unsigned> Span;
  /// The atomics that come straight after a plain read of their region.
  llvm::DenseSet<const Stmt *> Previewed;

  /// How often each pair of places was looked at closely.
  llvm::DenseMap<std::pair<const Stmt *, const Stmt *>, unsigned> Tries;
  llvm::DenseMap<std::pair<unsigned, unsigned>, Guard> Unsynchronized;
};

} // namespace

constexpr unsigned MostTries = 256;

/// An index that data can take in any array worth indexing with data.
constexpr int64_t TypicalData = 2;

/// When a barrier of the block counts. One that only some threads reach has a
/// fault of its own, or the others have exited.
static Guard blockGuardOf(const Sync &Made) {
  if (Made.Width < Sync::WholeBlock)
    return Never;
  return Made.Running.isUniform() ? Made.Running[0] : Always;
}

static uint64_t keyOf(uint64_t Unknown, int64_t Cell) {
  return (Unknown * 0x9E3779B97F4A7C15 + Cell) & (~0ULL >> 2);
}

RaceFinder::RaceFinder(const Trace &Log, Logic &Facts,
                       std::vector<Fault> &Found)
    : Log(Log), Facts(Facts), Found(Found) {
  for (const Sync &Made : Log.Syncs) {
    Phases.push_back(Phases.back() + (blockGuardOf(Made) == Always));
    if (Made.Width < Sync::WholeBlock)
      WidestTile = std::max(WidestTile, Made.Width);
  }
}

void RaceFinder::searchRegion(ArrayRef<unsigned> Indexes) {
  for (const auto [Earlier, Later] : llvm::zip(Indexes, Indexes.drop_front())) {
    const Access &A = Log.Accesses[Earlier], &B = Log.Accesses[Later];
    if (A.Kind == AccessKind::Read && B.Kind == AccessKind::Atomic &&
        A.Block == B.Block && A.Syncs == B.Syncs)
      Previewed.insert(B.Where.At);
  }
  const Access &First = Log.Accesses[Indexes.front()];
  if (Log.Regions[First.Address.Region].In == Space::Global &&
      !Log.BlocksCooperate && First.Block != Log.Accesses[Indexes.back()].Block)
    searchSpan(Indexes, true);
  auto PhaseOf = [&](unsigned Index) {
    const Access &Made = Log.Accesses[Index];
    return std::pair(Made.Block, Phases[Made.Syncs]);
  };
  while (!Indexes.empty()) {
    const ArrayRef<unsigned> Phase = Indexes.take_while(
        [&](unsigned Index) { return PhaseOf(Index) == PhaseOf(Indexes[0]); });
    searchSpan(Phase, false);
    Indexes = Indexes.drop_front(Phase.size());
  }
}

template <typename Function>
void RaceFinder::forEachCell(const Access &Made, Function Visit) {
  constexpr int64_t MostCells = 16;
  const int64_t Cells = std::min((Made.Size - 1) / CellSize + 1, MostCells);
  const unsigned Threads = Log.threads();
  Steps += Threads * Cells;
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    if (Made.Running[Thread] == Never)
      continue;
    const Term Offset = Made.Address.Terms[Thread];
    const int64_t First = Offset.Number >> llvm::Log2_64(CellSize);
    for (int64_t Cell = 0; Cell < Cells; ++Cell)
      Visit(Thread, keyOf(Offset.unknownPart(), First + Cell));
  }
  // In global memory, algorithms that scatter mostly know where not to.
  if (Made.Kind != AccessKind::Read &&
      Log.Regions[Made.Address.Region].In == Space::Shared)
    if (const std::optional<unsigned> Thread = dataIndexer(Made))
      Visit(*Thread, cellIfDataIs(Made, *Thread, TypicalData));
}

/// Writes are entered in order, so each meets the earlier ones. A read meets
/// the earlier ones on the way there, and the later ones on the way back.
void RaceFinder::searchSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks) {
  auto IsRead = [&](unsigned I) {
    return Log.Accesses[I].Kind == AccessKind::Read;
  };
  if (llvm::all_of(Indexes, IsRead))
    return;
  Span = Indexes;
  IsBetweenBlocks = BetweenBlocks;
  uint64_t Sizes = 0;
  for (const unsigned Index : Indexes)
    Sizes |= Log.Accesses[Index].Size;
  CellSize = int64_t(Sizes & -Sizes);

  auto Sweep = [&](const auto &InOrder, bool IsForward) {
    Links.clear();
    Newest.clear();
    for (const unsigned Index : InOrder) {
      if (!IsRead(Index)) {
        forEachCell(Log.Accesses[Index], [&](unsigned Thread, uint64_t Key) {
          int &Head = Newest.try_emplace(Key, -1).first->second;
          if (IsForward && Head >= 0)
            holdAgainst({Index, Thread}, Head);
          link({Index, Thread}, Head);
        });
      } else if (!Links.empty()) {
        forEachCell(Log.Accesses[Index], [&](unsigned Thread, uint64_t Key) {
          if (const auto Entry = Newest.find(Key); Entry != Newest.end())
            holdAgainst({Index, Thread}, Entry->second);
        });
        if (!BetweenBlocks)
          probeWithData(Index);
      }
    }
  };
  Sweep(Indexes, true);
  if (llvm::any_of(Indexes, IsRead))
    Sweep(llvm::reverse(Indexes), false);
}

/// Of a crowd of like writes the first and the last are kept, so that it does
/// not bury the older ones.
void RaceFinder::link(Touch Writer, int &Head) {
  const Access &Made = Log.Accesses[Writer.Index];
  auto IsAlike = [&](int At) {
    if (At < 0)
      return false;
    const Access &Other = Log.Accesses[Links[At].Writer.Index];
    return &Other == &Made ||
           (Other.Kind == AccessKind::Atomic && Made.Kind == Other.Kind &&
            Other.Block == Made.Block);
  };
  if (IsAlike(Head) && IsAlike(Links[Head].Older)) {
    Links[Head].Writer = Writer;
    return;
  }
  Links.push_back({Writer, Head});
  Head = int(Links.size() - 1);
}

/// A thread whose address is one start for all, or for its whole warp, plus
/// data. Threads that start from different places may each keep to their own.
std::optional<unsigned> RaceFinder::dataIndexer(const Access &Made) const {
  std::optional<unsigned> Last;
  for (unsigned Thread = 0; !Made.Address.isKnown() && Thread < Log.threads();
       ++Thread) {
    if (Made.Running[Thread] == Never)
      continue;
    const Term Offset = Made.Address.Terms[Thread];
    const Term Start = Made.Address.Terms[Last.value_or(Thread)];
    const bool BeginsWarp = Thread % WarpSize == 0 &&
                            Thread + 1 < Log.threads() &&
                            Made.Running[Thread + 1] != Never;
    if (!Offset.Data || (!BeginsWarp && (Offset.Number != Start.Number ||
                                         Offset.Symbol != Start.Symbol)))
      return std::nullopt;
    Last = Thread;
  }
  return Last;
}

/// The cell that \p Thread would touch if its data were \p Step.
uint64_t RaceFinder::cellIfDataIs(const Access &Made, unsigned Thread,
                                  int64_t Step) const {
  const Term Start = Made.Address.Terms[Thread];
  return keyOf(Start.Symbol,
               (Start.Number + Step * Made.Address.Multiple) / CellSize);
}

/// A read at an index from data may hit any element of the array that it starts
/// from. It races if others write the first few, whatever the data are.
void RaceFinder::probeWithData(unsigned Index) {
  constexpr int64_t MostProbes = 17;
  const Access &Made = Log.Accesses[Index];
  const std::optional<unsigned> Reader = dataIndexer(Made);
  if (!Reader)
    return;
  SmallVector<int> Heads;
  bool SawOther = false;
  // The first few elements may all be in one wide store of the reader's own.
  for (int64_t Step = 0; Step <= (SawOther ? TypicalData : MostProbes);
       ++Step) {
    const auto Entry = Newest.find(cellIfDataIs(Made, *Reader, Step));
    if (Entry == Newest.end())
      return;
    const Touch Writer = Links[Entry->second].Writer;
    if (Facts.has(Log.Accesses[Writer.Index].Running[Writer.Thread],
                  Logic::OnData))
      return;
    SawOther |= Writer.Thread != *Reader;
    Heads.push_back(Entry->second);
  }
  for (const int Head : Heads)
    holdAgainst({Index, *Reader}, Head);
}

void RaceFinder::holdAgainst(Touch Own, int Newest) {
  constexpr unsigned Nearest = 6;
  const unsigned Block = Log.Accesses[Own.Index].Block;
  unsigned Looked = 0;
  for (int At = Newest; At >= 0 && Looked++ < Nearest; At = Links[At].Older) {
    const Touch Other = Links[At].Writer;
    if (IsBetweenBlocks ? Log.Accesses[Other.Index].Block == Block
                        : Other.Thread == Own.Thread)
      continue;
    if (Other.Index <= Own.Index ? consider(Other, Own) : consider(Own, Other))
      return;
  }
}

/// Whether the two would be a race if they were not ordered.
bool RaceFinder::conflicts(Touch First, Touch Second) const {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const uint64_t DataOfA = A.Address.Terms[First.Thread].Data;
  const uint64_t DataOfB = B.Address.Terms[Second.Thread].Data;
  if (A.IsLocked || B.IsLocked || (DataOfA && DataOfB && DataOfA != DataOfB))
    return false;
  if (A.Kind == AccessKind::Write && B.Kind == AccessKind::Write)
    return !A.Stored.IsVague && !B.Stored.IsVague && A.Size == B.Size &&
           !(A.Stored.Terms[First.Thread] == B.Stored.Terms[Second.Thread]);
  if (A.Kind == AccessKind::Write || B.Kind == AccessKind::Write)
    return true;
  // A look at a value on the way to an atomic may be stale, and so may a poll.
  return A.Kind == AccessKind::Atomic && B.Kind == AccessKind::Read &&
         !B.IsVolatile && !Previewed.contains(A.Where.At);
}

/// The condition under which no synchronization stands between the two.
Guard RaceFinder::unordered(Touch First, Touch Second) {
  const unsigned Begin = Log.Accesses[First.Index].Syncs;
  const ArrayRef<Sync> Between = ArrayRef(Log.Syncs).slice(
      Begin, Log.Accesses[Second.Index].Syncs - Begin);
  if (IsBetweenBlocks || Between.empty())
    return Always;
  auto HoldsBoth = [&](const Sync &Made) {
    ++Steps;
    return Made.Width < Sync::WholeBlock &&
           First.Thread / Made.Width == Second.Thread / Made.Width &&
           Made.Running[First.Thread] != Never &&
           Made.Running[Second.Thread] != Never;
  };
  if (First.Thread / WidestTile == Second.Thread / WidestTile &&
      llvm::any_of(Between, HoldsBoth))
    return Never;
  auto [Entry, IsNew] =
      Unsynchronized.try_emplace({Begin, Between.size()}, Always);
  if (IsNew)
    for (const Sync &Made : Between)
      Entry->second = Facts.both(Entry->second, negate(blockGuardOf(Made)));
  return Entry->second;
}

/// Conditions on different unknowns may pick one thread by design, as
/// `if (mine == largest)` does.
bool RaceFinder::mayBeExclusive(Touch First, Touch Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const Guard OfA = A.Running[First.Thread], OfB = B.Running[Second.Thread];
  if (Facts.implies(OfA, OfB) || Facts.implies(OfB, OfA) ||
      Facts.symbolsOf(OfA) == Facts.symbolsOf(OfB))
    return false;
  if (A.Kind == B.Kind)
    return true;
  const Guard OnlyA = Facts.simplify(OfA, OfB),
              OnlyB = Facts.simplify(OfB, OfA);
  // An update in place under a test of the thread's data is a count gone wrong.
  if (A.Where.At == B.Where.At && Facts.has(OnlyA, Logic::OnData))
    return false;
  return Facts.isSelective(OnlyA) && Facts.isSelective(OnlyB);
}

/// Whether the reader has itself just stored what the writer stores.
bool RaceFinder::storesOwnValue(Touch Writer, Touch Reader) const {
  const Access &Write = Log.Accesses[Writer.Index];
  const Access &Read = Log.Accesses[Reader.Index];
  if (Write.Kind != AccessKind::Write || Read.Kind != AccessKind::Read)
    return false;
  const unsigned Thread = Reader.Thread;
  for (const unsigned Index : llvm::reverse(Span)) {
    const Access &Own = Log.Accesses[Index];
    if (Index < Reader.Index && Own.Block == Read.Block &&
        Own.Kind == AccessKind::Write && Own.Running[Thread] != Never &&
        Own.Address.Terms[Thread] == Write.Address.Terms[Writer.Thread])
      return Own.Where.At == Write.Where.At &&
             (Own.Stored.IsVague ||
              Own.Stored.Terms[Thread] == Write.Stored.Terms[Writer.Thread]);
  }
  return false;
}

/// A barrier that is left out in the last round, say, may be told that round in
/// other terms than the loop's own.
bool RaceFinder::mayFollowFrom(Guard Skipped, Guard Running) {
  Skipped = Facts.simplify(Skipped, Running);
  return Facts.has(Skipped, Logic::OnCount) &&
         !llvm::set_is_subset(Facts.symbolsOf(Skipped),
                              Facts.symbolsOf(Running));
}

bool RaceFinder::consider(Touch First, Touch Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  if (A.Kind == AccessKind::Atomic && B.Kind == AccessKind::Atomic)
    return false;
  Steps += 4;
  unsigned &Tried = Tries[{A.Where.At, B.Where.At}];
  if (Tried >= MostTries || !conflicts(First, Second))
    return false;
  const Guard Unordered = unordered(First, Second);
  if (Unordered == Never)
    return false;
  const Guard Running =
      Facts.both(A.Running[First.Thread], B.Running[Second.Thread]);
  const Guard When = Facts.both(Unordered, Running);
  if (When == Never)
    return false;
  ++Tried;
  if (Facts.has(When, Logic::OnVague) || !Facts.isPossible(When) ||
      mayFollowFrom(Unordered, Running) || mayBeExclusive(First, Second) ||
      storesOwnValue(First, Second) || storesOwnValue(Second, First))
    return false;
  Tried = MostTries;
  report(First, Second);
  return true;
}

void RaceFinder::report(Touch First, Touch Second) {
  const Access &A = Log.Accesses[First.Index], &B = Log.Accesses[Second.Index];
  const Region &About = Log.Regions[A.Address.Region];
  Fault &Race = Found.emplace_back(Fault{
      About.In == Space::Shared ? FaultKind::SharedRace : FaultKind::GlobalRace,
      Log.witness(B, Second.Thread), Log.witness(A, First.Thread)});
  Race.Object = About.Name;
  const Term OfA = A.Address.Terms[First.Thread];
  const Term OfB = B.Address.Terms[Second.Thread];
  Race.Element = About.nameOf(
      OfA.isKnown() && (!OfB.isKnown() || OfA.Number > OfB.Number) ? OfA : OfB);
  if (IsBetweenBlocks)
    return;
  Race.Begin = First.Index;
  Race.End = Second.Index;
  Race.IsWithinWarp = First.Thread / WarpSize == Second.Thread / WarpSize;
  for (const Sync &Made : ArrayRef(Log.Syncs).take_front(A.Syncs))
    if (Made.Width == Sync::WholeBlock && isa<Expr>(Made.At))
      Race.Since = Made.At;
  // A helper that holds only one of the two may have callers that are divided.
  llvm::SmallDenseSet<unsigned> Around{0};
  for (unsigned Call = A.Where.Caller; Call; Call = Log.Calls[Call].Caller)
    Around.insert(Call);
  for (const auto &[Statement, AccessesBefore] : Log.Meetings)
    if (AccessesBefore > First.Index && AccessesBefore <= Second.Index &&
        Around.contains(Statement.Caller))
      Race.Related = Statement.At;
}

uint64_t findRaces(const Trace &Log, Logic &Facts, std::vector<Fault> &Found) {
  llvm::MapVector<RegionId, std::vector<unsigned>> ByRegion;
  for (const auto &[Index, Made] : llvm::enumerate(Log.Accesses)) {
    const Space In = Log.Regions[Made.Address.Region].In;
    if (Made.Address.Region > 0 && (In == Space::Shared || In == Space::Global))
      ByRegion[Made.Address.Region].push_back(Index);
  }
  RaceFinder Finder(Log, Facts, Found);
  for (const auto &[Id, Indexes] : ByRegion)
    Finder.searchRegion(Indexes);
  return Finder.steps();
}

} // namespace cudatidy::device
