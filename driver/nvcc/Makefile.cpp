// Follows a makefile's assignments, conditions and includes. What a command or
// `configure` would fill in is unknowable.

#include "driver/nvcc/Makefile.h"
#include "driver/nvcc/Branches.h"
#include "driver/nvcc/HostArguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include <map>
#include <set>

using namespace llvm;

namespace cudatidy::nvcc {
namespace {

class Reader {
public:
  Reader(StringRef Folder, const Choice &Chosen, BuildFlags &Out)
      : Folder(Folder), Chosen(Chosen), Out(Out) {
    Variables["CURDIR"] = Variables["PWD"] = Variables["srcdir"] = Folder;
  }

  void read(const std::string &File);
  /// Hands on the flags in the variables that usually hold them.
  void finish();

  std::vector<Choice> Choices;

private:
  void noteChoices(StringRef Included);
  void take(StringRef Line);
  bool takeCondition(StringRef Word, StringRef Rest);
  std::optional<bool> holds(StringRef Test, StringRef Operands);
  bool takeAssignment(StringRef Line);
  std::optional<std::string> textOf(StringRef Name) const;
  std::string expand(StringRef Text);
  std::string evaluate(StringRef Reference);

  StringRef Folder;
  const Choice &Chosen;
  BuildFlags &Out;
  /// Unexpanded, unless they were assigned with `:=`.
  std::map<std::string, std::string, std::less<>> Variables;
  Branches Conditions;
  StringSet<> Seen, Expanding;
  bool IsInRule = false, IsInDefine = false;
  /// Variables that double each other would otherwise never end.
  int64_t BytesLeft = 4 << 20;
};

} // namespace

/// The first of \p Signs in \p Text that is in no brackets.
static size_t findOutside(StringRef Text, StringRef Signs) {
  int Depth = 0;
  for (const auto [Index, Sign] : enumerate(Text)) {
    if (Depth == 0 && Signs.contains(Sign))
      return Index;
    Depth += (Sign == '(' || Sign == '{') - (Sign == ')' || Sign == '}');
  }
  return StringRef::npos;
}

static std::pair<StringRef, StringRef> splitAtComma(StringRef Text) {
  const size_t Comma = std::min(findOutside(Text, ","), Text.size());
  return {Text.take_front(Comma), Text.substr(Comma + 1)};
}

std::optional<std::string> Reader::textOf(StringRef Name) const {
  if (Name == Chosen.Variable)
    return Chosen.Value;
  const auto Found = Variables.find(Name);
  return Found == Variables.end() ? sys::Process::GetEnv(Name) : Found->second;
}

std::string Reader::evaluate(StringRef Reference) {
  constexpr size_t Deepest = 64;
  if (Expanding.size() > Deepest || !Expanding.insert(Reference).second)
    return Unknowable.str();
  const size_t Space =
      std::min(findOutside(Reference, " \t"), Reference.size());
  const StringRef Function = Reference.take_front(Space);
  const StringRef Operands = Reference.substr(Space).ltrim();
  const auto [Left, Right] = splitAtComma(Operands);
  std::string Value = Unknowable.str();
  if (Operands.empty()) {
    if (const std::string Name = expand(Reference);
        Name.find_first_of(":" + Unknowable.str()) == std::string::npos)
      Value = expand(textOf(Name).value_or(""));
  } else if (Function == "strip") {
    Value = StringRef(expand(Operands)).trim();
  } else if (Function == "abspath" || Function == "realpath") {
    Value = absolutePath(expand(Operands), Folder);
  } else if (Function == "addprefix") {
    const std::string Prefix = expand(Left), List = expand(Right);
    SmallVector<StringRef> Items;
    SplitString(List, Items);
    Value = Items.empty() ? "" : Prefix + join(Items, " " + Prefix);
  } else if (Function == "findstring") {
    const std::string Wanted = expand(Left), Within = expand(Right);
    if (StringRef(Within).contains(Wanted))
      Value = Wanted;
    else if (!StringRef(Wanted + Within).contains(Unknowable))
      Value.clear();
  } else if (Function == "shell" && Operands.trim() == "pwd") {
    Value = Folder;
  }
  Expanding.erase(Reference);
  return Value;
}

std::string Reader::expand(StringRef Text) {
  if ((BytesLeft -= static_cast<int64_t>(Text.size()) + 1) < 0)
    return Unknowable.str();
  std::string Done;
  while (Text.contains('$')) {
    Done += Text.split('$').first;
    Text = Text.split('$').second;
    if (!Text.consume_front("(") && !Text.consume_front("{")) {
      Done += Unknowable;
      Text = Text.substr(1);
      continue;
    }
    const size_t End = std::min(findOutside(Text, ")}"), Text.size());
    Done += evaluate(Text.take_front(End));
    Text = Text.substr(End + 1);
  }
  return Done + Text.str();
}

std::optional<bool> Reader::holds(StringRef Test, StringRef Operands) {
  const bool IsNegated = Test.starts_with("ifn");
  if (Test.ends_with("def"))
    return textOf(expand(Operands)).value_or("").empty() == IsNegated;
  if (!Operands.consume_front("(") || !Operands.consume_back(")"))
    return std::nullopt;
  const auto [Left, Right] = splitAtComma(Operands);
  const std::string A = expand(Left.trim()), B = expand(Right.trim());
  if (StringRef(A + B).contains(Unknowable))
    return std::nullopt;
  return (A == B) != IsNegated;
}

bool Reader::takeCondition(StringRef Word, StringRef Rest) {
  if (is_contained<StringRef>({"ifeq", "ifneq", "ifdef", "ifndef"}, Word)) {
    Conditions.open(holds(Word, Rest));
  } else if (Word == "else") {
    const auto [Test, Operands] = getToken(Rest, " \t(");
    Conditions.otherwise(Rest.empty() ? true : holds(Test, Operands.trim()));
  } else if (Word == "endif") {
    Conditions.close();
  } else {
    return false;
  }
  return true;
}

bool Reader::takeAssignment(StringRef Line) {
  static const Regex Assignment("^((export|override)[ \t]+)?([-A-Za-z0-9_.]+)"
                                "[ \t]*(\\+|\\?|!|:+)?=[ \t]*(.*)$");
  SmallVector<StringRef, 6> Parts;
  if (!Assignment.match(Line, &Parts))
    return false;
  const StringRef Name = Parts[3], How = Parts[4];
  const std::optional<std::string> Old = textOf(Name);
  std::string New = Parts[5].str();
  if (How == "+" && Old)
    New = *Old + " " + New;
  else if (How == "!")
    New = Unknowable;
  else if (How.starts_with(":"))
    New = expand(New);
  if (How != "?" || !Old)
    Variables[Name.str()] = std::move(New);
  return true;
}

void Reader::noteChoices(StringRef Included) {
  static const Regex Picked(
      "^(.*/)?([^/$ ]*)\\$[({]([A-Za-z_]+)[)}]([^/$ ]*)$");
  SmallVector<StringRef, 5> Parts;
  if (!Picked.match(Included, &Parts) || (Parts[2].empty() && Parts[4].empty()))
    return;
  // What a command prints, such as the machine's name, is nobody's choice.
  if (StringRef(evaluate(Parts[3])).contains(Unknowable))
    return;
  const std::string Within = absolutePath(expand(Parts[1]), Folder);
  std::set<std::string> Values;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Within, Failed), End;
       Entry != End && !Failed; Entry.increment(Failed))
    if (StringRef Name = sys::path::filename(Entry->path());
        Name.consume_front(Parts[2]) && Name.consume_back(Parts[4]))
      Values.emplace(Name);
  for (const std::string &Value : Values)
    Choices.push_back({Parts[3].str(), Value});
}

void Reader::take(StringRef Whole) {
  const StringRef Line = Whole.split('#').first.trim();
  Out.addSwitches(Line);
  const auto [Word, Rest] = getToken(Line, " \t(");
  if (IsInDefine || Word == "define") {
    IsInDefine = Word != "endef";
    return;
  }
  if (Line.empty() || (IsInRule && Whole.starts_with("\t")) ||
      takeCondition(Word, Rest.trim()) || !Conditions.areTaken())
    return;
  IsInRule = false;
  if (!is_contained<StringRef>({"include", "-include", "sinclude"}, Word)) {
    IsInRule = !takeAssignment(Line) && Line.contains(':');
    return;
  }
  for (const auto Written : split(Rest, ' '))
    noteChoices(Written);
  const std::string List = expand(Rest);
  SmallVector<StringRef> Names;
  SplitString(List, Names);
  for (const StringRef Name : Names)
    for (const StringRef Suffix : {"", ".in"})
      if (const std::string Path = absolutePath(Name, Folder) + Suffix.str();
          sys::fs::is_regular_file(Path)) {
        read(Path);
        break;
      }
}

void Reader::read(const std::string &File) {
  static const Regex Placeholder("@([A-Za-z_][A-Za-z0-9_]*)@");
  const auto Text = MemoryBuffer::getFile(File);
  if (!Text || !Seen.insert(File).second)
    return;
  std::string Line;
  for (StringRef Part : split((*Text)->getBuffer(), '\n')) {
    Part.consume_back("\r");
    const bool IsContinued = Part.consume_back("\\");
    Line += Part.str() + " ";
    if (IsContinued)
      continue;
    for (SmallVector<StringRef, 2> Found;
         StringRef(File).ends_with(".in") && Placeholder.match(Line, &Found);)
      Line = Placeholder.sub(Found[1] == "srcdir" ? "." : Unknowable, Line);
    take(std::exchange(Line, ""));
  }
}

void Reader::finish() {
  // Those for nvcc go first, since the first definition of a macro stays.
  for (const StringRef Tool : {"NVCC|NVCU|CUDA|CU|GPU", "CXX|CPP|C|COMMON|D"}) {
    const Regex Usual(
        ("^(" + Tool +
         ")?_?(FLAGS|DEFINES|DEFS|INCLUDES?|INCS?|OPTS|OPTIONS)?$")
            .str());
    for (const auto &[Name, Text] : Variables)
      if (Usual.match(Name))
        Out.addLine(expand(Text), Folder);
  }
}

std::vector<Choice> readMakefile(StringRef Folder, StringRef Root,
                                 const Choice &Chosen, BuildFlags &Out) {
  for (; Folder.size() >= Root.size() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (const StringRef Name :
         {"GNUmakefile", "makefile", "Makefile", "Makefile.in"})
      if (const std::string File = (Folder + "/" + Name).str();
          sys::fs::is_regular_file(File)) {
        Reader Make(Folder, Chosen, Out);
        Make.read(File);
        Make.finish();
        return std::move(Make.Choices);
      }
  return {};
}

} // namespace cudatidy::nvcc
