#include "analysis/link/Linker.h"
#include "analysis/link/Symbols.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::link {

// Lowering is lazy, so what is not made now could later be made a second time,
// beside the copy that another unit has brought.
void Linker::adoptOwn() {
  while (AdoptedTypes < Unit.CanonicalTypes.size() ||
         AdoptedEntities < Unit.Nameable.size()) {
    if (AdoptedTypes < Unit.CanonicalTypes.size()) {
      const ir::Type &Of = *Unit.CanonicalTypes[AdoptedTypes++];
      if (Of.layout().IsUserCode)
        std::ignore = Of.methods();
      if (const uint64_t Key = keyOf(Of, Unit))
        Types.try_emplace(Key, &Of, shapeOf(Of));
      continue;
    }
    const ir::Entity &Named = *Unit.Nameable[AdoptedEntities++];
    if (const auto *Function = dyn_cast<ir::Function>(&Named);
        Function && Unit.program().definitionOf(declarationOf(Function)))
      std::ignore = Function->body();
    if (const uint64_t Key = symbolOf(Named).Key)
      Entities.try_emplace(Key, &Named);
  }
}

Reader &Linker::open(const Image &Stored, unsigned Depth) {
  const llvm::TimeTraceScope Timed("Link");
  adoptOwn();
  std::unique_ptr<Reader> &Known = Opened[&Stored];
  if (!Known)
    Known = std::make_unique<Reader>(Stored, *this, Depth);
  return *Known;
}

static const Export *exportOf(const Image &Stored, const Symbol &Wanted) {
  const auto Found = llvm::find_if(Stored.Exports, [&](const Export &Each) {
    return Each.Key == Wanted.Key;
  });
  return Found == Stored.Exports.end() ? nullptr : &*Found;
}

/// One function that calls everything would have the whole project parsed, so
/// only a few units are opened at the last depth.
bool Linker::mayOpenFor(const Symbol &Wanted, unsigned Depth) const {
  const size_t Deepest = llvm::count_if(Opened.values(), [](const auto &Each) {
    return Each->Depth == budget::LinkDepth;
  });
  return (Opened.size() < budget::LinkedUnits &&
          (Depth < budget::LinkDepth ||
           (Depth == budget::LinkDepth &&
            Deepest < budget::CandidateUnits / 2))) ||
         llvm::any_of(Opened.keys(), [&](const Image *Each) {
           return exportOf(*Each, Wanted);
         });
}

const ir::Body *Linker::bodyOf(const ir::Function &Of) {
  // How a program prints its last words matters to no check, and nearly every
  // function leads there:
  //   extern "C" [[noreturn]] void fail(const char *file, int line);
  if (Of.IsNoReturn && (Of.IsExternC || Of.IsNoThrow))
    return nullptr;
  if (Reader *Holder = Copies.lookup(&Of))
    return Holder->readBody(Of);
  const auto [Wanted, From] =
      Of.From && Of.IsDefinedElsewhere
          ? std::pair<Symbol, Reader *>(symbolOf(Of), nullptr)
          : Imports.lookup(&Of);
  const unsigned Depth = From ? From->Depth + 1 : 1;
  const Image *Definer =
      Wanted.Key && mayOpenFor(Wanted, Depth)
          ? Others.definerOf(Wanted, From ? From->Stored.File : "")
          : nullptr;
  const Export *Given = Definer ? exportOf(*Definer, Wanted) : nullptr;
  if (!Given)
    return nullptr;
  Reader &Holder = open(*Definer, Depth);
  return &Holder.function(*Given) == &Of ? Holder.readBody(Of) : nullptr;
}

/// No other file can name a member of a class that a source file defines.
static Symbol sharedSymbolOf(const ir::Entity &Named) {
  const ValueDecl *Declared = declarationOf(&Named);
  const auto *Class =
      Declared ? dyn_cast<RecordDecl>(Declared->getDeclContext()) : nullptr;
  if (!Class)
    return symbolOf(Named);
  const SourceManager &Sources = Class->getASTContext().getSourceManager();
  const SourceLocation Loc = Sources.getFileLoc(Class->getLocation());
  const StringRef Kind = llvm::sys::path::extension(Sources.getFilename(Loc));
  const bool IsInSource = Sources.isWrittenInMainFile(Loc) &&
                          Kind.starts_with_insensitive(".c") && Kind != ".cuh";
  return IsInSource ? Symbol() : symbolOf(Named);
}

bool Linker::isNamedElsewhere(const ir::Entity &Named) {
  const Symbol Used = sharedSymbolOf(Named);
  return Used.Key && Others.countUsersOf(Used, false) > 0;
}

std::vector<const ir::Function *>
Linker::search(ArrayRef<const Image *> Units,
               llvm::function_ref<bool(const ir::Function &)> Fits) {
  std::vector<const ir::Function *> Found;
  for (const Image *Each : Units) {
    // What these call is followed one unit further and no more.
    Reader &Holder = open(*Each, budget::LinkDepth - 1);
    llvm::SetVector<const ir::Function *> Reached;
    for (const Export &Given : Each->Exports) {
      const ir::Function &Function = Holder.function(Given);
      if (!Function.From || Function.IsDefinedElsewhere)
        Copies.try_emplace(&Function, &Holder);
      if (Copies.lookup(&Function) == &Holder)
        Reached.insert(&Function);
    }
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const ir::Body *Code = Reached[Next]->body();
      if (!Code || !Code->IsLinked)
        continue;
      if (Fits(*Reached[Next]))
        Found.push_back(Reached[Next]);
      for (const ir::Function *Callee : Code->Uses)
        if (Copies.lookup(Callee) == &Holder)
          Reached.insert(Callee);
      // Whoever makes an object has its virtual methods.
      if (Reached[Next]->Does == ir::Function::Role::Constructor)
        for (const ir::Function *Method : Reached[Next]->Class->methods())
          if (Method->IsVirtual && Copies.lookup(Method) == &Holder)
            Reached.insert(Method);
    }
  }

  return Found;
}

ir::Project::Users Linker::usersOf(const ir::Entity &Named, bool OnlyWriters) {
  const Symbol Used = sharedSymbolOf(Named);
  if (!Used.Key)
    return {{}, Named.From != 0};
  const size_t Count = Others.countUsersOf(Used, OnlyWriters);
  // Some of the callers show something, but some of the writers do not.
  if (Count > budget::CandidateUnits &&
      (OnlyWriters || !isa<ir::Function>(Named)))
    return {{}, false};
  const std::vector<const Image *> Units = Others.usersOf(Used, OnlyWriters);
  // What "writes" a virtual method is a method of its name, which may override
  // it.
  auto Names = [&](const ir::Function &User) {
    if (OnlyWriters && isa<ir::Function>(Named))
      return User.IsVirtual && User.Name == Named.Name;
    bool Found = false;
    ir::walk(User.body()->Code, [&](const ir::Node &Each) {
      return !(Found |= Each.Named == &Named);
    });
    return Found;
  };
  return {search(Units, Names), Units.size() == Count};
}

std::vector<const ir::Function *> Linker::uncheckedCallers() {
  const std::vector<const Image *> Units = Others.uncheckedCallers();
  if (Units.empty())
    return {};
  return search(Units, [&](const ir::Function &User) {
    return llvm::any_of(User.body()->Uses, [&](const ir::Function *Callee) {
      return isExported(*Callee, Unit);
    });
  });
}

SourceLocation Linker::startOf(StringRef File) {
  SourceManager &Sources = Unit.context().getSourceManager();
  const auto [Entry, IsNew] = Starts.try_emplace(File);
  if (const auto Found = IsNew
                             ? Sources.getFileManager().getOptionalFileRef(File)
                             : std::nullopt)
    Entry->second = Sources.getLocForStartOfFile(
        Sources.createFileID(*Found, {}, SrcMgr::C_User));
  return Entry->second;
}

StringRef Linker::textOf(const ir::Node &Written) const {
  const SourceRange Extent = Extents.lookup(&Written);
  return Extent.isInvalid()
             ? ""
             : Lexer::getSourceText(CharSourceRange::getTokenRange(Extent),
                                    Unit.context().getSourceManager(),
                                    Unit.context().getLangOpts());
}

} // namespace cudatidy::link
