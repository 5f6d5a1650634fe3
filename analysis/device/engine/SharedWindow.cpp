// Dynamic shared memory lies at the bottom, and static variables are placed
// from the top down as their addresses are taken. The address of another
// block's memory has that block's rank, plus one, in its top byte.

#include "analysis/device/engine/SharedWindow.h"

namespace cudatidy::device {

/// The descriptor of a matrix has room for addresses below this.
constexpr int64_t WindowSize = 1 << 18;
/// The most that any instruction asks for. As much is left between variables.
constexpr int64_t Alignment = 1024;
constexpr int64_t GenericStart = int64_t(0x7F) << 40;

const SharedWindow::Placed *SharedWindow::place(RegionId Id) {
  const Region &About = R.Log.Regions[Id];
  if (const auto *Named = dyn_cast_or_null<ir::Variable>(About.Name);
      Named && Named->Lives == ir::Storage::DynamicShared)
    return &Dynamic.emplace(Placed{Id, Alignment, WindowSize});
  for (const Placed &Each : Statics)
    if (Each.Region == Id)
      return &Each;
  const int64_t Top = Statics.empty() ? WindowSize : Statics.back().Start;
  if (!About.Bytes || *About.Bytes > Top - 3 * Alignment)
    return nullptr;
  const int64_t Start = (Top - *About.Bytes - Alignment) & -Alignment;
  return &Statics.emplace_back(Placed{Id, Start, Start + *About.Bytes});
}

const SharedWindow::Placed *SharedWindow::find(int64_t Address) const {
  for (const Placed &Each : Statics)
    if (Address >= Each.Start - Alignment / 2)
      return Address < Each.End + Alignment / 2 ? &Each : nullptr;
  return Dynamic ? &*Dynamic : nullptr;
}

RegionId SharedWindow::mirrorOf(RegionId Id) {
  RegionId &Mirror = Mirrors[Id];
  if (Mirror == 0) {
    Region Remote{Space::Cluster, R.Log.Regions[Id].Name};
    Remote.Mirrors = Id;
    Mirror = Contents.add(Remote);
  }
  return Mirror;
}

Value SharedWindow::addressOf(const Value &Pointer) {
  if (Pointer.Region <= 0)
    return Value::vague();
  const RegionId Own = R.Log.Regions[Pointer.Region].Mirrors;
  const RegionId Id = Own ? Own : Pointer.Region;
  const Placed *At =
      R.Log.Regions[Id].In == Space::Shared ? place(Id) : nullptr;
  if (!At)
    return Value::vague();
  R.charge(Pointer);
  return advance(Value(Pointer).pointingInto(0),
                 At->Start + (Own ? BytesPerRank : 0));
}

Value SharedWindow::genericAddressOf(const Value &Pointer) {
  return advance(addressOf(Pointer), GenericStart);
}

Value SharedWindow::lose() {
  Contents.havocShared();
  if (Anywhere == 0)
    Anywhere = Contents.add({Space::Shared});
  return Value::vague(Anywhere);
}

Value SharedWindow::pointerAt(const Value &Address) {
  if (Address.IsVague)
    return lose();
  // With an unknown part, the known one may lie anywhere near its variable.
  const Placed *Only = Statics.size() + Dynamic.has_value() != 1 ? nullptr
                       : Dynamic                                 ? &*Dynamic
                                                                 : &Statics[0];
  const Placed *At = nullptr;
  std::optional<int64_t> First;
  for (unsigned Thread = 0; Thread < Address.Terms.width(); ++Thread) {
    if (!Address.isUniform() && R.Now.Running[Thread] == Never)
      continue;
    const int64_t Number = Address.Terms[Thread].Number;
    const Placed *Own = Only ? Only : find(int32_t(Number) % BytesPerRank);
    if (At && Own && Own != At)
      return lose();
    At = At ? At : Own;
    First = First.value_or(Number);
  }
  R.charge(Address);
  if (!At || !First)
    return lose();
  const bool IsRemote = int32_t(*First) >= BytesPerRank;
  return advance(Address, int32_t(*First) - *First - At->Start -
                              (IsRemote ? BytesPerRank : 0))
      .pointingInto(IsRemote ? mirrorOf(At->Region) : At->Region);
}

Value SharedWindow::pointerAtGeneric(const Value &Address) {
  const bool IsShared =
      !Address.IsVague && Address.Terms[0].Number >> 32 == GenericStart >> 32;
  return IsShared ? pointerAt(Address) : Value::vague();
}

Value SharedWindow::inBlock(const Value &Pointer, const Value &Rank) {
  if (Pointer.Region <= 0 || R.Log.Regions[Pointer.Region].In != Space::Shared)
    return lose();
  return addScaled(Pointer, Rank, BytesPerRank)
      .pointingInto(mirrorOf(Pointer.Region));
}

} // namespace cudatidy::device
