#include "analysis/syntax/MissingCode.h"
#include "analysis/models/DeviceBuiltins.h"
#include "analysis/syntax/CompiledTokens.h"
#include "analysis/syntax/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy {

/// The text from the token at \p Begin to the token at \p End, both included.
static StringRef textBetween(SourceLocation Begin, SourceLocation End,
                             const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(SourceRange(Begin, End)), Sources,
      Context.getLangOpts());
}

/// Whether anything but semicolons stands between two tokens.
static bool hasGap(SourceLocation After, SourceLocation Before,
                   const CompiledTokens &Text, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  After = Sources.getExpansionRange(After).getEnd();
  Before = Sources.getExpansionLoc(Before);
  while (std::optional<Token> Next = Text.after(After)) {
    After = Next->getLocation();
    if (!Sources.isBeforeInTranslationUnit(After, Before))
      return false;
    if (Next->isNot(tok::semi))
      return true;
  }
  return false;
}

/// The parser drops a statement that it cannot read and leaves no mark, so the
/// only trace is text that belongs to no statement.
static bool lostStatement(const CompoundStmt *Block, const CompiledTokens &Text,
                          const ASTContext &Context) {
  SourceLocation Last = Block->getLBracLoc();
  for (const Stmt *Child : Block->body()) {
    if (hasGap(Last, Child->getBeginLoc(), Text, Context))
      return true;
    Last = Child->getEndLoc();
  }
  const SourceLocation End = Block->getRBracLoc();
  return hasGap(Last, End, Text, Context) ||
         (End.isFileID() && textBetween(End, End, Context) != "}");
}

static bool hasError(const Stmt *Node) {
  if (const auto *E = dyn_cast<Expr>(Node))
    return E->containsErrors();
  const auto *Declarations = dyn_cast<DeclStmt>(Node);
  return Declarations &&
         llvm::any_of(Declarations->decls(), std::mem_fn(&Decl::isInvalidDecl));
}

static bool isDamaged(const Stmt *Node, const CompiledTokens &Text,
                      const ASTContext &Context) {
  if (hasError(Node))
    return true;
  if (const auto *Goto = dyn_cast<GotoStmt>(Node))
    return !Goto->getLabel()->getStmt();
  if (const auto *Empty = dyn_cast<NullStmt>(Node)) {
    const SourceLocation Loc = Empty->getSemiLoc();
    return Loc.isFileID() && textBetween(Loc, Loc, Context) != ";";
  }
  // The parser drops an initializer that it cannot read.
  if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
    return hasGap(Declarations->decl_end()[-1]->getEndLoc(), Node->getEndLoc(),
                  Text, Context);
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  return Block && lostStatement(Block, Text, Context);
}

namespace {

/// Within a macro's arguments or an initializer, what the parser drops leaves
/// no gap between statements. It does leave names in the text that the tree
/// lacks.
class Coverage {
public:
  explicit Coverage(const FunctionDecl *Pattern)
      : Context(Pattern->getASTContext()), Sources(Context.getSourceManager()),
        Body(Pattern->getBody()) {
    add(Pattern);
  }

  /// Whether the text has a call or a local variable that the tree lacks.
  bool lacksName(const CompiledTokens &Text) const {
    const SourceLocation End = Sources.getExpansionLoc(Body->getEndLoc());
    std::optional<Token> Last,
        Next = Text.after(Sources.getExpansionLoc(Body->getBeginLoc()));
    for (; Next && Next->getLocation() < End;
         Last = std::exchange(Next, Text.after(Next->getLocation())))
      if (Last && Last->is(tok::raw_identifier) &&
          !Covered.contains(Last->getLocation()) &&
          !Context.Idents.get(Last->getRawIdentifier())
               .isKeyword(Context.getLangOpts()) &&
          (Next->isOneOf(tok::l_paren, tok::lesslessless) ||
           Variables.contains(Last->getRawIdentifier())) &&
          !isInName(Last->getLocation()))
        return true;
    return false;
  }

private:
  /// A token in a macro's argument stands for that macro's name too.
  void cover(SourceLocation Loc) {
    Covered.insert(Sources.getFileLoc(Loc));
    Covered.insert(Sources.getExpansionLoc(Loc));
  }

  /// A type or a template's arguments hold names that are no statements:
  ///   throw std::runtime_error("...");    scale<threads><<<1, threads>>>();
  void coverName(SourceRange Whole) {
    const SourceLocation Begin = Sources.getFileLoc(Whole.getBegin());
    const SourceLocation End = Sources.getFileLoc(Whole.getEnd());
    if (Begin != End && Begin == Sources.getSpellingLoc(Whole.getBegin()) &&
        End == Sources.getSpellingLoc(Whole.getEnd()))
      Names.emplace_back(Begin, End);
  }

  void coverName(const TypeSourceInfo *Written) {
    if (Written)
      coverName(Written->getTypeLoc().getSourceRange());
  }

  bool isInName(SourceLocation Loc) const {
    return llvm::any_of(Names, [&](SourceRange Each) {
      return Each.getBegin() <= Loc && Loc <= Each.getEnd();
    });
  }

  void declare(const NamedDecl *Named) {
    if (const auto *Declarator = dyn_cast<DeclaratorDecl>(Named))
      coverName(Declarator->getTypeSourceInfo());
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Named))
      coverName(Alias->getTypeSourceInfo());
    cover(Named->getLocation());
    if (isa<VarDecl>(Named) && Named->getIdentifier())
      Variables.insert(Named->getName());
  }

  void add(const FunctionDecl *Function) {
    llvm::for_each(Function->parameters(),
                   [&](const NamedDecl *Each) { declare(Each); });
    walk(Function, [&](const Stmt *Node) {
      cover(Node->getBeginLoc());
      cover(Node->getEndLoc());
      if (isa<DeclRefExpr, OverloadExpr, DependentScopeDeclRefExpr>(Node))
        coverName(Node->getSourceRange());
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Node))
        coverName(Cast->getTypeInfoAsWritten());
      if (const auto *Built = dyn_cast<CXXTemporaryObjectExpr>(Node))
        coverName(Built->getTypeSourceInfo());
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
        add(Lambda->getCallOperator());
      if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
        for (const Decl *Each : Declarations->decls())
          if (const auto *Named = dyn_cast<NamedDecl>(Each))
            declare(Named);
      return true;
    });
  }

  const ASTContext &Context;
  const SourceManager &Sources;
  const Stmt *Body;
  llvm::DenseSet<SourceLocation> Covered;
  SmallVector<SourceRange> Names;
  llvm::StringSet<> Variables;
};

} // namespace

bool hidesCode(const FunctionDecl *Definition) {
  const ASTContext &Context = Definition->getASTContext();
  const Stmt *Body = Definition->getBody();
  if (Definition->isInvalidDecl() ||
      textBetween(Body->getBeginLoc(), Body->getEndLoc(), Context)
          .contains("__CUDA_ARCH__"))
    return true;
  if (!Context.getDiagnostics().hasUncompilableErrorOccurred())
    return false;
  bool Damaged = false;
  walk(Definition, [&](const Stmt *Node) {
    Damaged = Damaged || hasError(Node);
    return !Damaged;
  });
  // An instantiation lacks the statements that `if constexpr` discards.
  const FunctionDecl *Pattern = patternOf(Definition);
  if (Damaged || !Pattern->getBody())
    return Damaged;
  const CompiledTokens Text(Pattern);
  walk(Pattern, [&](const Stmt *Node) {
    Damaged = Damaged || isDamaged(Node, Text, Context);
    return !Damaged;
  });
  return Damaged || Coverage(Pattern).lacksName(Text);
}

/// Whether the text of \p Pattern spells a barrier that its tree lacks.
static bool hidesBarrier(const FunctionDecl *Pattern) {
  auto BarriersIn = [&](const Stmt *Node) {
    return models::countBarriersIn(textBetween(
        Node->getBeginLoc(), Node->getEndLoc(), Pattern->getASTContext()));
  };
  size_t Parsed = 0;
  walk(Pattern, [&](const Stmt *Node) {
    if (isa<Expr>(Node))
      Parsed += BarriersIn(Node);
    return !isa<Expr>(Node);
  });
  return Pattern->getBody() && BarriersIn(Pattern->getBody()) > Parsed;
}

bool hidesDeviceCode(const FunctionDecl *Definition) {
  const ASTContext &Context = Definition->getASTContext();
  return !Context.getLangOpts().CUDAIsDevice ||
         Context.getDiagnostics().hasUncompilableErrorOccurred() ||
         hidesBarrier(patternOf(Definition));
}

} // namespace cudatidy
