#include "analysis/syntax/Program.h"
#include "analysis/models/Types.h"
#include "analysis/syntax/Instances.h"
#include "analysis/syntax/MissingCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy {

static bool isDeviceInstance(const FunctionDecl *Function) {
  return Function->isTemplateInstantiation() &&
         Function->hasAttr<CUDADeviceAttr>();
}

void Program::scanFromRoots() {
  // Scanning finds more functions, so the list grows meanwhile.
  size_t Next = 0;
  auto ScanAll = [&] {
    while (Next < Functions.size())
      scan(Functions[Next++]);
  };
  // What only the instances that are left out would use is left out too. It may
  // not exist, so the rest is listed in the order of use and not of creation.
  const auto Waiting = llvm::filter_to_vector(Functions, isDeviceInstance);
  Functions.remove_if(isDeviceInstance);
  ScanAll();
  Reach Behind(*this);
  for (const FunctionDecl *Instance : LeftOut)
    Behind.add(Instance);
  for (const FunctionDecl *Function : Waiting)
    if (!Behind.contains(Function))
      Functions.insert(Function);
  ScanAll();
}

Program::Program(ASTContext &Context, unsigned KernelEffort)
    : UserCode(Context, KernelEffort) {
  for (const Decl *Declaration : Context.getTraversalScope())
    collect(Declaration);
  scanFromRoots();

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
      addInstances(OfFunction);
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

void Program::addInstances(const FunctionTemplateDecl *Template) {
  if (isKernel(Template->getTemplatedDecl()) &&
      Sampled.insert(Template->getCanonicalDecl()).second) {
    const Instances Sample = sampleInstances(Template, *this);
    for (const FunctionDecl *Instance : Sample.Taken)
      add(Instance);
    llvm::append_range(LeftOut, Sample.LeftOut);
    Closed.insert_range(Sample.LeftOut);
  }
  for (const FunctionDecl *Instance : Template->specializations())
    add(Instance);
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
  std::vector<const CallExpr *> Calls;
  walk(Definition, [&](const Stmt *Node) {
    for (const FunctionDecl *Callee : usedIn(Node))
      if (Found.insert(Callee))
        add(Callee);
    if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      Calls.push_back(Call);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      collect(Lambda->getLambdaClass());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Local : Declarations->decls())
        if (isa<CXXRecordDecl>(Local))
          collect(Local);
    }
    return true;
  });
  Scanned[Definition] = {{Found.begin(), Found.end()}, std::move(Calls)};
}

const Program::Contents &
Program::contentsOf(const FunctionDecl *Definition) const {
  static const Contents None;
  const auto Entry = Scanned.find(Definition);
  return Entry == Scanned.end() ? None : Entry->second;
}

bool Program::areCallersVisible(const FunctionDecl *Definition) const {
  return !Definition->isMain() && isUsed(Definition) &&
         (HasMain || !Definition->isExternallyVisible());
}

bool Program::mayLackCallers(const FunctionDecl *Definition) const {
  return Context.getDiagnostics().hasUncompilableErrorOccurred() &&
         !Definition->isMain() &&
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

/// The most characters of code that a message quotes.
constexpr size_t Longest = 60;

bool Program::isQuotable(StringRef Text) {
  return !Text.empty() && Text.size() <= Longest &&
         llvm::all_of(Text, llvm::isPrint);
}

std::string Program::textOf(const Expr *E) const {
  std::string Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E->getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts())
          .str();
  if (!isQuotable(Text)) {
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
