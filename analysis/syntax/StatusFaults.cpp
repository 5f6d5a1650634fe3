#include "analysis/syntax/StatusFaults.h"
#include "analysis/models/Table.h"

#include "analysis/syntax/Usage.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

using host::StatusFate;
using models::Effect;
using Fault = StatusFault::Fault;

models::Library libraryOf(const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  return models::statusLibrary(Callee ? Callee->getReturnType()
                                      : Call->getType());
}

SourceLocation macroAround(const CallExpr *Call, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation End = Call->getRParenLoc();
  if (!Sources.isMacroArgExpansion(End))
    return {};
  const std::optional<Token> Next = Lexer::findNextToken(
      Sources.getSpellingLoc(End), Sources, Context.getLangOpts());
  if (!Next || !Next->isOneOf(tok::r_paren, tok::comma))
    return {};
  return Sources.getImmediateExpansionRange(End).getBegin();
}

/// A destructor, or a function object that takes one resource and gives
/// nothing.
static bool isDeleter(const FunctionDecl *Function) {
  return isa<CXXDestructorDecl>(Function) ||
         (Function->getOverloadedOperator() == OO_Call &&
          Function->getNumParams() == 1 &&
          (Function->getReturnType()->isVoidType() ||
           Function->getReturnType()->isDependentType()));
}

namespace {

class Finder {
public:
  explicit Finder(Analysis &Unit)
      : Unit(Unit), Code(Unit.program()), Api(Unit.api()) {
    for (const auto &[Call, Fate] : Unit.hostFacts().Statuses)
      Fates.try_emplace(syntaxOf(Call), &Fate);
  }

  void search(const FunctionDecl *Function) {
    if (llvm::all_of(Code.callsIn(Function), [](const CallExpr *Call) {
          return libraryOf(Call) == models::Library::None;
        }))
      return;
    SmallVector<const CallExpr *, 16> Calls;
    const Stmt *Config = nullptr;
    ReadsLastError = false;
    walk(Function, [&](const Stmt *Node) {
      const auto *Call = dyn_cast<CallExpr>(Node);
      if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Node))
        Config = Launch->getConfig();
      if (Call && Call != Config) {
        noteArguments(Call);
        if (libraryOf(Call) != models::Library::None)
          Calls.push_back(Call);
      }
      return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node);
    });
    for (const CallExpr *Call : Calls)
      judge(Call, Function);
  }

  StatusFaults Result;

private:
  void noteArguments(const CallExpr *Call) {
    const models::Function *Row = Api.find(calleeOf(Call));
    ReadsLastError |= Row && (Row->Does == Effect::TakeLastError ||
                              Row->Does == Effect::PeekLastError);
    if (const FunctionDecl *Callee = Code.definitionOf(calleeOf(Call));
        Callee && !Row && !isa<CXXOperatorCallExpr>(Call))
      for (auto [Argument, Parameter] :
           llvm::zip(Call->arguments(), Callee->parameters()))
        GivenTo[Argument->IgnoreImplicit()->IgnoreParenCasts()] = Parameter;
  }

  /// \p Fate is null if no path reaches the call.
  bool isHarmlessToDrop(const StatusFault &Found, const models::Function *Row,
                        const StatusFate *Fate) const {
    const FunctionDecl *Callee = calleeOf(Found.Call);
    // Alone, it clears a failure that has been dealt with.
    if (Row && Row->Does == Effect::TakeLastError)
      return !Fate || !Fate->Launch;
    if (!Row && Callee &&
        (ir::takesStatus(*Unit.lowered(Callee)) || !Code.isUserCode(Callee)))
      return true;
    if (!Fate)
      return (!Row && Code.definitionOf(Callee)) ||
             (ReadsLastError && Found.Library == models::Library::Runtime);
    return !Fate->MayFail || (Fate->ReadBack && !Fate->Lost && !Fate->ReliedOn);
  }

  void judge(const CallExpr *Call, const FunctionDecl *Within) {
    const StatusFate *Fate = Fates.lookup(Call);
    const models::Function *Row = Api.find(calleeOf(Call));
    StatusFault Found{Call, Within, libraryOf(Call), Fault::Dropped,
                      Fate ? *Fate : StatusFate()};
    Found.IsRelease = Row && models::undoesSomething(calleeOf(Call), *Row);
    Found.IsQuery = Row && Row->Does == Effect::Query;
    if ((Found.IsRelease || !Row) &&
        (Found.Fate.CleansUp || isDeleter(Within) ||
         Uses.followsFailure(Call, Within)))
      return;

    const Usage How = Uses.of(Call, Within);
    if (How == Usage::Used) {
      if (!Fate || !Code.isWhole(Within) ||
          !(Fate->Overwritten || (Fate->Lost && !Fate->Read)))
        return;
      Found.Is = Fate->Overwritten ? Fault::Overwritten : Fault::NeverRead;
      Found.IgnoredBy = Fate->Read ? nullptr : GivenTo.lookup(Call);
      // `template <class T> void ignore(T &&) {}` is a way to write `(void)`.
      if (Found.IgnoredBy && !Found.IgnoredBy->getIdentifier() &&
          cast<FunctionDecl>(Found.IgnoredBy->getDeclContext())
              ->getPrimaryTemplate())
        return;
    } else if (How == Usage::Voided || isHarmlessToDrop(Found, Row, Fate)) {
      return;
    }
    if (!Found.Fate.Read)
      Found.InMacro = macroAround(Call, Code.context());
    Result.All.push_back(Found);
  }

  Analysis &Unit;
  const Program &Code;
  const models::Table &Api;
  llvm::DenseMap<const Stmt *, const StatusFate *> Fates;
  Usages Uses;
  llvm::DenseMap<const Expr *, const ParmVarDecl *> GivenTo;
  bool ReadsLastError = false;
};

} // namespace

StatusFaults StatusFaults::compute(Analysis &Unit) {
  Finder Search(Unit);
  for (const FunctionDecl *Function : Unit.program().functions())
    Search.search(Function);
  return std::move(Search.Result);
}

} // namespace cudatidy
