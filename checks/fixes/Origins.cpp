#include "checks/fixes/Origins.h"
#include "analysis/models/Table.h"
#include "checks/fixes/Edits.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

namespace cudatidy {

using namespace ast_matchers;

/// Whether the user wrote \p Word for the token at \p Loc.
static bool isWrittenAs(SourceLocation Loc, StringRef Word,
                        const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(Sources.getFileLoc(Loc)), Sources,
             Context.getLangOpts()) == Word;
}

bool isCalledByName(const CallExpr *Call, const ASTContext &Context) {
  const FunctionDecl *Callee = calleeOf(Call);
  return Callee && isWrittenAs(Call->getCallee()->getEndLoc(),
                               models::plainName(Callee), Context);
}

/// The expressions that give \p Variable a value other than null, or may.
static SmallVector<const Expr *, 2> sourcesOf(const VarDecl *Variable,
                                              const FunctionDecl *Within) {
  ASTContext &Context = Within->getASTContext();
  const auto Name = declRefExpr(to(equalsNode(Variable)));
  const auto Address = unaryOperator(hasOperatorName("&"),
                                     hasUnaryOperand(ignoringParens(Name)));
  auto Find = [&](const auto &Matcher) {
    return match(findAll(Matcher), *Within->getBody(), Context);
  };
  SmallVector<const Expr *, 2> Sources;
  if (Variable->hasInit())
    Sources.push_back(Variable->getInit());
  for (const BoundNodes &Found : Find(expr(anyOf(
           binaryOperator(hasOperatorName("="), hasLHS(ignoringParens(Name)),
                          hasRHS(expr().bind("source"))),
           callExpr(hasAnyArgument(Name)).bind("source")))))
    Sources.push_back(Found.getNodeAs<Expr>("source"));
  for (const BoundNodes &Found : Find(expr(Address).bind("address"))) {
    const auto *Taken = Found.getNodeAs<Expr>("address");
    const auto *Call = selectFirst<Expr>(
        "call",
        Find(callExpr(hasAnyArgument(ignoringParenCasts(equalsNode(Taken))))
                 .bind("call")));
    Sources.push_back(Call ? Call : Taken);
  }
  llvm::erase_if(Sources, [&](const Expr *Source) {
    return Source->IgnoreParenCasts()->isNullPointerConstant(
        Context, Expr::NPC_ValueDependentIsNotNull);
  });
  return Sources;
}

bool hasFixedOrigin(const Expr *E, const FunctionDecl *Within,
                    const Program &Code) {
  if (!Within)
    return false;
  const ASTContext &Context = Code.context();
  SmallVector<const Expr *> Pending = {E};
  llvm::DenseSet<const VarDecl *> Seen;
  auto IsFixed = [&](const VarDecl *Variable) {
    if (!Variable->getType().getNonReferenceType()->isPointerType() ||
        models::isStream(Variable->getType()))
      return !Variable->getType()->isRecordType() ||
             !Within->isTemplateInstantiation();
    if (!Seen.insert(Variable).second)
      return true;
    if (!Variable->isLocalVarDecl() || isNamedInHiddenCode(Variable, Within))
      return false;
    const auto Sources = sourcesOf(Variable, Within);
    const auto Statement = Sources.size() == 1
                               ? statementAround(Sources.front(), Within)
                               : std::nullopt;
    llvm::append_range(Pending, Sources);
    return Statement && !isa<UnaryOperator>(Sources.front()) &&
           !holdsDirective(Statement->Text, Context);
  };
  bool Is = true;
  while (Is && !Pending.empty())
    walk(Pending.pop_back_val(), [&](const Stmt *Node) {
      const auto *Part = dyn_cast<Expr>(Node);
      if (!Part || Part->getType().isNull())
        return Is = false;
      // A size has no bearing on the kind of memory.
      if (Part->getType()->isIntegerType() &&
          models::statusLibrary(Part) == models::Library::None)
        return false;
      if (const auto *New = dyn_cast<CXXNewExpr>(Part)) {
        // `new T` makes an array if T is one, with a size that nobody wrote.
        const Expr *Size = New->getArraySize().value_or(nullptr);
        Is &= isWrittenAs(New->getBeginLoc(), "new", Context) &&
              (!Within->isTemplateInstantiation() ||
               (Size && Size->getBeginLoc() != New->getBeginLoc()));
        return false;
      }
      if (const auto *Call = dyn_cast<CallExpr>(Part))
        Is &= isCalledByName(Call, Context) && !Code.isUserCode(calleeOf(Call));
      else if (const auto *Name = dyn_cast<DeclRefExpr>(Part))
        Is &= !isa<VarDecl>(Name->getDecl()) ||
              IsFixed(cast<VarDecl>(Name->getDecl()));
      else if (isa<MemberExpr, AbstractConditionalOperator, ArraySubscriptExpr>(
                   Part))
        Is &= !Part->getType()->isPointerType();
      return Is;
    });
  return Is;
}

} // namespace cudatidy
