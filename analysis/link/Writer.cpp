#include "analysis/link/Writer.h"
#include "analysis/link/Members.h"
#include "analysis/link/Symbols.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::link {
namespace {

/// A part that has an item of its own. What the IR makes only on demand is
/// stored apart, so that it is read only on demand.
enum class Part : uint8_t { Type, Entity, Layout, Methods, Description, Body };

class Writer {
public:
  explicit Writer(const lower::Module &Unit)
      : Unit(Unit), Sources(Unit.context().getSourceManager()) {}

  Image run();
  template <typename... Values> void operator()(const Values &...Each) {
    (write(Each), ...);
  }

private:
  template <typename Value> void write(const Value &Each) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      std::array<uint8_t, 10> Bytes;
      const unsigned Size =
          llvm::encodeSLEB128(static_cast<int64_t>(Each), Bytes.data());
      Now.Data.append(Bytes.begin(), Bytes.begin() + Size);
    } else if constexpr (std::is_convertible_v<Value, const ir::Entity *>) {
      link(Part::Entity, static_cast<const ir::Entity *>(Each));
    } else if constexpr (std::is_convertible_v<Value, StringRef>) {
      write(Each.size());
      Now.Data += Each;
    } else {
      members(*this, const_cast<Value &>(Each));
    }
  }
  template <typename Value> void write(ArrayRef<Value> List) {
    write(List.size());
    for (const Value &Each : List)
      write(Each);
  }
  template <typename Value, unsigned N>
  void write(const SmallVector<Value, N> &List) {
    write(ArrayRef(List));
  }
  template <typename Value, size_t N>
  void write(const std::array<Value, N> &List) {
    for (const Value &Each : List)
      write(Each);
  }
  template <typename Value> void write(const std::optional<Value> &Maybe) {
    write(Maybe.has_value());
    if (Maybe)
      write(*Maybe);
  }
  void write(const models::Function *Row) {
    write(Row ? std::optional(*Row) : std::nullopt);
  }
  void write(const ir::Type *Of) { link(Part::Type, firstLike(Of)); }
  void write(SourceLocation Loc);

  const ir::Type *firstLike(const ir::Type *Of);
  unsigned linkTo(Part Is, const void *Whole);
  void link(Part Is, const void *Whole) {
    Now.Links.push_back(linkTo(Is, Whole));
  }
  void writeItem(Part Is, const void *Whole);
  void writeType(const ir::Type &Of);
  void writeEntity(const ir::Entity &Named);
  void writeBody(const ir::Function &Of);
  uint64_t hashFrom(const Export &Root, ArrayRef<uint64_t> Shallow) const;

  const lower::Module &Unit;
  const SourceManager &Sources;
  Image Made;
  Item Now;
  llvm::MapVector<std::pair<unsigned, const void *>, unsigned> Linked;
  llvm::DenseMap<const ir::Type *, const ir::Type *> StandIns;
  /// By canonical type, element, qualifiers and name.
  std::map<std::tuple<const ir::Type *, const ir::Type *, bool, bool, bool,
                      bool, std::string>,
           const ir::Type *>
      Spellings;
  llvm::DenseMap<FileID, unsigned> FileLinks;
  /// The link to the body of each export, and that to the export.
  llvm::DenseMap<unsigned, unsigned> ExportedBodies;
};

} // namespace

unsigned Writer::linkTo(Part Is, const void *Whole) {
  return Whole ? Linked.try_emplace({unsigned(Is), Whole}, Linked.size() + 1)
                     .first->second
               : 0;
}

void Writer::write(SourceLocation Loc) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  if (File.isInvalid()) {
    llvm::append_values(Now.Places, 0, 0);
    return;
  }
  const auto [Entry, IsNew] = FileLinks.try_emplace(File);
  if (const auto Read =
          IsNew ? Sources.getFileEntryRefForID(File) : std::nullopt) {
    llvm::SmallString<256> Path(Read->getName());
    Sources.getFileManager().makeAbsolutePath(Path);
    Made.Files.emplace_back(Path);
    Entry->second = Made.Files.size();
  }
  llvm::append_values(Now.Places, Entry->second, Offset);
}

/// The full name of a template's instance takes long to print, and is too long
/// for a message.
static std::string shortSpellingOf(const ir::Type &Of, QualType Written) {
  if (Of.isArithmetic() || Of.Is == ir::Type::Void)
    return Of.spelling();
  const IdentifierInfo *Name =
      Written.isNull() ? nullptr : Written.getBaseTypeIdentifier();
  return Name ? Name->getName().str() : "";
}

/// Clang may hold one spelling of a type twice if a header was precompiled. An
/// image must not show that, or the files that use it would seem out of date.
const ir::Type *Writer::firstLike(const ir::Type *Of) {
  if (!Of || Of->Canonical == Of)
    return Of;
  if (const ir::Type *Known = StandIns.lookup(Of))
    return Known;
  const ir::Type *Element = firstLike(Of->Element);
  return StandIns[Of] =
             Spellings
                 .try_emplace(
                     {Of->Canonical, Element, Of->IsConst, Of->IsVolatile,
                      Of->IsRValueReference, Of->IsTypedef,
                      Element ? "" : shortSpellingOf(*Of, Unit.Syntax.of(Of))},
                     Of)
                 .first->second;
}

void Writer::writeType(const ir::Type &Of) {
  const bool IsCanonical = Of.Canonical == &Of;
  const uint64_t Key = IsCanonical ? keyOf(Of, Unit) : 0;
  write(TypeHead{Key, Key ? shapeOf(Of) : 0,
                 IsCanonical ? nullptr : Of.Canonical});
  (*this)(Of, Of.Element ? "" : shortSpellingOf(Of, Unit.Syntax.of(&Of)));
  link(Part::Layout, IsCanonical ? &Of : nullptr);
  link(Part::Methods, IsCanonical && Of.layout().IsUserCode ? &Of : nullptr);
}

void Writer::writeEntity(const ir::Entity &Named) {
  write(Named.Is);
  if (const auto *Field = dyn_cast<ir::Field>(&Named)) {
    const ArrayRef<const ir::Field *> All = Field->Parent->layout().Fields;
    return (*this)(*Field, llvm::find(All, Field) - All.begin());
  }
  if (const auto *Variable = dyn_cast<ir::Variable>(&Named))
    return (*this)(Variable->Lives == ir::Storage::Global ? symbolOf(Named).Key
                                                          : 0,
                   *Variable);
  const auto &Function = cast<ir::Function>(Named);
  const Symbol Name = symbolOf(Named);
  const bool HasBody = Unit.program().definitionOf(declarationOf(&Function));
  Linkage How = HasBody ? Linkage::Own : Linkage::None;
  if (Name.Key && isExported(Function, Unit))
    How = Linkage::Exported;
  else if (Name.Key && Function.IsDefinedElsewhere)
    How = Linkage::Imported;
  (*this)(Name, How, Function);
  link(Part::Description, &Function);
  link(Part::Body, HasBody ? &Function : nullptr);
  if (How == Linkage::Exported)
    ExportedBodies[Now.Links.back()] = linkTo(Part::Entity, &Named);
}

/// Whether a finding in a kernel may quote \p Each.
static bool mayBeQuoted(const ir::Node &Each) {
  using ir::Op;
  return llvm::is_contained(
      {Op::Load, Op::Store, Op::Update, Op::Copy, Op::Binary, Op::Call},
      Each.Is);
}

// Each node comes after its operands, and names them by their numbers.
void Writer::writeBody(const ir::Function &Of) {
  llvm::DenseMap<const ir::Node *, unsigned> Numbers{{nullptr, 0}};
  llvm::DenseMap<int64_t, int64_t> MacroArguments{{0, 0}};
  auto WriteNode = [&](auto &Self, const ir::Node *Each) -> unsigned {
    if (const auto Known = Numbers.find(Each); Known != Numbers.end())
      return Known->second;
    SmallVector<unsigned, 8> Operands;
    for (const ir::Node *Operand : Each->Operands)
      Operands.push_back(Self(Self, Operand));
    ir::Node Stored = *Each;
    if (Each->Is == ir::Op::Call)
      Stored.Number =
          MacroArguments.try_emplace(Each->Number, MacroArguments.size())
              .first->second;
    const auto *Text = (Of.RunsOnDevice || Of.IsKernel) && mayBeQuoted(*Each)
                           ? dyn_cast_or_null<Expr>(Unit.Syntax.of(Each))
                           : nullptr;
    (*this)(Stored, Operands, Text != nullptr);
    if (Text)
      (*this)(Text->getBeginLoc(), Text->getEndLoc());
    return Numbers.try_emplace(Each, Numbers.size()).first->second;
  };
  (*this)(Of.Parameters, *Of.body());
  WriteNode(WriteNode, Of.body()->Code);
}

void Writer::writeItem(Part Is, const void *Whole) {
  const auto *Type = static_cast<const ir::Type *>(Whole);
  const auto *Function = static_cast<const ir::Function *>(Whole);
  switch (Is) {
  case Part::Type:
    return writeType(*Type);
  case Part::Entity:
    return writeEntity(*static_cast<const ir::Entity *>(Whole));
  case Part::Layout:
    return write(Type->layout());
  case Part::Methods:
    return write(Type->methods());
  case Part::Description:
    return write(Function->description());
  case Part::Body:
    return writeBody(*Function);
  }
}

/// Items are numbered in the order in which \p Root reaches them, so that the
/// hash does not depend on what else the unit holds.
uint64_t Writer::hashFrom(const Export &Root,
                          ArrayRef<uint64_t> Shallow) const {
  std::vector<unsigned> Numbers(Made.Items.size() + 1), Reached{Root.Function};
  std::vector<uint64_t> Words;
  Numbers[Root.Function] = 1;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Words.push_back(Shallow[Reached[Next] - 1]);
    for (const unsigned Link : Made.Items[Reached[Next] - 1].Links) {
      if (Link && !Numbers[Link] &&
          ExportedBodies.lookup_or(Link, Root.Function) == Root.Function) {
        Reached.push_back(Link);
        Numbers[Link] = Reached.size();
      }
      Words.push_back(Numbers[Link]);
    }
  }
  return llvm::stable_hash_combine(Words);
}

Image Writer::run() {
  for (const ir::Definition &Each : Unit.unit().Functions)
    if (const uint64_t Key =
            isExported(*Each.Defined, Unit) ? symbolOf(*Each.Defined).Key : 0)
      Made.Exports.push_back(
          {Key, linkTo(Part::Entity,
                       static_cast<const ir::Entity *>(Each.Defined))});
  std::vector<uint64_t> Shallow;
  while (Made.Items.size() < Linked.size()) {
    const auto [Is, Whole] = Linked.begin()[Made.Items.size()].first;
    writeItem(Part(Is), Whole);
    Shallow.push_back(llvm::xxh3_64bits(Now.Data));
    Made.Items.push_back(std::exchange(Now, {}));
  }
  for (Export &Each : Made.Exports)
    Each.Hash = hashFrom(Each, Shallow);
  return std::move(Made);
}

Image imageOf(const lower::Module &Unit) {
  const llvm::TimeTraceScope Timed("WriteImage");
  return Writer(Unit).run();
}

} // namespace cudatidy::link
