#include "analysis/Program.h"
#include "analysis/Wholeness.h"
#include "analysis/api/Toolkit.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

Program::Program(ASTContext &Context)
    : Context(Context), ToolkitFolders(api::toolkitFolders(Context)) {
  for (const Decl *Declaration : Context.getTraversalScope())
    collect(Declaration);
  // Scanning finds more functions, so the list grows meanwhile.
  for (size_t I = 0; I < Functions.size(); ++I)
    scan(Functions[I]);

  llvm::DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *Function : Functions)
    for (const FunctionDecl *From = Function; patternOf(From) != From;) {
      From = patternOf(From);
      Instantiated.insert(From);
    }
  Functions.remove_if([&](const FunctionDecl *Function) {
    for (const DeclContext *Scope = Function;
         Scope && Scope->isDependentContext(); Scope = Scope->getParent())
      if (Instantiated.contains(dyn_cast<FunctionDecl>(Scope)))
        return true;
    return false;
  });
  for (const FunctionDecl *Function : Functions)
    for (const FunctionDecl *Callee : usedBy(Function))
      if (Callee != Function)
        Used.insert(Callee);
}

void Program::collect(const Decl *Declaration) {
  if (!Declaration ||
      (!isa<TranslationUnitDecl>(Declaration) &&
       !isUserCode(Declaration->getLocation())) ||
      !Collected.insert(Declaration).second)
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    add(Function);
  } else if (const auto *Template = dyn_cast<TemplateDecl>(Declaration)) {
    collect(Template->getTemplatedDecl());
    if (const auto *OfFunction = dyn_cast<FunctionTemplateDecl>(Template))
      for (const FunctionDecl *Instance : OfFunction->specializations())
        add(Instance);
    if (const auto *OfClass = dyn_cast<ClassTemplateDecl>(Template))
      for (const Decl *Instance : OfClass->specializations())
        collect(Instance);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(Declaration)) {
    collect(Friend->getFriendDecl());
  } else if (const auto *Variable = dyn_cast<VarDecl>(Declaration)) {
    walk(Variable->getInit(), [&](const Stmt *Node) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
        collect(Lambda->getLambdaClass());
      return true;
    });
  } else if (const auto *Scope = dyn_cast<DeclContext>(Declaration)) {
    for (const Decl *Member : Scope->decls())
      collect(Member);
  }
}

void Program::add(const FunctionDecl *Function) {
  const FunctionDecl *Definition = definitionOf(Function);
  if (!Definition || Definition->isImplicit() || Definition->isDefaulted())
    return;
  Functions.insert(Definition);
  HasMain |= Definition->isMain();
}

void Program::scan(const FunctionDecl *Definition) {
  llvm::SetVector<const FunctionDecl *> Found;
  auto Use = [&](const Decl *Named) {
    const FunctionDecl *Callee =
        Named ? definitionOf(Named->getAsFunction()) : nullptr;
    if (Callee && Found.insert(Callee))
      add(Callee);
  };
  auto UseDestructor = [&](QualType Type) {
    if (Type.isNull())
      return;
    if (const auto *Class =
            Context.getBaseElementType(Type)->getAsCXXRecordDecl();
        Class && Class->hasDefinition())
      Use(Class->getDestructor());
  };
  walk(Definition, [&](const Stmt *Node) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
      Use(Name->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
      Use(Member->getMemberDecl());
    } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      Use(calleeOf(Call));
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
      Use(Construct->getConstructor());
      UseDestructor(Construct->getType());
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node)) {
      UseDestructor(Delete->getDestroyedType());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      collect(Lambda->getLambdaClass());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Local : Declarations->decls())
        if (isa<CXXRecordDecl>(Local))
          collect(Local);
    }
    return true;
  });
  Uses[Definition] = {Found.begin(), Found.end()};
}

bool Program::isUserCode(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  Loc = Sources.getExpansionLoc(Loc);
  const FileID File = Sources.getFileID(Loc);
  auto [Entry, IsNew] = UserFiles.try_emplace(File, true);
  if (IsNew && File != Sources.getMainFileID()) {
    const StringRef Name = Sources.getFilename(Loc);
    // `#pragma system_header` takes effect only after the file's first lines.
    Entry->second =
        !Name.empty() &&
        !Sources.isInSystemHeader(Sources.getLocForEndOfFile(File)) &&
        llvm::none_of(ToolkitFolders, [&](StringRef Folder) {
          return Name.starts_with(Folder);
        });
  }
  return Entry->second;
}

bool Program::isUserCode(const Decl *Declaration) const {
  return isUserCode(Declaration->getLocation()) &&
         (!api::isTemplateLibrary(Declaration) ||
          Context.getSourceManager().isInMainFile(Declaration->getLocation()));
}

const FunctionDecl *Program::definitionOf(const FunctionDecl *Function) const {
  const FunctionDecl *Definition = nullptr;
  if (!Function || !Function->hasBody(Definition) || !isUserCode(Definition) ||
      !Definition->getBody())
    return nullptr;
  return Definition;
}

ArrayRef<const FunctionDecl *>
Program::usedBy(const FunctionDecl *Definition) const {
  const auto Entry = Uses.find(Definition);
  if (Entry == Uses.end())
    return {};
  return Entry->second;
}

bool Program::areCallersVisible(const FunctionDecl *Definition) const {
  return !Definition->isMain() && isUsed(Definition) &&
         (HasMain || !Definition->isExternallyVisible());
}

bool Program::isWhole(const FunctionDecl *Definition) const {
  auto [Entry, IsNew] = Whole.try_emplace(Definition);
  if (IsNew)
    Entry->second = !hidesCode(Definition);
  return Entry->second;
}

SourceLocation Program::writtenAt(SourceLocation Loc) const {
  const SourceManager &Sources = Context.getSourceManager();
  return Sources.getFileLoc(Loc);
}

std::string Program::textOf(const Expr *E) const {
  constexpr size_t Longest = 60;
  std::string Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E->getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts())
          .str();
  if (Text.empty() || Text.size() > Longest ||
      !llvm::all_of(Text, llvm::isPrint)) {
    Text.clear();
    llvm::raw_string_ostream Out(Text);
    E->printPretty(Out, nullptr, Context.getPrintingPolicy(), 0, " ");
    std::replace(Text.begin(), Text.end(), '\n', ' ');
  }
  if (Text.size() <= Longest)
    return Text;
  // Cut between characters, not inside one.
  size_t Cut = Longest - 3;
  while (Cut > 0 && (Text[Cut] & 0xC0) == 0x80)
    --Cut;
  return Text.substr(0, Cut) + "...";
}

} // namespace cudatidy
