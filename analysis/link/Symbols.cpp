#include "analysis/link/Symbols.h"
#include "analysis/syntax/Syntax.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::link {

static std::string wordFor(const ValueDecl *Declared, StringRef Class) {
  if (isa<CXXConstructorDecl>(Declared))
    return Class.str();
  if (isa<CXXDestructorDecl>(Declared))
    return "~" + Class.str();
  return Declared->getIdentifier() ? Declared->getName().str() : "operator";
}

/// A record with no name is known by its typedef, or by the record around it.
static StringRef nameOf(const RecordDecl *Record) {
  if (const TypedefNameDecl *Alias = Record->getTypedefNameForAnonDecl())
    return Alias->getName();
  const auto *Outer = dyn_cast<RecordDecl>(Record->getDeclContext());
  return Record->getIdentifier() ? Record->getName()
         : Outer                 ? nameOf(Outer)
                                 : "struct";
}

Symbol symbolOf(const ir::Entity &Named) {
  const ValueDecl *Declared = declarationOf(&Named);
  const auto *Function = dyn_cast<ir::Function>(&Named);
  llvm::SmallString<128> Usr;
  if (!Declared || Declared->isInvalidDecl() ||
      (Function && (!Function->IsUserCode || Function->IsTemplate ||
                    Function->isLambda())) ||
      (!isa<ir::Field>(Named) && !Declared->isExternallyVisible()) ||
      index::generateUSRForDecl(Declared, Usr))
    return {};
  // Two overloads may differ in nothing but their side.
  if (Function && !Function->RunsOnHost && !Function->IsKernel)
    Usr += "#device";
  const auto *Record = dyn_cast<RecordDecl>(Declared->getDeclContext());
  const StringRef Class = Record ? nameOf(Record) : "";
  return {llvm::xxh3_64bits(Usr.str()), Class.str(), wordFor(Declared, Class)};
}

uint64_t keyOf(const ir::Type &Of, const lower::Module &Owner) {
  const QualType Written = Owner.Syntax.of(&Of);
  if (Written.isNull() || Of.IsClosure ||
      !(Of.isArithmetic() || Of.Is == ir::Type::Opaque ||
        (Of.Is == ir::Type::Record && Of.layout().HasSize)))
    return 0;
  const TagDecl *Tag = Written->getAsTagDecl();
  llvm::SmallString<128> Usr;
  if ((Tag && Tag->isInAnonymousNamespace()) ||
      index::generateUSRForType(Written, Owner.context(), Usr))
    return 0;
  return llvm::xxh3_64bits(Usr.str());
}

uint64_t shapeOf(const ir::Type &Of) {
  std::string Text = std::to_string(Of.size());
  for (const ir::Field *Part : Of.layout().Fields)
    Text += (" " + Part->Name + "@" + Twine(Part->Offset)).str();
  return llvm::xxh3_64bits(Text);
}

bool isExported(const ir::Function &Function, const lower::Module &Owner) {
  const FunctionDecl *Definition =
      Owner.program().definitionOf(declarationOf(&Function));
  if (!Definition || Function.IsTemplate || Function.isLambda() ||
      !Definition->isExternallyVisible() || Definition->isInlined() ||
      Definition->isWeak())
    return false;
  // Each file that includes a template's body has its own instances.
  return Definition->getTemplateSpecializationKind() !=
             TSK_ImplicitInstantiation ||
         Owner.context().getSourceManager().isInMainFile(
             patternOf(Definition)->getLocation());
}

} // namespace cudatidy::link
