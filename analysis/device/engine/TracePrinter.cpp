#include "analysis/device/engine/TracePrinter.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Format.h"
#include <map>

namespace cudatidy::device {

using models::DeviceOp;

namespace {

class TracePrinter {
public:
  TracePrinter(raw_ostream &Out, const Dump &Places, const Trace &Log)
      : Out(Out), Places(Places), Log(Log) {}

  void printSetup(const RunSetup &Given);
  void printEvents();

private:
  void beginLine(unsigned Block, Position Where);
  void print(const Access &Made);
  void print(const Sync &Made);
  void printOperands(const Sync &Made);
  void printThreads(const Guards &Running);
  void printOffsets(const Value &Address, const Guards &Running);
  void printUnknown(Term Offset);
  SmallVector<unsigned> threadsOf(const Guards &Running) const;

  /// Longer lists end in "...".
  static constexpr unsigned MostItems = 6;

  raw_ostream &Out;
  const Dump &Places;
  const Trace &Log;
  std::optional<unsigned> LastBlock;
  /// Unknowns are numbered as they come.
  std::map<uint64_t, unsigned> Unknowns;
};

} // namespace

void TracePrinter::printSetup(const RunSetup &Given) {
  Out << "run of " << Given.Function->Name << " with " << Given.Block[0]
      << " x " << Given.Block[1] << " x " << Given.Block[2] << " threads";
  if (Given.IsBlockGuessed)
    Out << " (guessed)";
  if (Given.From && Given.From->Site)
    Out << ", launched at " << Places.describe(Given.From->Site->Loc);
  if (Given.Tried) {
    Out << ", with trial values";
    for (const auto &[Name, Number] :
         Given.From->Space->witness(*Given.Tried, -1, {}).Values)
      Out << ' ' << Name << '=' << Number;
  }
  if (Given.Sample)
    Out << ", with " << *Given.Sample << " for each unknown size";
  if (Given.For == Purpose::Barriers)
    Out << ", for barriers only";
  if (Given.For == Purpose::Extremes)
    Out << ", for the largest indexes";
  if (Given.For == Purpose::Footprint)
    Out << ", for the last block's footprint";
  Out << '\n';
}

void TracePrinter::beginLine(unsigned Block, Position Where) {
  if (std::exchange(LastBlock, Block) != Block) {
    if (const std::optional<Triple> &Index = Log.Blocks[Block])
      Out << "  block (" << (*Index)[0] << ',' << (*Index)[1] << ','
          << (*Index)[2] << ")\n";
    else
      Out << "  any block\n";
  }
  Out << "    " << Places.describe(Where.At->Loc) << ": ";
}

SmallVector<unsigned> TracePrinter::threadsOf(const Guards &Running) const {
  return llvm::filter_to_vector(llvm::seq(Log.threads()), [&](unsigned Thread) {
    return Running[Thread] != Never;
  });
}

void TracePrinter::printThreads(const Guards &Running) {
  const SmallVector<unsigned> Threads = threadsOf(Running);
  Out << " by " << (Threads.size() == 1 ? "thread " : "threads ");
  unsigned Items = 0;
  for (size_t First = 0, Last = 0; First < Threads.size(); First = ++Last) {
    while (Last + 1 < Threads.size() && Threads[Last + 1] == Threads[Last] + 1)
      ++Last;
    Out << (Items ? "," : "");
    if (++Items > MostItems) {
      Out << "...";
      break;
    }
    Out << Threads[First];
    if (Last > First)
      Out << '-' << Threads[Last];
  }
  Out << (isDecided(Running) ? "\n" : " if unknowns allow\n");
}

void TracePrinter::printUnknown(Term Offset) {
  if (!Offset.isKnown())
    Out << (Offset.Data ? "data" : "unknown")
        << Unknowns.try_emplace(Offset.unknownPart(), Unknowns.size() + 1)
               .first->second
        << '+';
}

/// Prints a line in `t`, the thread's number, or else the first few offsets.
void TracePrinter::printOffsets(const Value &Address, const Guards &Running) {
  const SmallVector<unsigned> Threads = threadsOf(Running);
  if (Threads.empty())
    return;
  const Term First = Address.Terms[Threads[0]];
  const int64_t Slope = Threads.size() == 1
                            ? 0
                            : (Address.Terms[Threads[1]] - First).Number /
                                  (Threads[1] - Threads[0]);
  auto OnLine = [&](int64_t Thread) {
    return First + Term::known(Slope) * Term::known(Thread - Threads[0]);
  };
  if (llvm::all_of(Threads, [&](unsigned Thread) {
        return Address.Terms[Thread] == OnLine(Thread);
      })) {
    printUnknown(First);
    const int64_t Start = OnLine(0).Number;
    if (Slope != 0)
      Out << Slope << "*t" << (Start > 0 ? "+" : "");
    if (Slope == 0 || Start != 0)
      Out << Start;
    return;
  }
  for (const unsigned Thread : ArrayRef(Threads).take_front(MostItems)) {
    Out << (Thread == Threads[0] ? "" : ",");
    printUnknown(Address.Terms[Thread]);
    Out << Address.Terms[Thread].Number;
  }
  Out << (Threads.size() > MostItems ? ",..." : "");
}

static StringRef nameOf(Space In) {
  switch (In) {
  case Space::Local:
    return "local";
  case Space::Shared:
    return "shared";
  case Space::Cluster:
    return "cluster";
  case Space::Global:
    return "global";
  case Space::Heap:
    break;
  }
  return "heap";
}

void TracePrinter::print(const Access &Made) {
  beginLine(Made.Block, Made.Where);
  const Region &About = Log.Regions[Made.Address.Region];
  Out << (Made.Async == Queue::None ? "" : "asynchronous ")
      << (Made.Kind == AccessKind::Read    ? "read "
          : Made.Kind == AccessKind::Write ? "write "
                                           : "atomic ")
      << nameOf(About.In) << ' ';
  if (About.Name)
    Out << About.Name->Name;
  else
    Out << '#' << Made.Address.Region;
  Out << ", " << Made.Size << (Made.Size == 1 ? " byte at " : " bytes at ");
  printOffsets(Made.Address, Made.Running);
  printThreads(Made.Running);
}

/// Empty for the events that hold a group of threads in one place.
static StringRef nameOf(Sync::Kind Is) {
  static constexpr std::pair<Sync::Kind, llvm::StringLiteral> Names[] = {
      {Sync::Fence, "fence"},
      {Sync::ProxyFence, "proxy fence"},
      {Sync::GridWait, "wait for the previous grid"},
      {Sync::Commit, "commit"},
      {Sync::Drain, "wait for all but so many groups"},
      {Sync::NamedArrive, "arrive at barrier"},
      {Sync::NamedSync, "wait at barrier"},
      {Sync::Init, "initialise"},
      {Sync::Arrive, "arrive on"},
      {Sync::Expect, "expect bytes on"},
      {Sync::Landing, "bring bytes to"},
      {Sync::Wait, "wait on"}};
  for (const auto &[Kind, Name] : Names)
    if (Kind == Is)
      return Name;
  return "";
}

void TracePrinter::printOperands(const Sync &Made) {
  if (const ir::Entity *Name = Log.Regions[Made.Says.Object.Region].Name)
    Out << ' ' << Name->Name << " at";
  if (Made.isSignal()) {
    Out << ' ';
    printOffsets(Made.Says.Object, Made.Running);
  }
  if (!Made.isSignal() && Made.Is != Sync::Drain)
    return;
  Out << ": ";
  if (Made.Says.Count.IsVague)
    Out << '?';
  else
    printOffsets(Made.Says.Count, Made.Running);
}

void TracePrinter::print(const Sync &Made) {
  beginLine(Made.Block, Made.Where);
  if (const StringRef Name = nameOf(Made.Is); !Name.empty()) {
    Out << Name;
    printOperands(Made);
    return printThreads(Made.Running);
  }
  if (Made.Is != Sync::WarpOperation)
    Out << (Made.Is == Sync::Presumed ? "presumed barrier" : "barrier");
  else if (Made.Op == DeviceOp::WarpBarrier)
    Out << "barrier";
  else
    Out << (models::isShuffle(Made.Op) ? "shuffle" : "vote");
  if (Made.holdsBlock())
    Out << (Made.HoldsCluster ? " of the cluster" : " of the block");
  else
    Out << " of " << Made.Width << " lanes";
  if (Made.Mask && Made.Mask->constant())
    Out << " with mask " << llvm::format_hex(Made.maskOf(0), 10);
  printThreads(Made.Running);
}

void TracePrinter::printEvents() {
  unsigned Printed = 0;
  auto PrintSyncsUpTo = [&](unsigned Count) {
    for (; Printed < Count; ++Printed)
      print(Log.Syncs[Printed]);
  };
  for (const Access &Made : Log.Accesses) {
    PrintSyncsUpTo(Made.Syncs);
    print(Made);
  }
  PrintSyncsUpTo(Log.Syncs.size());
  if (Log.End != Ending::Finished)
    Out << (Log.End == Ending::Trapped ? "  trapped\n" : "  cut off\n");
}

void printRun(raw_ostream &Out, const Dump &Places, const RunSetup &Given,
              const Trace &Log) {
  TracePrinter Printer(Out, Places, Log);
  Printer.printSetup(Given);
  Printer.printEvents();
}

} // namespace cudatidy::device
