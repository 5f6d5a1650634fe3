#include "analysis/link/Reader.h"
#include "analysis/link/Linker.h"
#include "analysis/link/Members.h"
#include "llvm/Support/LEB128.h"

namespace cudatidy::link {

/// Reads one item from its start. An image is trusted, since the store has
/// checked its hash.
class Reader::Cursor {
public:
  Cursor(Reader &From, unsigned Link)
      : From(From), Unit(From.Owner.Unit),
        Data(From.Stored.Items[Link - 1].Data),
        Links(From.Stored.Items[Link - 1].Links),
        Places(From.Stored.Items[Link - 1].Places) {}

  template <typename... Values> void operator()(Values &...Each) {
    (read(Each), ...);
  }
  template <typename Value> Value next() {
    Value Each{};
    read(Each);
    return Each;
  }
  /// The same, in memory that lasts.
  template <typename Value> Value *create() {
    auto *Each = Unit.create<Value>();
    read(*Each);
    return Each;
  }
  unsigned link() { return Links.consume_front(); }
  bool isAtEnd() const { return Data.empty(); }

private:
  template <typename Value> void read(Value &Each) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      unsigned Size = 0;
      Each = static_cast<Value>(llvm::decodeSLEB128(Data.bytes_begin(), &Size));
      Data = Data.drop_front(Size);
    } else if constexpr (std::is_convertible_v<Value, const ir::Entity *>) {
      Each = static_cast<Value>(From.entity(link()));
    } else if constexpr (std::is_convertible_v<Value, StringRef>) {
      const auto Size = next<size_t>();
      Each = Data.take_front(Size);
      Data = Data.drop_front(Size);
    } else {
      members(*this, Each);
    }
  }
  template <typename Value, unsigned N> void read(SmallVector<Value, N> &List) {
    List.resize(next<size_t>());
    for (Value &Each : List)
      read(Each);
  }
  template <typename Value> void read(ArrayRef<Value> &List) {
    List = Unit.keep<Value>(next<SmallVector<Value, 8>>());
  }
  template <typename Value, size_t N> void read(std::array<Value, N> &List) {
    for (Value &Each : List)
      read(Each);
  }
  template <typename Value> void read(std::optional<Value> &Maybe) {
    if (next<bool>())
      Maybe = next<Value>();
  }
  void read(const models::Function *&Row) {
    if (next<bool>())
      Row = &From.Owner.Rows.emplace_back(next<models::Function>());
  }
  void read(const ir::Type *&Of) { Of = From.type(link()); }
  void read(SourceLocation &Loc) {
    Loc = From.place(Places[0], Places[1]);
    Places = Places.drop_front(2);
  }

  Reader &From;
  lower::Module &Unit;
  StringRef Data;
  ArrayRef<unsigned> Links, Places;
};

SourceLocation Reader::place(unsigned File, unsigned Offset) {
  if (!File)
    return {};
  std::optional<SourceLocation> &Start = Starts[File];
  if (!Start)
    Start = Owner.startOf(Stored.Files[File - 1]);
  return Start->isValid() ? Start->getLocWithOffset(Offset) : *Start;
}

const ir::Type *Reader::type(unsigned Link) {
  if (!Link || Made[Link])
    return static_cast<const ir::Type *>(Made[Link]);
  Cursor Read(*this, Link);
  const auto Head = Read.next<TypeHead>();
  const auto [Known, Shape] = Owner.Types.lookup(Head.Key);
  if (Known && Shape == Head.Shape)
    return static_cast<const ir::Type *>(Made[Link] = Known);

  auto *New = Read.create<ir::Type>();
  New->Loader = this;
  Types[New] = {Read.next<StringRef>(), Read.link(), Read.link()};
  if (New->isPointer())
    New->Canonical = Owner.Unit.Types.pointerTo(New->Element)->Canonical;
  else if (Head.Canonical)
    New->Canonical = Head.Canonical->Canonical;
  if (Known)
    Clashing.insert(New);
  else if (Head.Key)
    Owner.Types[Head.Key] = {New, Head.Shape};
  Made[Link] = New;
  return New;
}

const ir::Entity *Reader::readField(Cursor &Read) {
  const auto *New = Read.create<ir::Field>();
  const auto Index = Read.next<size_t>();
  if (New->Parent->Canonical->Loader == this)
    return New;
  const ArrayRef<const ir::Field *> Known = New->Parent->layout().Fields;
  return Index < Known.size() ? Known[Index] : New;
}

const ir::Entity *Reader::readVariable(Cursor &Read) {
  const auto Key = Read.next<uint64_t>();
  const auto *New = Read.create<ir::Variable>();
  return Key ? Owner.Entities.try_emplace(Key, New).first->second : New;
}

const ir::Entity *Reader::readFunction(Cursor &Read) {
  Symbol Name = Read.next<Symbol>();
  const auto How = Read.next<Linkage>();
  auto *New = Read.create<ir::Function>();
  New->Loader = this;
  // Each program has a `main` of its own.
  const auto *Shared = cast<ir::Function>(
      Name.Key && !New->IsMain
          ? Owner.Entities.try_emplace(Name.Key, New).first->second
          : New);
  Functions[Shared] = {Read.link(), Read.link()};
  if (How == Linkage::Own)
    Owner.Copies.try_emplace(Shared, this);
  else if (How != Linkage::None)
    Owner.Imports.try_emplace(Shared, std::move(Name), this);
  return Shared;
}

const ir::Entity *Reader::entity(unsigned Link) {
  if (Link && !Made[Link]) {
    Cursor Read(*this, Link);
    const auto Is = Read.next<ir::Entity::Kind>();
    Made[Link] = Is == ir::Entity::Kind::Field      ? readField(Read)
                 : Is == ir::Entity::Kind::Variable ? readVariable(Read)
                                                    : readFunction(Read);
  }
  return static_cast<const ir::Entity *>(Made[Link]);
}

const ir::Layout &Reader::layoutOf(const ir::Type &Of) {
  return *Cursor(*this, Types.at(&Of).Layout).create<ir::Layout>();
}

ArrayRef<const ir::Function *> Reader::methodsOf(const ir::Type &Of) {
  using List = ArrayRef<const ir::Function *>;
  const unsigned Link = Types.at(&Of).Methods;
  return Link ? Cursor(*this, Link).next<List>() : List();
}

const ir::Description &Reader::descriptionOf(const ir::Function &Of) {
  return *Cursor(*this, Functions.at(&Of).Description)
              .create<ir::Description>();
}

std::string Reader::spellingOf(const ir::Type &Of) {
  if (!Of.Element)
    return Types.at(&Of).Spelling.str();
  return Of.Element->spelling() + (Of.isPointer()     ? " *"
                                   : Of.isReference() ? " &"
                                                      : "[]");
}

const ir::Body *Reader::bodyOf(const ir::Function &Of) {
  return Owner.bodyOf(Of);
}

const ir::Body *Reader::readBody(const ir::Function &Of) {
  Cursor Read(*this, Functions.at(&Of).Body);
  const auto Parameters = Read.next<ArrayRef<const ir::Variable *>>();
  auto *New = Read.create<ir::Body>();
  std::vector<const ir::Node *> Nodes{nullptr};
  while (!Read.isAtEnd()) {
    auto *Each = Read.create<ir::Node>();
    if (Each->field() && Clashing.contains(Each->field()->Parent->Canonical))
      return nullptr;
    Each->Operands = Owner.Unit.keep<const ir::Node *>(
        llvm::map_to_vector(Read.next<SmallVector<unsigned, 8>>(),
                            [&](unsigned Number) { return Nodes[Number]; }));
    if (Read.next<bool>())
      Owner.Extents[Each] = {Read.next<SourceLocation>(),
                             Read.next<SourceLocation>()};
    Nodes.push_back(Each);
  }
  // In C, a declaration need not list the parameters.
  if (Parameters.size() != Of.Parameters.size())
    return nullptr;
  const_cast<ir::Function &>(Of).Parameters = Parameters;
  New->Code = Nodes.back();
  New->IsLinked = true;
  return New;
}

} // namespace cudatidy::link
