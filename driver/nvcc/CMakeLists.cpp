// Follows the variables, options and conditions of CMake's language. What a
// search, a function or a loop would give is unknowable.

#include "driver/nvcc/CMakeLists.h"
#include "driver/nvcc/Branches.h"
#include "driver/nvcc/HostArguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy::nvcc {
namespace {

using Words = ArrayRef<std::string>;

class Reader {
public:
  explicit Reader(BuildFlags &Out) : Out(Out) {}

  void enter(StringRef Next);
  /// Hands on the flags in the variables that hold them.
  void finish();

private:
  void read(const std::string &File);
  std::vector<std::string> takeArguments(StringRef &Text) const;
  std::string expand(std::string Text) const;
  std::optional<bool> holds(Words Test) const;
  bool takeControl(StringRef Command, Words Given);
  void takeVariable(StringRef Command, Words Given);
  void takeFlags(StringRef Command, Words Given);

  BuildFlags &Out;
  std::string Folder;
  StringMap<std::string> Variables = {{"UNIX", "1"},  {"LINUX", "1"},
                                      {"WIN32", "0"}, {"MSVC", "0"},
                                      {"APPLE", "0"}, {"ANDROID", "0"}};
  Branches Conditions;
  StringSet<> Seen;
};

} // namespace

std::string Reader::expand(std::string Text) const {
  // Variables that double each other would otherwise fill the memory.
  constexpr size_t Longest = 1 << 16;
  for (size_t Begin = Text.rfind("${"); Begin != std::string::npos;
       Begin = Begin ? Text.rfind("${", Begin - 1) : std::string::npos) {
    const size_t End = Text.find('}', Begin);
    if (End == std::string::npos || Text.size() > Longest)
      return Unknowable.str();
    const auto Found = Variables.find(StringRef(Text).slice(Begin + 2, End));
    Text.replace(Begin, End + 1 - Begin,
                 Found == Variables.end() ? Unknowable.str() : Found->second);
  }
  return Text;
}

/// Takes a comment, which may be one in brackets, from the start of \p Text.
static bool skipComment(StringRef &Text) {
  if (!Text.starts_with("#"))
    return false;
  Text = Text.split(Text.starts_with("#[[") ? "]]" : "\n").second;
  return true;
}

/// Takes what follows a command's opening bracket. Lists are split.
std::vector<std::string> Reader::takeArguments(StringRef &Text) const {
  std::vector<std::string> Given;
  for (int Depth = 1; Depth > 0 && !(Text = Text.ltrim()).empty();) {
    if (skipComment(Text))
      continue;
    if (Text.front() == '(' || Text.front() == ')') {
      Depth += Text.front() == '(' ? 1 : -1;
      if (Depth > 0)
        Given.emplace_back(Text.take_front());
      Text = Text.drop_front();
      continue;
    }
    const bool IsQuoted = Text.consume_front("\"");
    bool IsInString = IsQuoted;
    std::string Word;
    for (; !Text.empty(); Text = Text.substr(1)) {
      if (Text.consume_front("\\")) {
        Word += Text.take_front();
        continue;
      }
      if (IsQuoted ? Text.consume_front("\"")
                   : !IsInString && StringRef("() \t\r\n").contains(Text[0]))
        break;
      IsInString ^= Text[0] == '"';
      Word += Text[0];
    }
    Word = expand(std::move(Word));
    append_range(Given,
                 map_range(split(Word, ';'), std::mem_fn(&StringRef::str)));
  }
  return Given;
}

std::optional<bool> Reader::holds(Words Test) const {
  constexpr size_t Longest = 64;
  if (Test.empty() || Test.size() > Longest || is_contained(Test, "("))
    return std::nullopt;
  for (const bool IsOr : {true, false})
    if (const size_t At = find(Test, IsOr ? "OR" : "AND") - Test.begin();
        At < Test.size()) {
      const auto Left = holds(Test.take_front(At));
      const auto Right = holds(Test.drop_front(At + 1));
      if (Left == IsOr || Right == IsOr)
        return IsOr;
      return Left && Right ? Left : std::nullopt;
    }
  if (Test[0] == "NOT") {
    const std::optional<bool> Inner = holds(Test.drop_front());
    return Inner ? std::optional(!*Inner) : Inner;
  }
  const auto Named = Variables.find(Test[0]);
  const std::string Value =
      StringRef(Named == Variables.end() ? Test[0] : Named->second).upper();
  if (Test.size() > 1)
    return std::nullopt;
  if (is_contained<StringRef>({"1", "ON", "YES", "TRUE", "Y"}, Value))
    return true;
  if (is_contained<StringRef>({"0", "OFF", "NO", "FALSE", "N", ""}, Value))
    return false;
  return std::nullopt;
}

bool Reader::takeControl(StringRef Command, Words Given) {
  const bool Ends = Command.consume_front("end");
  const bool HasBody = is_contained<StringRef>(
      {"if", "function", "macro", "foreach", "while"}, Command);
  if (HasBody && Ends)
    Conditions.close();
  else if (HasBody)
    Conditions.open(Command == "if" ? holds(Given) : std::nullopt);
  else if (Command.starts_with("else"))
    Conditions.otherwise(Command == "else" ? true : holds(Given));
  else
    return false;
  return true;
}

void Reader::takeVariable(StringRef Command, Words Given) {
  const std::string &Name = Given[0];
  if (Command == "project") {
    Variables["PROJECT_SOURCE_DIR"] = Variables[Name + "_SOURCE_DIR"] = Folder;
  } else if (Command == "option") {
    // A project's CUDA code is what is to be checked, so its switch is on.
    static const Regex Switch(
        "^([A-Z0-9]+_)?((USE|WITH|ENABLE|BUILD)_)?(GPU|CUDA)$");
    Variables.try_emplace(Name, Switch.match(Name) ? "ON"
                                : Given.size() > 2 ? Given.back()
                                                   : "OFF");
  } else if (Command == "set") {
    const Words Items = Given.drop_front().take_until([](StringRef Word) {
      return Word == "CACHE" || Word == "PARENT_SCOPE";
    });
    if (!is_contained(Given, "CACHE") || !Variables.contains(Name))
      Variables[Name] = join(Items, ";");
  } else if ((Command == "list" || Command == "string") && Name == "APPEND" &&
             Given.size() > 2) {
    std::string &List = Variables[Given[1]];
    List += (Command == "list" && !List.empty() ? ";" : "") +
            join(Given.drop_front(2), ";");
  }
}

void Reader::takeFlags(StringRef Command, Words Given) {
  static const Regex Generated(
      "^\\$<(BUILD_INTERFACE|\\$<COMPILE_LANGUAGE:[A-Z,"
      "]*CUDA[A-Z,]*>):(.*)>$");
  if (Command.consume_front("target_"))
    Given = Given.drop_front();
  Command.consume_front("add_");
  Command.consume_front("cuda_");
  for (StringRef Word : Given) {
    if (SmallVector<StringRef, 3> Parts; Generated.match(Word, &Parts))
      Word = Parts[2];
    if (is_contained<StringRef>(
            {"PUBLIC", "PRIVATE", "INTERFACE", "SYSTEM", "BEFORE", "AFTER"},
            Word))
      continue;
    if (Command == "include_directories")
      Out.addFolder(Word, Folder);
    else if (Command == "compile_definitions" ||
             (Command == "definitions" && Word.starts_with("-D") &&
              Word.contains('"')))
      Out.addMacro(Word.substr(Word.starts_with("-D") ? 2 : 0));
    else if (Command == "definitions" || Command == "compile_options")
      Out.addLine(Word, Folder);
    else if (Command == "compile_features" && Word.contains("_std_"))
      Out.addStandard(Word.rsplit('_').second);
  }
}

void Reader::read(const std::string &File) {
  if (!sys::fs::is_regular_file(File) || !Seen.insert(File).second)
    return;
  const auto Buffer = MemoryBuffer::getFile(File);
  for (StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
       !(Text = Text.ltrim()).empty();) {
    if (skipComment(Text))
      continue;
    const std::string Command = Text.split('(').first.trim().lower();
    Text = Text.split('(').second;
    Variables["CMAKE_CURRENT_LIST_DIR"] = sys::path::parent_path(File);
    const std::vector<std::string> Given = takeArguments(Text);
    Out.addSwitches(join(Given, " "));
    if (takeControl(Command, Given) || !Conditions.areTaken() || Given.empty())
      continue;
    if (Command == "include")
      read(absolutePath(Given[0], Folder));
    takeVariable(Command, Given);
    takeFlags(Command, Given);
  }
}

void Reader::enter(StringRef Next) {
  const std::string File = (Next + "/CMakeLists.txt").str();
  if (!sys::fs::exists(File))
    return;
  Variables["CMAKE_CURRENT_SOURCE_DIR"] = Folder = Next;
  Variables.try_emplace("CMAKE_SOURCE_DIR", Folder);
  Conditions = {};
  read(File);
}

void Reader::finish() {
  for (const StringRef Name :
       {"CMAKE_CUDA_FLAGS", "CUDA_NVCC_FLAGS", "CMAKE_CXX_FLAGS"}) {
    std::string Line = Variables.lookup(Name);
    replace(Line, ';', ' ');
    Out.addLine(Line, Folder);
  }
  for (const StringRef Name : {"CMAKE_CUDA_STANDARD", "CMAKE_CXX_STANDARD"})
    Out.addStandard(Variables.lookup(Name));
}

void readCMakeLists(StringRef Folder, StringRef Root, BuildFlags &Out) {
  SmallVector<StringRef> Folders;
  for (; Folder.size() >= Root.size() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    Folders.push_back(Folder);
  Reader CMake(Out);
  for (const StringRef Each : reverse(Folders))
    CMake.enter(Each);
  CMake.finish();
}

} // namespace cudatidy::nvcc
