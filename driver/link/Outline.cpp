#include "driver/link/Outline.h"
#include "driver/nvcc/RawTokens.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace cudatidy::link {

namespace tok = clang::tok;
using nvcc::RawToken;
using Tokens = ArrayRef<RawToken>;

/// The top bit is clear, as DenseSet keeps two values for itself.
static uint32_t hashOf(StringRef Word) { return llvm::xxh3_64bits(Word) >> 33; }

/// What comes after the parenthesis that closes the one with which \p Rest
/// begins.
static Tokens afterParentheses(Tokens Rest) {
  for (int Depth = 0; !Rest.empty() && Rest.front().Kind != tok::semi;) {
    const tok::TokenKind Kind = Rest.consume_front().Kind;
    Depth += (Kind == tok::l_paren) - (Kind == tok::r_paren);
    if (Depth == 0)
      return Rest;
  }
  return {};
}

/// The brace, or the colon of member initializers, that follows the parameters.
static std::optional<tok::TokenKind> startOfBody(Tokens Rest) {
  while (!Rest.empty()) {
    const RawToken &Next = Rest.consume_front();
    if (Next.Kind == tok::l_brace || Next.Kind == tok::colon)
      return Next.Kind;
    if (!llvm::is_contained({tok::raw_identifier, tok::amp, tok::ampamp,
                             tok::arrow, tok::coloncolon, tok::star, tok::less,
                             tok::greater},
                            Next.Kind))
      break;
    if (Next.Text == "noexcept" && !Rest.empty() &&
        Rest.front().Kind == tok::l_paren)
      Rest = afterParentheses(Rest);
  }
  return std::nullopt;
}

/// Takes a word and its template arguments off the end of \p Before.
static StringRef takeName(Tokens &Before) {
  for (int Depth = 0; !Before.empty() && Before.back().Kind != tok::semi;) {
    const RawToken &Last = Before.consume_back();
    if (Depth == 0 && Last.Kind == tok::raw_identifier)
      return Last.Text;
    Depth += int(Last.Text.count('>')) - int(Last.Text.count('<'));
    if (Depth <= 0 && Last.Kind != tok::less)
      break;
  }
  return "";
}

static bool take(Tokens &Before, tok::TokenKind Kind) {
  const bool IsThere = !Before.empty() && Before.back().Kind == Kind;
  Before = Before.drop_back(IsThere);
  return IsThere;
}

/// The function whose parameters follow \p Before, if other files can call it.
static std::optional<Symbol> functionEnding(Tokens Before) {
  constexpr size_t LongestOperator = 3;
  const Tokens Last = Before.take_back(LongestOperator);
  if (const auto *Word = llvm::find_if(
          Last, [](const RawToken &Each) { return Each.Text == "operator"; });
      Word != Last.end())
    Before = Before.drop_back(Last.end() - Word - 1);
  Symbol Found{0, "", takeName(Before).str()};
  if (Found.Name.empty() ||
      llvm::is_contained({"if", "for", "while", "switch", "catch", "constexpr"},
                         Found.Name))
    return std::nullopt;
  if (take(Before, tok::tilde))
    Found.Name.insert(0, "~");
  if (take(Before, tok::coloncolon))
    Found.Class = takeName(Before);
  for (const RawToken &Each : llvm::reverse(Before)) {
    if (Each.Text == "static" || Each.Text == "inline")
      return std::nullopt;
    if (llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, Each.Kind))
      break;
  }
  return Found;
}

static uint32_t hashOfWritten(StringRef Word, bool IsMember) {
  return hashOf(Word) ^ (IsMember ? 1 : 2);
}

static bool isSelector(const RawToken &Each) {
  return Each.Kind == tok::period || Each.Kind == tok::arrow;
}

/// The position of the word that the `=` or the `&` at \p At may write, or 0.
///
///   grid->cells = ...;    allocate(&(grid[i].cells));
static size_t wordWrittenBy(Tokens Code, size_t At) {
  if (Code[At].Kind == tok::equal)
    return At - 1;
  if (Code[At].Kind != tok::amp ||
      !llvm::is_contained({tok::l_paren, tok::r_paren, tok::comma},
                          Code[At - 1].Kind))
    return 0;
  size_t Last = 0;
  int Depth = 0;
  for (++At; At < Code.size() && Code[At].Kind != tok::semi; ++At) {
    const tok::TokenKind Kind = Code[At].Kind;
    if (Kind == tok::l_square || Kind == tok::r_square)
      Depth += Kind == tok::l_square ? 1 : -1;
    else if (Depth == 0 && Kind == tok::raw_identifier)
      Last = At;
    else if (Depth == 0 && Kind != tok::l_paren && !isSelector(Code[At]))
      break;
  }
  return Last;
}

Outline::Outline(StringRef Text) {
  const std::vector<RawToken> All = nvcc::rawTokens(Text);
  llvm::DenseSet<uint32_t> Seen;
  std::vector<RawToken> Code;
  Code.reserve(All.size());
  for (Tokens Rest = All; !Rest.empty();) {
    const Tokens Stretch = nvcc::takeStretch(Rest);
    for (const RawToken &Each : Stretch)
      if (Each.Kind == tok::raw_identifier)
        Seen.insert(hashOf(Each.Text));
    if (Stretch.front().Kind != tok::hash)
      llvm::append_range(Code, Stretch);
    else if (Stretch.size() > 2 && Stretch[1].Text == "include")
      Seen.insert(hashOf(llvm::sys::path::stem(Stretch[2].Text.trim('"'))));
  }
  for (size_t At = 1; At < Code.size(); ++At)
    if (const size_t Word = wordWrittenBy(Code, At))
      Seen.insert(hashOfWritten(Code[Word].Text, isSelector(Code[Word - 1])));

  for (const auto [At, Each] : llvm::enumerate(Code)) {
    const auto Start =
        Each.Kind == tok::l_paren
            ? startOfBody(afterParentheses(Tokens(Code).drop_front(At)))
            : std::nullopt;
    std::optional<Symbol> Found =
        Start ? functionEnding(Tokens(Code).take_front(At)) : std::nullopt;
    // Only a constructor has a colon: `isSet ? mask.data() : nullptr`.
    if (!Found || (Start == tok::colon && Found->Name != Found->Class))
      continue;
    if (Found->Name == "main" && Found->Class.empty())
      HasMain = true;
    else
      Definitions.push_back(std::move(*Found));
  }
  // A definition may be an override, which "writes" that virtual method.
  for (const Symbol &Defined : Definitions)
    Seen.insert(hashOfWritten(Defined.Name, true));
  Words.assign(Seen.begin(), Seen.end());
  llvm::sort(Words);
}

bool Outline::writes(const Symbol &Holder) const {
  return llvm::binary_search(Words,
                             hashOfWritten(Holder.Name, !Holder.Class.empty()));
}

bool Outline::mentions(StringRef Word) const {
  return llvm::binary_search(Words, hashOf(Word));
}

} // namespace cudatidy::link
