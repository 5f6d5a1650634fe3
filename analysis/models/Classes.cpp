#include "analysis/models/Classes.h"
#include "analysis/models/Script.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace cudatidy::models {

/// What rows call a type.
static StringRef wordFor(QualType Type) {
  Type = Type.getNonReferenceType();
  if (const TagDecl *Tag = Type->getAsTagDecl())
    return Tag->getName();
  if (Type->isBooleanType())
    return "bool";
  if (Type->isIntegerType())
    return "int";
  return Type->isPointerType() ? "pointer" : "";
}

static std::string nameOfScope(const DeclContext *Scope) {
  std::string Name;
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && !Scope->isInlineNamespace())
      Name.insert(0, Named->getNameAsString() + (Name.empty() ? "" : "::"));
  return Name;
}

static QualType firstTypeIn(const TemplateArgumentList *List) {
  return List && List->size() > 0 &&
                 List->get(0).getKind() == TemplateArgument::Type
             ? List->get(0).getAsType()
             : QualType();
}

/// The first template argument of the class that declares \p Declaration.
static QualType classArgumentOf(const FunctionDecl *Declaration) {
  const auto *Instance =
      dyn_cast<ClassTemplateSpecializationDecl>(Declaration->getDeclContext());
  return firstTypeIn(Instance ? &Instance->getTemplateArgs() : nullptr);
}

/// The names by which a row may know the scope of \p Declaration.
static SmallVector<std::string, 2> scopesOf(const FunctionDecl *Declaration) {
  SmallVector<std::string, 2> Names{nameOfScope(Declaration->getDeclContext())};
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(
          Declaration->getDeclContext()))
    for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
      if (Each.getKind() == TemplateArgument::Type)
        Names.push_back(
            (Names[0] + "<" + wordFor(Each.getAsType()) + ">").str());
  return Names;
}

static bool hasName(const FunctionDecl *Declaration, StringRef Names) {
  const std::string Name = isa<CXXConstructorDecl>(Declaration)  ? "constructor"
                           : isa<CXXDestructorDecl>(Declaration) ? "destructor"
                           : isa<CXXConversionDecl>(Declaration)
                               ? "conversion"
                               : Declaration->getNameAsString();
  return llvm::any_of(llvm::split(Names, ' '), [&](StringRef Word) {
    return Word.consume_front("*") ? StringRef(Name).ends_with(Word)
                                   : Word == Name;
  });
}

static bool hasParameters(const FunctionDecl *Declaration, StringRef Types) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Types, Words, " ,");
  ArrayRef<ParmVarDecl *> Rest = Declaration->parameters();
  return llvm::all_of(Words, [&](StringRef Word) {
    if (Word == "-" || Rest.empty())
      return Word == "-" && Rest.empty();
    const StringRef Given = wordFor(Rest.consume_front()->getType());
    return Word == "_" || llvm::is_contained(llvm::split(Word, '|'), Given);
  });
}

static int64_t elementBytesOf(const FunctionDecl *Declaration) {
  QualType Element = classArgumentOf(Declaration);
  if (Element.isNull())
    Element = firstTypeIn(Declaration->getTemplateSpecializationArgs());
  if (Element.isNull() || Element->isDependentType() ||
      Element->isIncompleteType() || !Element->isObjectType() ||
      (Element->getAsRecordDecl() &&
       Element->getAsRecordDecl()->isInvalidDecl()))
    return 0;
  return Declaration->getASTContext().getTypeSizeInChars(Element).getQuantity();
}

static bool applyRow(const ClassRow &Row, const FunctionDecl *Declaration,
                     Function &Result) {
  if (!hasName(Declaration, Row.Names) ||
      !hasParameters(Declaration, Row.Parameters))
    return false;
  Result = {Effect::Model};
  Result.Script = Row.Script;
  Result.ElementBytes = elementBytesOf(Declaration);
  return true;
}

bool applyClassRows(ArrayRef<ClassRow> Rows, const FunctionDecl *Declaration,
                    Function &Result) {
  if (Rows.empty())
    return false;
  const SmallVector<std::string, 2> Scopes = scopesOf(Declaration);
  return llvm::any_of(Rows, [&](const ClassRow &Row) {
    return llvm::is_contained(Scopes, Row.Scopes) &&
           applyRow(Row, Declaration, Result);
  });
}

bool applyBuiltInClassRows(const FunctionDecl *Declaration, Function &Result) {
  static const auto ByScope = [] {
    llvm::StringMap<std::vector<const ClassRow *>> Index;
    for (const ArrayRef<ClassRow> Rows : {torchRows(), containerRows()})
      for (const ClassRow &Row : Rows)
        for (const StringRef Scope : llvm::split(Row.Scopes, ' '))
          Index[Scope].push_back(&Row);
    return Index;
  }();
  for (const std::string &Scope : scopesOf(Declaration))
    if (const auto Found = ByScope.find(Scope); Found != ByScope.end())
      for (const ClassRow *Row : Found->second)
        if (applyRow(*Row, Declaration, Result))
          return true;
  return false;
}

llvm::Expected<std::vector<ClassRow>> parseClassRows(StringRef Text) {
  std::vector<ClassRow> Rows;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.trim();
    if (Line.empty())
      continue;
    const auto [Head, Script] = Line.split("):");
    const auto [Name, Parameters] = Head.rsplit('(');
    if (Head == Line || Name == Head)
      return llvm::createStringError("expected 'name(types): script' at '" +
                                     Line + "'");
    if (llvm::Error Failed = parseScript(Script).takeError())
      return llvm::createStringError("in the model of '" + Name +
                                     "': " + llvm::toString(std::move(Failed)));
    const auto [Scope, Function] = Name.trim().ltrim(':').rsplit("::");
    Rows.push_back(Function.empty()
                       ? ClassRow{"", Scope, Parameters, Script}
                       : ClassRow{Scope, Function, Parameters, Script});
  }
  return Rows;
}

} // namespace cudatidy::models
