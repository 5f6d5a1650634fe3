#include "analysis/device/checkers/Footprints.h"

namespace cudatidy::device {

template <typename Map, typename Key>
static void raise(Map &Ends, Key Of, int64_t End) {
  int64_t &Known = Ends.insert({Of, End}).first->second;
  Known = std::max(Known, End);
}

Footprint::Footprint(RunRecord Given) : Record(std::move(Given)) {
  const Trace &Log = Record.Log;
  for (const Access &Made : Log.Accesses) {
    const Region &About = Log.Regions[Made.Address.Region];
    const bool IsBuffer = About.In == Space::Global && Made.Address.Region != 0;
    if (IsBuffer && !About.Bytes)
      Buffers.try_emplace(Made.Address.Region,
                          About.Name ? Buffer(About.Name) : Made.Where.At);
    const Buffer Into = bufferOf(Made);
    unsigned &Count = Counts[Made.Where.At];
    std::optional<int64_t> End;
    for (unsigned Thread = 0; Thread < Log.threads(); ++Thread) {
      const Term At = Made.Address.Terms[Thread];
      if (Made.Running[Thread] == Never)
        continue;
      ++Count;
      if (!At.Data)
        End =
            std::max(End.value_or(INT64_MIN), int64_t(At.digest() + Made.Size));
    }
    if (End && IsBuffer)
      raise(EndsByAccess, Made.Where.At, *End);
    if (End && Into)
      raise(Ends, Into, *End);
    if (Into && !Made.Address.isKnown())
      Inexact.insert(Into);
  }
  // Code out of sight may go farther than what is seen:
  //   BlockLoad(storage).Load(in + first, items);    halo = in[first - 1];
  for (const PointerEvent &Event : Log.PointerEvents)
    if ((Event.Is == PointerEvent::Escape ||
         Event.Is == PointerEvent::ConstEscape) &&
        Event.At->Is == ir::Op::Call)
      Ends.erase(Buffers.lookup(Event.Region));
  // So may the rounds that were not run:
  //   for (int row = warp; row < rows; row += warps) sum(starts[row]);
  for (const RegionId Each : Log.CutShort)
    Ends.erase(Buffers.lookup(Each));
}

Footprint::Buffer Footprint::bufferOf(const Access &Made) const {
  return Buffers.lookup(Made.Address.Region);
}

// A test of unknowns that is the same for all threads, and in another block
// too, sets none of them apart:
//   for (int k = 0; k < depth; ++k) sum += in[row * depth + k];
bool Footprint::isSure(const Access &Made, unsigned Thread,
                       const Footprint &Other) const {
  const Logic &Facts = Record.Facts;
  const Guard When = Made.Running[Thread];
  if (isDecided(When))
    return When == Always;
  if (Facts.has(When, Logic::OnVague) || Facts.has(When, Logic::OnData) ||
      Made.IsInDoubtfulRound || llvm::any_of(Made.Running, [&](Guard G) {
        return G != When && G != Never;
      }))
    return false;
  const uint64_t Tests = Facts.fingerprintOf(When);
  return llvm::any_of(Other.log().Accesses, [&](const Access &Again) {
    return Again.Where.At == Made.Where.At &&
           Other.Record.Facts.fingerprintOf(Again.Running[0]) == Tests;
  });
}

std::optional<Footprint::Touch>
Footprint::firstPast(Buffer Into, int64_t End, const Footprint &Other) const {
  for (const Access &Made : log().Accesses) {
    if (bufferOf(Made) != Into)
      continue;
    for (unsigned Thread = 0; Thread < log().threads(); ++Thread)
      if (const Term At = Made.Address.Terms[Thread];
          Made.Running[Thread] != Never && !At.Data &&
          int64_t(At.digest()) >= End) {
        if (isSure(Made, Thread, Other))
          return Touch{&Made, Thread};
        break;
      }
  }
  return std::nullopt;
}

const Access *Footprint::lastThreadsWrite() const {
  for (const Access &Made : log().Accesses)
    if (Made.Kind != AccessKind::Read && EndsByAccess.contains(Made.Where.At) &&
        Made.Running[log().threads() - 1] != Never)
      return &Made;
  return nullptr;
}

std::optional<int64_t> Footprint::endOf(const ir::Node *At) const {
  const auto Found = EndsByAccess.find(At);
  return Found == EndsByAccess.end() ? std::nullopt
                                     : std::optional(Found->second);
}

bool Footprint::isAlikeUpTo(Touch Seen, const Footprint &Whole) const {
  const size_t Index = Seen.Made - log().Accesses.data();
  if (Index >= Whole.log().Accesses.size() || log().Shape != Whole.log().Shape)
    return false;
  for (const auto [Own, Its] :
       llvm::zip(ArrayRef(log().Accesses).take_front(Index + 1),
                 Whole.log().Accesses))
    if (Own.Where.At != Its.Where.At ||
        zipWith([](Guard A, Guard B) { return (A == Never) != (B == Never); },
                Own.Running, Its.Running) != false)
      return false;
  const Value &Own = Seen.Made->Stored,
              &Its = Whole.log().Accesses[Index].Stored;
  return Own.IsVague || Own.Terms[Seen.Thread] == Its.Terms[Seen.Thread];
}

} // namespace cudatidy::device
