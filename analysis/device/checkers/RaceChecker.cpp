// The writes to each region are indexed by address. Every access is then held
// against the writes to its address that are nearest in program order.

#include "analysis/device/checkers/Checkers.h"
#include "analysis/device/checkers/Overlaps.h"
#include "analysis/device/checkers/RaceJudge.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy::device {

/// Whether \p Made has too many cells to be indexed by them.
static bool isWide(const Access &Made) {
  constexpr int64_t WidestVector = 16;
  return Made.Async != Queue::None &&
         (Made.Size > WidestVector || Made.Async != Queue::Copies);
}

namespace {

class RaceChecker {
public:
  explicit RaceChecker(Inspection &Run)
      : Log(Run.Log), Facts(Run.Facts), Steps(Run.Steps), Ordered(Run),
        Judge(Run, Ordered), Ranges(Run),
        BlocksCooperate(Log.BlocksCooperate || Ordered.flags().publishes()) {}
  void searchRegion(ArrayRef<unsigned> Indexes);

private:
  void searchSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks);
  void searchWide(ArrayRef<unsigned> Indexes);
  void searchCells(ArrayRef<unsigned> Indexes);
  template <typename Function>
  void forEachCell(const Access &Made, Function Visit);
  void link(ThreadAccess Writer, int &Head);
  std::optional<unsigned> dataIndexer(const Access &Made) const;
  uint64_t cellIfDataIs(const Access &Made, unsigned Thread,
                        int64_t Step) const;
  void tryDataIndexes(unsigned Index);
  void holdAgainst(ThreadAccess Own, int Newest);

  const Trace &Log;
  Logic &Facts;
  uint64_t &Steps;
  Order Ordered;
  RaceJudge Judge;
  Overlaps Ranges;
  const bool BlocksCooperate;

  /// The writes to one cell form a chain from the newest back.
  struct Link {
    ThreadAccess Writer;
    int Older;
  };
  std::vector<Link> Links;
  llvm::DenseMap<uint64_t, int> Newest;
  int64_t CellSize = 1;
  bool IsBetweenBlocks = false;
};

} // namespace

/// An index that data can take in any array worth indexing with data.
constexpr int64_t TypicalData = 2;

static uint64_t keyOf(uint64_t Unknown, int64_t Cell) {
  return (Unknown * 0x9E3779B97F4A7C15 + Cell) & (~0ULL >> 2);
}

void RaceChecker::searchRegion(ArrayRef<unsigned> Indexes) {
  Judge.beginRegion(Indexes);
  const Access &First = Log.Accesses[Indexes.front()];
  if (Log.Regions[First.Address.Region].In == Space::Global &&
      !BlocksCooperate && First.Block != Log.Accesses[Indexes.back()].Block)
    searchSpan(Indexes, true);
  auto PhaseOf = [&](unsigned Index) {
    const Access &Made = Log.Accesses[Index];
    return std::pair(Made.Block, Ordered.phaseOf(Made));
  };
  // An asynchronous access stays for the phases in which it may go on.
  std::vector<unsigned> Span;
  while (!Indexes.empty()) {
    const auto Now = PhaseOf(Indexes.front());
    const ArrayRef<unsigned> Phase = Indexes.take_while(
        [&](unsigned Index) { return PhaseOf(Index) == Now; });
    llvm::erase_if(Span, [&](unsigned Index) {
      const Access &Made = Log.Accesses[Index];
      return Made.Async == Queue::None || Made.Block != Now.first ||
             Ordered.lastPhaseOf(Made) < Now.second;
    });
    llvm::append_range(Span, Phase);
    searchSpan(Span, false);
    Indexes = Indexes.drop_front(Phase.size());
  }
}

template <typename Function>
void RaceChecker::forEachCell(const Access &Made, Function Visit) {
  const int64_t Cells =
      std::min((Made.Size - 1) / CellSize + 1, budget::device::CellsPerAccess);
  const unsigned Threads = Log.threads();
  Steps += Threads * Cells;
  const unsigned Shift = llvm::Log2_64(CellSize);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    if (Made.Running[Thread] == Never)
      continue;
    const Term Offset = Made.Address.Terms[Thread];
    const int64_t First = Offset.Number >> Shift;
    for (int64_t Cell = 0; Cell < Cells; ++Cell)
      Visit(Thread, keyOf(Offset.unknownPart(), First + Cell));
  }
  // A write at an index from data may hit any element of a shared array. In
  // global memory, such indexes are mostly a permutation:
  //   out[order[i]] = in[i];
  if (Made.Kind != AccessKind::Read &&
      Log.Regions[Made.Address.Region].In == Space::Shared)
    if (const std::optional<unsigned> Thread = dataIndexer(Made))
      for (int64_t Data = 1; Data <= TypicalData; ++Data)
        Visit(*Thread, cellIfDataIs(Made, *Thread, Data));
}

void RaceChecker::searchSpan(ArrayRef<unsigned> Indexes, bool BetweenBlocks) {
  if (llvm::all_of(Indexes, [&](unsigned Index) {
        return Log.Accesses[Index].Kind == AccessKind::Read;
      }))
    return;
  Judge.beginSpan(Indexes, BetweenBlocks);
  IsBetweenBlocks = BetweenBlocks;
  searchWide(Indexes);
  searchCells(llvm::filter_to_vector(
      Indexes, [&](unsigned Index) { return !isWide(Log.Accesses[Index]); }));
}

void RaceChecker::searchWide(ArrayRef<unsigned> Indexes) {
  for (const unsigned Wide : Indexes) {
    const Access &A = Log.Accesses[Wide];
    if (!isWide(A))
      continue;
    for (const unsigned Other : Indexes)
      if (const Access &B = Log.Accesses[Other];
          (!isWide(B) || Other > Wide) &&
          (A.Kind != AccessKind::Read || B.Kind != AccessKind::Read))
        Ranges.any(Wide, Other, [&](ThreadAccess Own, ThreadAccess Its) {
          return Wide < Other ? Judge.consider(Own, Its)
                              : Judge.consider(Its, Own);
        });
  }
}

/// Writes are entered in order, so each meets the earlier ones. A read meets
/// the earlier ones on the way there, and the later ones on the way back.
void RaceChecker::searchCells(ArrayRef<unsigned> Indexes) {
  auto IsRead = [&](unsigned I) {
    return Log.Accesses[I].Kind == AccessKind::Read;
  };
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
        if (!IsBetweenBlocks)
          tryDataIndexes(Index);
      }
    }
  };
  Sweep(Indexes, true);
  if (llvm::any_of(Indexes, IsRead))
    Sweep(llvm::reverse(Indexes), false);
}

/// Of a crowd of like writes the first and the last are kept, so that it does
/// not bury the older ones.
void RaceChecker::link(ThreadAccess Writer, int &Head) {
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

/// An atomic shows that threads meet at its elements, however they find them:
///   bins[t] = 0;
///   atomicAdd(&bins[int(t * ratio)], x);
static bool scatters(const Access &Made) {
  return Made.Kind == AccessKind::Atomic &&
         llvm::all_of(Made.Address.Terms,
                      [&](const Term &Each) {
                        return !Each.isKnown() &&
                               Each.Number == Made.Address.Terms[0].Number;
                      }) &&
         !Made.Address.isUniform();
}

/// A thread whose address is one start for all, or for its whole warp, plus
/// data. Threads that start from different places may each keep to their own.
std::optional<unsigned> RaceChecker::dataIndexer(const Access &Made) const {
  if (scatters(Made) && Made.Running[Log.threads() - 1] != Never)
    return Log.threads() - 1;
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
uint64_t RaceChecker::cellIfDataIs(const Access &Made, unsigned Thread,
                                   int64_t Step) const {
  const Term Start = Made.Address.Terms[Thread];
  return keyOf(Start.Data ? Start.Symbol : 0,
               (Start.Number + Step * Made.Address.Multiple) / CellSize);
}

/// A read at an index from data may hit any element of the array that it starts
/// from. It races if others write the first few, whatever the data are:
///   table[t] = t;
///   out[i] = table[in[i]];
void RaceChecker::tryDataIndexes(unsigned Index) {
  const Access &Made = Log.Accesses[Index];
  const std::optional<unsigned> Reader = dataIndexer(Made);
  if (!Reader)
    return;
  SmallVector<int> Heads;
  bool SawOther = false;
  // The first few elements may all be in one wide store of the reader's own.
  for (int64_t Step = 0;
       Step <= (SawOther ? TypicalData : budget::device::DataIndexes); ++Step) {
    const auto Entry = Newest.find(cellIfDataIs(Made, *Reader, Step));
    if (Entry == Newest.end())
      return;
    const ThreadAccess Writer = Links[Entry->second].Writer;
    if (Facts.has(Log.Accesses[Writer.Index].Running[Writer.Thread],
                  Logic::OnData))
      return;
    SawOther |= Writer.Thread != *Reader;
    Heads.push_back(Entry->second);
  }
  for (const int Head : Heads)
    holdAgainst({Index, *Reader}, Head);
}

void RaceChecker::holdAgainst(ThreadAccess Own, int Newest) {
  const unsigned Block = Log.Accesses[Own.Index].Block;
  unsigned Looked = 0;
  for (int At = Newest; At >= 0 && Looked++ < budget::device::NearestWrites;
       At = Links[At].Older) {
    const ThreadAccess Other = Links[At].Writer;
    // A thread can race with a copy of its own.
    const bool IsAsync =
        Other.Index != Own.Index &&
        Log.Accesses[std::min(Own.Index, Other.Index)].Async != Queue::None;
    if (IsBetweenBlocks ? Log.Accesses[Other.Index].Block == Block
                        : Other.Thread == Own.Thread && !IsAsync)
      continue;
    if (Other.Index <= Own.Index ? Judge.consider(Other, Own)
                                 : Judge.consider(Own, Other))
      return;
  }
}

void checkRaces(Inspection &Run) {
  const Trace &Log = Run.Log;
  llvm::MapVector<RegionId, std::vector<unsigned>> ByRegion;
  for (const auto &[Index, Made] : llvm::enumerate(Log.Accesses)) {
    const Space In = Log.Regions[Made.Address.Region].In;
    if (Made.Address.Region > 0 && (In == Space::Shared || In == Space::Global))
      ByRegion[Made.Address.Region].push_back(Index);
  }
  RaceChecker Checker(Run);
  for (const auto &[Id, Indexes] : ByRegion)
    Checker.searchRegion(Indexes);
}

} // namespace cudatidy::device
