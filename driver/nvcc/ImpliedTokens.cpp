#include "driver/nvcc/ImpliedTokens.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudatidy::nvcc {
namespace {

class Watcher {
public:
  explicit Watcher(CompilerInstance &Compiler)
      : Compiler(Compiler), PP(Compiler.getPreprocessor()) {}

  void operator()(const Token &Last) {
    if (Last.isOneOf(tok::coloncolon, tok::period, tok::arrow) &&
        isInUsersTemplate(Last) && precedesTemplateCall(Last))
      supply("template", Last);
    // kernel<<<{4, 4}, {32, 8}>>>()
    if (precedesDimensions(Last))
      if (const std::optional<Token> Next = after(Last);
          Next && Next->is(tok::l_brace))
        supply("dim3", Last);
  }

private:
  /// The token that is written after \p Last.
  std::optional<Token> after(const Token &Last) const {
    const SourceManager &Sources = PP.getSourceManager();
    return Lexer::findNextToken(Sources.getSpellingLoc(Last.getLocation()),
                                Sources, PP.getLangOpts());
  }

  void supply(StringRef Word, const Token &Last) {
    IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    auto Made = std::make_unique<Token[]>(1);
    Made[0].startToken();
    Made[0].setKind(Name->getTokenID());
    Made[0].setIdentifierInfo(Name);
    Made[0].setLocation(Last.getLocation());
    PP.EnterTokenStream(std::move(Made), 1, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/false);
  }

  /// Whether the grid or the block of a launch comes after \p Last.
  bool precedesDimensions(const Token &Last) {
    if (Last.is(tok::lesslessless)) {
      GridDepth = 0;
      return true;
    }
    if (!GridDepth)
      return false;
    *GridDepth += Last.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
                  Last.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    const bool EndsGrid = GridDepth == 0 && Last.is(tok::comma);
    if (EndsGrid || Last.isOneOf(tok::greatergreatergreater, tok::semi))
      GridDepth.reset();
    return EndsGrid;
  }

  bool isInUsersTemplate(const Token &Last) const {
    const Scope *Current =
        Compiler.hasSema() ? Compiler.getSema().getCurScope() : nullptr;
    return Current && Current->getTemplateParamParent() &&
           !PP.getSourceManager().isInSystemHeader(Last.getLocation());
  }

  /// nvcc reads device code again for each instance, and so needs no `template`
  /// in `Scale<T>::times<2>(x)`. The keyword does no harm where it is not
  /// needed, so all that matters is not to take `a.x < b && c > (d)` for a
  /// call.
  bool precedesTemplateCall(const Token &Last) const {
    const std::optional<Token> Name = after(Last);
    if (!Name || Name->isNot(tok::raw_identifier) ||
        PP.getIdentifierInfo(Name->getRawIdentifier())
            ->isKeyword(PP.getLangOpts()))
      return false;
    std::optional<Token> Next = after(*Name);
    if (!Next || Next->isNot(tok::less) ||
        Next->getLocation() != Name->getEndLoc())
      return false;
    for (int Angles = 1, Parentheses = 0; Angles != 0 || Parentheses != 0;) {
      Next = after(*Next);
      if (!Next || Angles < 0 || Parentheses < 0 ||
          !Next->isOneOf(tok::raw_identifier, tok::numeric_constant,
                         tok::coloncolon, tok::comma, tok::plus, tok::minus,
                         tok::star, tok::slash, tok::percent, tok::exclaim,
                         tok::l_paren, tok::r_paren, tok::less, tok::greater,
                         tok::greatergreater))
        return false;
      Angles += Next->is(tok::less) - Next->is(tok::greater) -
                2 * Next->is(tok::greatergreater);
      Parentheses += Next->is(tok::l_paren) - Next->is(tok::r_paren);
    }
    const std::optional<Token> Call = after(*Next);
    return Call && Call->is(tok::l_paren) &&
           Call->getLocation() == Next->getEndLoc();
  }

  CompilerInstance &Compiler;
  Preprocessor &PP;
  /// Within the grid of a launch, how many brackets are open.
  std::optional<int> GridDepth;
};

} // namespace

void supplyImpliedTokens(CompilerInstance &Compiler) {
  Compiler.getPreprocessor().setTokenWatcher(Watcher(Compiler));
}

} // namespace cudatidy::nvcc
