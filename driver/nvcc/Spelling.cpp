// Respells launches, inline assembly and a few smaller things.

#include "driver/nvcc/Spelling.h"
#include "driver/nvcc/RawTokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudatidy::nvcc {

constexpr StringLiteral GluedLinkage = "\"C\"_";

using Tokens = ArrayRef<RawToken>;

namespace {

class Respeller {
public:
  explicit Respeller(StringRef Original) : Original(Original), Text(Original) {}

  std::string run();

private:
  char *at(const RawToken &Token) {
    return &Text[Token.Text.data() - Original.data()];
  }
  size_t joinChevrons(Tokens From, char Chevron, bool Apply);
  void launch(Tokens From);
  void assembly(Tokens From);
  void registers(const RawToken &Literal);
  void linkage(const RawToken &Literal);
  void pragma(Tokens From);

  const std::string Original;
  std::string Text;
};

} // namespace

/// How many tokens at the start of \p From spell three chevrons, or 0. With
/// \p Apply they become one token, ahead of the blanks that were between them.
size_t Respeller::joinChevrons(Tokens From, char Chevron, bool Apply) {
  size_t Count = 0, Used = 0;
  while (Count < 3 && Used < From.size() &&
         From[Used].Text.find_first_not_of(Chevron) == StringRef::npos)
    Count += From[Used++].Text.size();
  if (Count != 3)
    return 0;
  const StringRef Span(From[0].Text.begin(),
                       From[Used - 1].Text.end() - From[0].Text.begin());
  // Moving a line break or a comment would move the code after it.
  if (Span.find_first_not_of(" \t<>") != StringRef::npos)
    return 0;
  if (Apply)
    std::partition(at(From[0]), at(From[0]) + Span.size(),
                   [&](char Each) { return Each == Chevron; });
  return Used;
}

/// `kernel << <grid, block >> > (...)`, as Visual Studio formats it.
void Respeller::launch(Tokens From) {
  constexpr size_t LongestConfiguration = 256;
  const size_t Opening = joinChevrons(From, '<', false);
  const size_t End = Opening ? std::min(From.size(), LongestConfiguration) : 0;
  for (size_t I = Opening; I < End && From[I].Kind != tok::semi; ++I) {
    const size_t After = I + joinChevrons(From.drop_front(I), '>', false);
    if (After > I && After < From.size() && From[After].Kind == tok::l_paren) {
      joinChevrons(From, '<', true);
      joinChevrons(From.drop_front(I), '>', true);
      return;
    }
  }
}

/// Clang wants `%%laneid` where nvcc also takes `%laneid`. There is no room for
/// a second sign, and the text is never assembled, so the first one goes.
void Respeller::registers(const RawToken &Literal) {
  const StringRef Code = Literal.Text;
  for (size_t I = 0; I + 2 < Code.size(); ++I) {
    if (Code[I] != '%')
      continue;
    // One letter before a digit or a bracket modifies an operand.
    if (isAlpha(Code[I + 1]) && (isAlpha(Code[I + 2]) || Code[I + 2] == '_'))
      at(Literal)[I] = ' ';
    ++I;
  }
}

/// \p From follows `asm`. Adds the commas that nvcc does not need between
/// operands.
void Respeller::assembly(Tokens From) {
  while (!From.empty() && From.front().Kind == tok::raw_identifier)
    From = From.drop_front();
  int Depth = 0;
  for (size_t I = 0; I < From.size() && From[I].Kind != tok::semi; ++I) {
    Depth += (From[I].Kind == tok::l_paren) - (From[I].Kind == tok::r_paren);
    if (Depth <= 0)
      return;
    if (Depth > 1 || From[I].Kind != tok::string_literal)
      continue;
    registers(From[I]);
    if (I < 4 || From[I - 1].Kind != tok::r_paren || I + 1 == From.size() ||
        From[I + 1].Kind != tok::l_paren)
      continue;
    if (char *Before = at(From[I]) - 1; *Before == ' ' || *Before == '\t')
      *Before = ',';
  }
}

/// To Clang, `extern "C"__global__` has a literal with a suffix.
void Respeller::linkage(const RawToken &Literal) {
  char *Before = at(Literal) - 1;
  if (Literal.Text.starts_with(GluedLinkage) && *Before == ' ')
    copy(StringRef("\"C\" "), Before);
}

/// `#define UNROLL #pragma unroll` works since nvcc preprocesses twice. The
/// hint means nothing to the analysis, so the macro is left empty.
void Respeller::pragma(Tokens From) {
  if (From.size() < 3 || From[1].Text != "pragma" || From[2].Text != "unroll")
    return;
  for (const RawToken &Token :
       From.take_until(std::mem_fn(&RawToken::StartsLine)))
    std::replace_if(
        at(Token), at(Token) + Token.Text.size(),
        [](char Each) { return Each != '\\' && !isSpace(Each); }, ' ');
}

/// Every header passes through here, and StringRef::find is many times slower.
static bool has(StringRef Text, StringRef Part) {
  return memmem(Text.data(), Text.size(), Part.data(), Part.size()) != nullptr;
}

/// A file that names Clang knows what to do under it. Any other takes
/// `__NVCC__` to mean that it is compiled as CUDA. Defining the macro would
/// mislead the libraries of the first kind.
static bool mistakesClang(StringRef Text) {
  return has(Text, "__NVCC__") && !has(Text, "__clang__") &&
         !has(Text, "__CUDA__");
}

/// Whether the conditional group that \p Rest begins in holds kernels or
/// launches. Even a file that names Clang elsewhere means CUDA by that one:
///   #ifdef __NVCC__
///   template <class Kernel> void launch(Kernel k) { k<<<1, 1>>>(); }
///   #endif
static bool guardsKernels(StringRef Rest) {
  const StringRef Group = Rest.split("#endif").first;
  return (has(Group, "<<<") || has(Group, "__global__")) &&
         !has(Group, "__clang__") && !has(Group, "#el");
}

std::string Respeller::run() {
  const std::vector<RawToken> All = rawTokens(Original);
  const bool Rename = mistakesClang(Original);
  for (size_t I = 0; I < All.size(); ++I) {
    const StringRef Word = All[I].Text;
    const Tokens Rest = Tokens(All).drop_front(I + 1);
    if (Word == "asm" || Word == "__asm" || Word == "__asm__")
      assembly(Rest);
    else if (Word == "extern" && !Rest.empty())
      linkage(Rest.front());
    else if (Word == "#" && !All[I].StartsLine)
      pragma(Tokens(All).drop_front(I));
    else if (Word == "__NVCC__" &&
             (Rename || guardsKernels(StringRef(Original).substr(
                            Word.data() - Original.data()))))
      copy(StringRef("__CUDA__"), at(All[I]));
    else if (Word != "operator" && !Word.starts_with("<"))
      launch(Rest);
  }
  return std::move(Text);
}

std::optional<std::string> respellSource(StringRef Text) {
  const bool SpacedLaunch =
      has(Text, "< <") || (has(Text, "<<<") && has(Text, "> >"));
  if (!SpacedLaunch && !has(Text, "asm") && !has(Text, GluedLinkage) &&
      !has(Text, " #pragma unroll") && !has(Text, "__NVCC__"))
    return std::nullopt;
  std::string Respelled = Respeller(Text).run();
  if (Respelled == Text)
    return std::nullopt;
  return Respelled;
}

namespace {

struct RespelledFile : vfs::File {
  explicit RespelledFile(std::unique_ptr<File> Real) : Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size, bool NullAtEnd,
                                                   bool IsVolatile) override {
    auto Buffer = Real->getBuffer(Name, Size, NullAtEnd, IsVolatile);
    // Only source text is asked for with a null at its end.
    if (Buffer && NullAtEnd)
      if (const auto Text = respellSource((*Buffer)->getBuffer()))
        return MemoryBuffer::getMemBufferCopy(*Text, Name);
    return Buffer;
  }

  std::unique_ptr<File> Real;
};

struct RespellingFileSystem : vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Opened = ProxyFileSystem::openFileForRead(Path);
    if (!Opened || isCompilersOwn(Path.str()))
      return Opened;
    return std::make_unique<RespelledFile>(std::move(*Opened));
  }

  /// The headers of the toolkit and the C++ library are large, and know Clang.
  static bool isCompilersOwn(StringRef Path) {
    return Path.contains("/include/c++/") || Path.contains("/lib/cuda-tidy/") ||
           (Path.contains("/targets/") && Path.contains("-linux/include/")) ||
           Path.contains("/cccl/");
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
respellingFileSystem(IntrusiveRefCntPtr<vfs::FileSystem> Base) {
  return makeIntrusiveRefCnt<RespellingFileSystem>(std::move(Base));
}

} // namespace cudatidy::nvcc
