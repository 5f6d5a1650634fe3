// The writes to each region are indexed by address. Every access is then held
// against the writes to its address that are nearest in program order.

#include "analysis/device/Races.h"
#include "analysis/device/RaceJudge.h"
#include "llvm/ADT/MapVector.h"

namespace cudatidy::device {
namespace {

class RaceFinder {
public:
  RaceFinder(const Trace &Log, Logic &Facts, std::vector<Fault> &Found)
      : Log(Log), Facts(Facts), Judge(Log, Facts, Found) {}
  void searchRegion(ArrayRef<unsigned> Indexes);
  uint64_t steps() const { return Steps + Judge.steps(); }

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

  const Trace &Log;
  Logic &Facts;
  RaceJudge Judge;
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
};

} // namespace

/// An index that data can take in any array worth indexing with data.
constexpr int64_t TypicalData = 2;

static uint64_t keyOf(uint64_t Unknown, int64_t Cell) {
  return (Unknown * 0x9E3779B97F4A7C15 + Cell) & (~0ULL >> 2);
}

void RaceFinder::searchRegion(ArrayRef<unsigned> Indexes) {
  Judge.beginRegion(Indexes);
  const Access &First = Log.Accesses[Indexes.front()];
  if (Log.Regions[First.Address.Region].In == Space::Global &&
      !Log.BlocksCooperate && First.Block != Log.Accesses[Indexes.back()].Block)
    searchSpan(Indexes, true);
  auto PhaseOf = [&](unsigned Index) {
    const Access &Made = Log.Accesses[Index];
    return std::pair(Made.Block, Judge.phaseOf(Made));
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
  const unsigned Shift = llvm::Log2_64(CellSize);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    if (Made.Running[Thread] == Never)
      continue;
    const Term Offset = Made.Address.Terms[Thread];
    const int64_t First = Offset.Number >> Shift;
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
  Judge.beginSpan(Indexes, BetweenBlocks);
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
    if (Other.Index <= Own.Index ? Judge.consider(Other, Own)
                                 : Judge.consider(Own, Other))
      return;
  }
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
