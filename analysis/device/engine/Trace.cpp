// Puts threads and addresses of a run into the terms of the source.

#include "analysis/device/engine/Trace.h"
#include "llvm/Support/MathExtras.h"

namespace cudatidy::device {

std::string Region::nameOf(Term Offset) const {
  if (!Name || !Offset.isKnown())
    return "";
  std::string Text = Name->Name.str();
  int64_t Rest = Offset.Number - NameOffset;
  auto Index = [&](const ir::Type *Element) {
    const int64_t Whole = llvm::divideFloorSigned(Rest, Element->size());
    Text += "[" + std::to_string(Whole) + "]";
    Rest -= Whole * Element->size();
    return Element;
  };
  const ir::Type *Of = Name->Of;
  if (const auto *Variable = dyn_cast<ir::Variable>(Name);
      Variable && Variable->Lives == ir::Storage::Parameter && Of->isPointer())
    Of = Index(Of->Element);
  while (Of->Is == ir::Type::Array)
    Of = Index(Of->Element);
  if (Of->Is == ir::Type::Record && !Of->layout().IsUnion)
    for (const ir::Field *Member : Of->layout().Fields)
      if (Member->Offset == Rest && !Member->Name.empty() &&
          !Member->Name.starts_with("__"))
        return Text + "." + Member->Name.str();
  return Text;
}

Triple Trace::indexOf(unsigned Thread) const {
  const unsigned Rank = rankOf(Thread);
  return {Rank % Shape[0], Rank / Shape[0] % Shape[1],
          Rank / (Shape[0] * Shape[1])};
}

bool Trace::isInFirstCluster(unsigned Block) const {
  return Cluster && Blocks[Block] &&
         std::equal(Blocks[Block]->begin(), Blocks[Block]->end(),
                    Cluster->begin(), std::less());
}

std::optional<unsigned> Trace::rankInCluster(unsigned Block) const {
  const std::optional<Triple> &Index = Blocks[Block];
  if (isAloneInCluster() || Index == Triple{})
    return 0;
  if (!Cluster || !Index)
    return std::nullopt;
  unsigned Rank = 0;
  for (const unsigned Axis : {2, 1, 0})
    Rank = Rank * (*Cluster)[Axis] + (*Index)[Axis] % (*Cluster)[Axis];
  return Rank;
}

Witness Trace::witness(Position Where, unsigned Thread, unsigned Block) const {
  Witness Result{Where.At, {}, indexOf(Thread), Blocks[Block]};
  for (unsigned Call = Where.Caller; Call != 0; Call = Calls[Call].Caller)
    Result.Calls.push_back(Calls[Call].At);
  return Result;
}

Witness Trace::witness(const Access &Made, unsigned Thread) const {
  Witness Result = witness(Made.Where, Thread, Made.Block);
  Result.Writes = Made.Kind != AccessKind::Read;
  Result.Size = Made.Size;
  Result.Extent = Regions[Made.Address.Region].Bytes.value_or(0);
  if (!Made.Address.Terms[Thread].isKnown())
    return Result;
  const unsigned Width =
      std::max({Made.Address.Terms.width(), Made.Running.width(), Thread + 1});
  for (const int Step : {0, -4, -3, -2, -1, 1, 2, 3, 4})
    if (const unsigned Other = Thread + Step;
        Other < Width && Made.Address.Terms[Other].isKnown() &&
        llvm::is_contained({Always, Made.Running[Thread]}, Made.Running[Other]))
      Result.Nearby.push_back(
          {rankOf(Other), Made.Address.Terms[Other].Number});
  return Result;
}

bool isPresent(const Logic &Facts, const Guards &Running, unsigned Thread,
               bool AllowLengthGuard) {
  const Guard G = Running[Thread];
  return G == Always ||
         (AllowLengthGuard && G != Never && !Running.isUniform() &&
          !Facts.has(G, Logic::OnVague) && !Facts.has(G, Logic::OnEquality));
}

} // namespace cudatidy::device
