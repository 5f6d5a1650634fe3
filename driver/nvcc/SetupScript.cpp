// Gathers the strings that can flow into a call: its own, and those of the
// variables and functions that it names.

#include "driver/nvcc/SetupScript.h"
#include "driver/nvcc/OptionTable.h"
#include "driver/nvcc/Python.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace llvm;

namespace cudatidy::nvcc {
namespace {

using Tokens = ArrayRef<PythonToken>;

/// What a string is for, as the keyword or the key before it says.
enum class Purpose : uint8_t { Any, Host, Cuda, Folder, Macro };

class Script {
public:
  Script(StringRef Path, StringRef Text);

  std::vector<Extension> extensions();

private:
  void add(std::vector<PythonStatement> More);
  void importFrom(Tokens Import);
  bool isIn(int Statement, int Block) const;
  bool isCertain(int Statement) const;
  void gather(Tokens Code, Purpose For, bool IsCertain);
  void gatherName(StringRef Name, Purpose For, bool IsCertain);
  void addString(Tokens From, Purpose For, bool IsCertain);
  void addFolder(Tokens From);

  const StringRef Folder;
  std::vector<PythonStatement> Statements;
  /// The statements that assign to a name, add to it, or return from it.
  StringMap<std::vector<int>> Sources;
  /// Calls within calls would otherwise take quadratic time.
  int64_t TokensLeft = 4 << 20;

  // These are for the call that is being read.
  int Call = 0;
  unsigned Depth = 0;
  Extension Found;
  std::set<std::pair<StringRef, Purpose>> Followed;
};

} // namespace

Script::Script(StringRef Path, StringRef Text)
    : Folder(sys::path::parent_path(Path)) {
  add(readPython(Text));
  for (const PythonStatement &Each : std::vector(Statements))
    if (Each.Tokens[0].is("from"))
      importFrom(ArrayRef(Each.Tokens).drop_front());
}

void Script::add(std::vector<PythonStatement> More) {
  const int First = Statements.size();
  for (PythonStatement &Each : More) {
    Each.Parent += Each.Parent < 0 ? 0 : First;
    const Tokens Line = Each.Tokens;
    StringRef Name;
    if (Line[0].is("return")) {
      for (int Outer = Each.Parent; Outer >= 0 && Name.empty();
           Outer = Statements[Outer].Parent)
        if (const Tokens Head = Statements[Outer].Tokens;
            Head[0].is("def") && Head.size() > 1)
          Name = Head[1].Text;
    } else if (Line.size() > 2 && Line[0].Is == PythonToken::Name &&
               is_contained<StringRef>({"=", "+=", ".", "[", ":"},
                                       Line[1].Text)) {
      Name = Line[0].Text;
    }
    if (!Name.empty())
      Sources[Name].push_back(Statements.size());
    Statements.push_back(std::move(Each));
  }
}

/// Flags are often kept in a module beside the script:
///
///   from tools.flags import nvcc_flags
void Script::importFrom(Tokens Import) {
  std::string Path = Folder.str();
  for (const PythonToken &Part :
       Import.take_until([](auto &Each) { return Each.is("import"); }))
    if (Part.Is == PythonToken::Name)
      Path += "/" + Part.Text;
  if (const auto Text = MemoryBuffer::getFile(Path + ".py"))
    add(readPython((*Text)->getBuffer()));
}

bool Script::isIn(int Statement, int Block) const {
  while (Statement >= 0 && Statement != Block)
    Statement = Statements[Statement].Parent;
  return Statement == Block;
}

/// Whether \p Statement runs whenever the call does.
bool Script::isCertain(int Statement) const {
  const int Block = Statements[Statement].Parent;
  return isIn(Call, Block) || Statements[Block].Tokens[0].is("def");
}

void Script::gatherName(StringRef Name, Purpose For, bool IsCertain) {
  const auto Entry = Sources.find(Name);
  if (Entry == Sources.end() || !Followed.insert({Entry->first(), For}).second)
    return;
  for (const int Each : Entry->second)
    if (Each != Call)
      gather(ArrayRef(Statements[Each].Tokens).drop_front(), For,
             IsCertain && isCertain(Each));
}

/// `os.path.join(here, "a", "b")`, `here / "a" / "b"` and `f"{here}/a/b"` are
/// taken to start at the script's folder.
void Script::addFolder(Tokens From) {
  StringRef First = From[0].Text;
  if (From[0].IsComputed)
    First = First.rsplit('}').second.ltrim('/');
  SmallString<256> Path(First);
  sys::path::make_absolute(Folder, Path);
  for (From = From.drop_front();
       From.size() > 1 && (From[0].is("/") || From[0].is(",")) &&
       From[1].Is == PythonToken::String &&
       sys::fs::exists(Path + "/" + From[1].Text);
       From = From.drop_front(2))
    sys::path::append(Path, From[1].Text);
  if (sys::fs::is_directory(Path))
    Found.IncludeFolders.push_back(realPath(Path));
}

/// \p From begins at the string.
void Script::addString(Tokens From, Purpose For, bool IsCertain) {
  static const Regex Literal(
      "^-[DU][A-Za-z_][A-Za-z0-9_]*(=[-+A-Za-z0-9_.]*)?$");
  static const Regex Source("\\.(cu|cpp|cc|cxx|c)$");
  StringRef Text = From[0].Text;
  std::string Macro = Text.str();
  if (For == Purpose::Macro) {
    //   define_macros=[("WITH_CUDA", None), ("TILE", "16")]
    if (From.size() < 4 || !From[1].is(",") || !From[3].is(")"))
      return;
    Macro = "-D" + Macro + (From[2].is("None") ? "" : "=" + From[2].Text);
    IsCertain &= From[2].Is == PythonToken::String || From[2].is("None") ||
                 isDigit(From[2].Text[0]);
  }
  unsigned Year = 0;
  if (For == Purpose::Folder) {
    addFolder(From);
  } else if (Literal.match(Macro)) {
    // A macro that is undefined only sometimes is one that hides declarations.
    if (!IsCertain && Macro[1] == 'D')
      return;
    if (For != Purpose::Cuda)
      Found.HostMacros.push_back(Macro);
    if (For != Purpose::Host)
      Found.CudaMacros.push_back(Macro);
  } else if (Text.ends_with("-extended-lambda")) {
    // With it the toolkit's headers declare more, such as `std::function`.
    Found.CudaMacros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  } else if (asksForRelocatableCode(Text)) {
    Found.CudaMacros.emplace_back("-D__CUDACC_RDC__");
  } else if (Source.match(Text)) {
    Found.Sources.emplace_back(Text.substr(Text.rfind('}') + 1));
  } else if (Text.contains("-std=") &&
             !Text.rsplit("++").second.getAsInteger(10, Year)) {
    Found.Standard = std::max(Found.Standard, Year);
  }
}

static std::optional<Purpose> purposeOf(StringRef Key) {
  return StringSwitch<std::optional<Purpose>>(Key)
      .Cases({"cxx", "extra_cflags"}, Purpose::Host)
      .Cases({"nvcc", "extra_cuda_cflags"}, Purpose::Cuda)
      .Cases({"include_dirs", "extra_include_paths"}, Purpose::Folder)
      .Case("define_macros", Purpose::Macro)
      .Default(std::nullopt);
}

/// The index of the comma or the bracket that ends the first item of \p Code.
static size_t endOfItem(Tokens Code, bool StopsAtComma) {
  int Depth = 0;
  return find_if(Code,
                 [&](const PythonToken &Each) {
                   Depth += Each.is("(") || Each.is("[") || Each.is("{");
                   Depth -= Each.is(")") || Each.is("]") || Each.is("}");
                   return Depth < 0 ||
                          (Depth == 0 && StopsAtComma && Each.is(","));
                 }) -
         Code.begin();
}

void Script::gather(Tokens Code, Purpose For, bool IsCertain) {
  // No real script nests keys or chains names so deeply, and the stack is
  // finite.
  constexpr unsigned Deepest = 200;
  const SaveAndRestore Deeper(Depth, Depth + 1);
  TokensLeft -= static_cast<int64_t>(Code.size());
  if (Depth > Deepest || TokensLeft < 0)
    return;
  // Either side of `a if b else c` may be left out.
  const bool HasChoice = any_of(Code, [](auto &Each) { return Each.is("if"); });
  for (size_t I = 0; I < Code.size(); ++I) {
    const PythonToken &Token = Code[I];
    const bool IsKey =
        I + 1 < Code.size() && (Code[I + 1].is("=") || Code[I + 1].is(":"));
    if (IsKey) {
      const Tokens Rest = Code.drop_front(I + 2);
      const size_t Length = endOfItem(Rest, true);
      gather(Rest.take_front(Length), purposeOf(Token.Text).value_or(For),
             IsCertain);
      I += Length + 1;
    } else if (Token.Is == PythonToken::String) {
      addString(Code.drop_front(I), For, IsCertain && !HasChoice);
    } else if (Token.Is == PythonToken::Name) {
      gatherName(Token.Text, For, IsCertain && !HasChoice);
    }
  }
}

std::vector<Extension> Script::extensions() {
  std::vector<Extension> All;
  for (const auto &[Index, Each] : enumerate(Statements))
    for (Tokens Rest = Each.Tokens; Rest.size() > 2 && TokensLeft > 0;
         Rest = Rest.drop_front()) {
      if (!Rest[1].is("(") || Each.Tokens[0].is("def") ||
          !(Rest[0].is("CUDAExtension") || Rest[0].is("CppExtension") ||
            Rest[0].is("load")))
        continue;
      Call = Index;
      Followed.clear();
      const Tokens Given = Rest.drop_front(2);
      gather(Given.take_front(endOfItem(Given, false)), Purpose::Any, true);
      if (!Found.Sources.empty() || !Rest[0].is("load"))
        All.push_back(Found);
      Found = {};
    }
  return All;
}

bool Extension::compiles(StringRef File) const {
  return any_of(Sources, [&](StringRef Source) {
    // What a script puts before such a path is not known.
    Source = Source.substr(Source.rfind("./") + 1).ltrim('/');
    const std::string Text = ("*/" + Source).str();
    const auto Pattern = expectedToOptional(GlobPattern::create(Text));
    return Pattern && Pattern->match(File);
  });
}

std::vector<Extension> extensionsIn(StringRef Path) {
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text || !(*Text)->getBuffer().contains("cpp_extension"))
    return {};
  return Script(Path, (*Text)->getBuffer()).extensions();
}

} // namespace cudatidy::nvcc
