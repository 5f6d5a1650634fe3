#include "analysis/Launch.h"
#include "analysis/Budgets.h"
#include "analysis/models/Cuda.h"

namespace cudatidy {

std::optional<std::array<unsigned, 3>> Launch::clusterShape() const {
  if (Kernel && !llvm::is_contained(Kernel->description().Cluster, 0))
    return Kernel->description().Cluster;
  return Kernel ? Cluster : std::nullopt;
}

InputSet Launch::inputsOfShape() const {
  InputSet Set = 0;
  for (const LaunchNumber &Axis : llvm::concat<const LaunchNumber>(Grid, Block))
    Set |= Space->Code.inputsOf(Axis.Of);
  return Set;
}

/// The product of the axes, or 0 if one is outside its limit.
static int64_t sizeWithin(ArrayRef<LaunchNumber> Shape,
                          ArrayRef<int64_t> Limits, const Trial &Tried) {
  int64_t Size = 1;
  for (const auto [Axis, Limit] : llvm::zip(Shape, Limits)) {
    const int64_t Along = Axis.under(&Tried).value_or(1);
    Size *= Along < 1 || Along > Limit ? 0 : Along;
  }
  return Size;
}

bool Launch::hasLegalBlock(const Trial &Tried) const {
  const int64_t Threads = sizeWithin(Block, models::MaxBlock, Tried);
  const std::optional<unsigned> Bound =
      Kernel ? Kernel->description().LaunchBound : std::nullopt;
  return Threads > 0 && Threads <= Bound.value_or(models::MaxThreadsPerBlock);
}

bool Launch::hasLegalShape(const Trial &Tried) const {
  return hasLegalBlock(Tried) && sizeWithin(Grid, models::MaxGrid, Tried) > 0;
}

double Launch::threadsUnder(const Trial &Tried) const {
  double Threads = 1;
  for (const LaunchNumber &Axis : llvm::concat<const LaunchNumber>(Grid, Block))
    Threads *= double(Axis.under(&Tried).value_or(1));
  return Threads;
}

bool Launch::isPlausible(const Trial &Tried) const {
  double Bytes = 0;
  for (const LaunchBuffer &Each : Buffers)
    Bytes += double(Each.Bytes.under(&Tried).value_or(0));
  return std::max(threadsUnder(Tried), Bytes) <= budget::inputs::MostBytes;
}

static void visit(const LaunchValue &Given,
                  llvm::function_ref<void(const LaunchValue &)> Visit) {
  Visit(Given);
  for (const auto &[Field, Member] : Given.Members)
    visit(Member, Visit);
}

void Launch::forEachValue(
    llvm::function_ref<void(const LaunchValue &)> Visit) const {
  for (const LaunchValue &Argument : Arguments)
    visit(Argument, Visit);
}

llvm::hash_code Launch::hash(bool WithFormulas) const {
  llvm::hash_code Hash = WithFormulas ? Space->hash() : llvm::hash_code(0);
  auto Add = [&](const LaunchNumber &Number) {
    Hash = llvm::hash_combine(Hash, Number.Exact,
                              Space->Code.hashOf(WithFormulas ? Number.Of : 0));
  };
  llvm::for_each(llvm::concat<const LaunchNumber>(Grid, Block), Add);
  Add(SharedBytes);
  if (Cluster)
    Hash = llvm::hash_combine(Hash, ArrayRef(*Cluster));
  forEachValue([&](const LaunchValue &Given) {
    Add(Given.Integer);
    Add(Given.Offset);
    Hash = llvm::hash_combine(Hash, Given.Buffer, Given.BlockAxis);
    for (const auto &[Field, Member] : Given.Members)
      Hash = llvm::hash_combine(Hash, Field->Offset);
  });
  for (const LaunchBuffer &Buffer : Buffers) {
    Add(Buffer.IsTiedToGrid ? Buffer.Bytes : LaunchNumber());
    Hash = llvm::hash_combine(Hash, Buffer.IsUninitialized, Buffer.FilledBytes,
                              Buffer.ReadBack != nullptr);
  }
  return Hash;
}

void removeRepeats(std::vector<Launch> &All) {
  llvm::DenseSet<llvm::hash_code> Seen;
  llvm::erase_if(All, [&](const Launch &Each) {
    return !Seen.insert(llvm::hash_combine(Each.Kernel, Each.hash(true)))
                .second;
  });
}

static void print(const LaunchNumber &Number, const InputSpace &Space,
                  raw_ostream &Out) {
  if (Number.Exact) {
    Out << *Number.Exact;
    return;
  }
  const InputSet Uses = Space.Code.inputsOf(Number.Of);
  Out << (Uses ? "f(" : "?");
  llvm::interleaveComma(membersOf(Uses), Out,
                        [&](unsigned Index) { Out << "#" << Index; });
  Out << (Uses ? ")" : "");
}

static void print(const LaunchValue &Given, const InputSpace &Space,
                  raw_ostream &Out) {
  if (!Given.Members.empty()) {
    Out << "{";
    llvm::interleaveComma(Given.Members, Out, [&](const auto &Member) {
      Out << Member.first->Name << " = ";
      print(Member.second, Space, Out);
    });
    Out << "}";
  } else if (Given.Buffer) {
    Out << "buffer " << *Given.Buffer << " + ";
    print(Given.Offset, Space, Out);
  } else {
    print(Given.Integer, Space, Out);
  }
}

void print(const Launch &Printed, raw_ostream &Out) {
  const InputSpace &Space = *Printed.Space;
  for (const auto *Shape : {&Printed.Grid, &Printed.Block}) {
    Out << (Shape == &Printed.Grid ? "  grid " : "\n  block ");
    llvm::interleave(
        *Shape, Out, [&](const LaunchNumber &Axis) { print(Axis, Space, Out); },
        " x ");
  }
  Out << "\n  shared bytes ";
  print(Printed.SharedBytes, Space, Out);
  for (auto [Parameter, Given] :
       llvm::zip(Printed.Kernel->Parameters, Printed.Arguments)) {
    Out << "\n  " << Parameter->Name << " = ";
    print(Given, Space, Out);
  }
  for (const auto [Index, Buffer] : llvm::enumerate(Printed.Buffers)) {
    Out << "\n  buffer " << Index << " has ";
    print(Buffer.Bytes, Space, Out);
    Out << " bytes";
    if (Buffer.IsUninitialized)
      Out << ", unwritten from byte " << Buffer.FilledBytes;
    if (Buffer.ReadBack)
      Out << ", read back";
  }
  for (const auto [Index, Each] : llvm::enumerate(Space.Inputs))
    Out << "\n  input #" << Index << " is "
        << (Each.Name.empty() ? "unnamed" : Each.Name)
        << (Each.IsChosen ? ", chosen by the caller" : "")
        << (Each.IsWide ? ", 64 bits wide" : "");
  for (const InputSpace::Test &Each : Space.Tests) {
    Out << "\n  tests ";
    print(LaunchNumber{std::nullopt, Each.Of}, Space, Out);
  }
  Out << "\n";
}

} // namespace cudatidy
