// Keeps the values that threads pass to one another through memory.

#include "analysis/device/engine/Memory.h"

namespace cudatidy::device {

constexpr int64_t BytesPerEntry = 64, LargestCell = 16;

/// Leaves out the keys that DenseMap reserves.
static uint64_t keyOf(Term Offset) { return Offset.digest() & (~0ULL >> 2); }

/// The bits, in the entry that holds \p Offset, of the bytes up to \p End.
static uint64_t bytesIn(int64_t Offset, int64_t End) {
  return llvm::maskTrailingOnes<uint64_t>(std::min(End - Offset, BytesPerEntry))
         << Offset % BytesPerEntry;
}

static int64_t nextEntry(int64_t Offset) {
  return (Offset / BytesPerEntry + 1) * BytesPerEntry;
}

RegionId Memory::add(Region New, std::optional<int64_t> FirstUnwritten) {
  Log.Regions.push_back(New);
  States.emplace_back().FirstUnwritten =
      New.In == Space::Shared && IsSharedWritten ? std::nullopt
                                                 : FirstUnwritten;
  if (New.In != Space::Global)
    renewAll(States.back());
  return RegionId(States.size() - 1);
}

void Memory::beginBlock() {
  IsSharedWritten = false;
  for (auto [Of, About] : llvm::zip(States, Log.Regions)) {
    Of.Cells.clear();
    Of.StoredRanges.clear();
    Of.Version = Of.OlderVersion = 0;
    if (About.In != Space::Shared)
      continue;
    Of = State();
    Of.FirstUnwritten = 0;
    renewAll(Of);
  }
}

void Memory::renewAll(State &Of) {
  Of.Version = Of.OlderVersion = newVersion();
  Of.StoredRanges.clear();
}

void Memory::renewPart(State &Of, const Value &Address, int64_t Size,
                       const Guards &Running) {
  int64_t Begin = INT64_MAX, Last = INT64_MIN;
  for (unsigned Thread = 0; Thread < Address.Terms.width(); ++Thread)
    if (Address.isUniform() || Running[Thread] != Never) {
      Begin = std::min(Begin, Address.Terms[Thread].Number);
      Last = std::max(Last, Address.Terms[Thread].Number);
    }
  if (!llvm::isUInt<48>(Begin) || !llvm::isUInt<48>(Last))
    return renewAll(Of);
  Of.Version = newVersion();
  if (Of.StoredRanges.size() < budget::device::StoredRanges) {
    Of.StoredRanges.emplace_back(Begin, Last + Size);
    return;
  }
  auto &[Low, High] = Of.StoredRanges.back();
  Low = std::min(Low, Begin);
  High = std::max(High, Last + Size);
}

Value Memory::read(const Value &Address, int64_t Size, const Guards &Running) {
  CUDA_TIDY_ASSERT(Address.Region > 0);
  if (Address.IsVague)
    return Value::vague();
  const State &Of = States[Address.Region];
  const uint64_t Salt = mix(Of.Version, Address.Region);
  const uint64_t OlderSalt = mix(Of.OlderVersion, Address.Region);
  auto Unknown = [&](Term Offset) {
    const bool IsOlder =
        Salt != OlderSalt && Offset.isKnown() &&
        llvm::none_of(Of.StoredRanges, [&](std::pair<int64_t, int64_t> Range) {
          return Offset.Number < Range.second &&
                 Offset.Number > Range.first - Size;
        });
    return Term{0, 0, mix(IsOlder ? OlderSalt : Salt, Offset.digest())};
  };
  if (Of.Cells.empty())
    return Value::of(zipWith(Unknown, Address.Terms));

  std::optional<RegionId> Target;
  bool IsVague = false;
  auto Find = [&](Term Offset, Guard G) -> const Cell * {
    const auto Entry = Of.Cells.find(keyOf(Offset));
    const bool IsValid = Entry != Of.Cells.end() &&
                         Entry->second.Size == Size &&
                         Facts.implies(G, Entry->second.When);
    const Cell *Found = IsValid ? &Entry->second : nullptr;
    if (G != Never) {
      const RegionId Own = Found ? Found->Region : 0;
      IsVague |= (Found && Found->IsVague) || Target.value_or(Own) != Own;
      Target = Own;
    }
    return Found;
  };
  const Lanes<const Cell *> Found = zipWith(Find, Address.Terms, Running);
  const Taints Tainted =
      zipWith([](const Cell *C) { return C ? C->Tainted : 0; }, Found);
  if (IsVague)
    return Value::vague().taintedBy(Tainted);
  return Value::of(zipWith([&](const Cell *C,
                               Term At) { return C ? C->Held : Unknown(At); },
                           Found, Address.Terms))
      .pointingInto(Target.value_or(0))
      .taintedBy(Tainted);
}

void Memory::eraseOverlaps(State &Of, Term Offset, int64_t Size) {
  for (int64_t Each = 1; Each <= LargestCell; Each *= 2)
    if (Of.Sizes & Each)
      for (int64_t At = Offset.Number & -Each; At < Offset.Number + Size;
           At += Each)
        Of.Cells.erase(keyOf({At, Offset.Symbol, Offset.Data}));
}

void Memory::write(const Value &Address, int64_t Size, const Value &Stored,
                   const Guards &Running, bool IsWorthKeeping) {
  if (Address.IsVague || Size > budget::device::LargestStore)
    return havoc(Address.Region);
  State &Of = States[Address.Region];
  if (Address.isKnown() && Log.Regions[Address.Region].In == Space::Global)
    renewPart(Of, Address, Size, Running);
  else
    renewAll(Of);
  if (!IsUpdating)
    markWritten(Address, Size, Running);
  const bool Fits = Size <= LargestCell && llvm::isPowerOf2_64(Size);
  // Addresses with different unknown parts may still be the same.
  const uint64_t Base = Address.Terms[0].unknownPart();
  if (std::exchange(Of.Base, Base) != Base || !Fits)
    Of.Cells.clear();
  IsWorthKeeping &= Fits && !Of.HasEscaped;
  if (!IsWorthKeeping && Of.Cells.empty())
    return;
  for (unsigned Thread = 0; Thread < Log.threads(); ++Thread) {
    if (Running[Thread] == Never)
      continue;
    const Term Offset = Address.Terms[Thread];
    if (!IsWorthKeeping || Of.Sizes != uint64_t(Size))
      eraseOverlaps(Of, Offset, Size);
    if (IsWorthKeeping)
      Of.Cells[keyOf(Offset)] = {Stored.Terms[Thread],   Size,
                                 Stored.Region,          Running[Thread],
                                 Stored.Tainted[Thread], Stored.IsVague};
  }
  if (IsWorthKeeping)
    Of.Sizes |= Size;
}

void Memory::markWritten(const Value &Address, int64_t Size,
                         const Guards &Running) {
  State &Of = States[Address.Region];
  for (unsigned Thread = 0; Of.FirstUnwritten && Thread < Log.threads();
       ++Thread) {
    const Term Offset = Address.Terms[Thread];
    if (Running[Thread] == Never)
      continue;
    if (!Offset.isKnown() || !llvm::isUInt<48>(Offset.Number)) {
      Of.FirstUnwritten.reset();
      return;
    }
    const int64_t End = Offset.Number + Size;
    for (int64_t At = Offset.Number; At < End; At = nextEntry(At))
      Of.Written[At / BytesPerEntry] |= bytesIn(At, End);
  }
}

std::optional<int64_t> Memory::firstUnwritten(RegionId Id, int64_t Offset,
                                              int64_t Size) const {
  const State &Of = States[Id];
  if (!Of.FirstUnwritten || !llvm::isUInt<48>(Offset))
    return std::nullopt;
  const int64_t End =
      std::min(Offset + Size, Log.Regions[Id].Bytes.value_or(INT64_MAX));
  for (int64_t At = std::max(Offset, *Of.FirstUnwritten); At < End;
       At = nextEntry(At))
    if (const uint64_t Missing =
            bytesIn(At, End) & ~Of.Written.lookup(At / BytesPerEntry))
      return At - At % BytesPerEntry + llvm::countr_zero(Missing);
  return std::nullopt;
}

void Memory::havoc(RegionId Id, bool MayInitialize) {
  State &Of = States[Id];
  renewAll(Of);
  Of.Cells.clear();
  if (MayInitialize)
    Of.FirstUnwritten.reset();
}

// Buffers that no store has named keep their version, so that a parameter
// block or a flag read before and after is still seen to be the same.
void Memory::havocAll(bool MayInitialize) {
  for (size_t Id = 1; Id < States.size(); ++Id)
    if (States[Id].Version != 0 || States[Id].FirstUnwritten)
      havoc(RegionId(Id), MayInitialize);
}

void Memory::havocShared() {
  IsSharedWritten = true;
  for (const auto [Id, About] : llvm::enumerate(Log.Regions))
    if (About.In == Space::Shared || About.In == Space::Cluster)
      havoc(RegionId(Id));
}

void Memory::forgetUnwrittenInGlobal() {
  for (auto [Of, About] : llvm::zip(States, Log.Regions))
    if (About.In == Space::Global)
      Of.FirstUnwritten.reset();
}

void Memory::escape(RegionId Id) {
  havoc(Id);
  States[Id].HasEscaped = true;
}

} // namespace cudatidy::device
