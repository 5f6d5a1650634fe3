// Picks macros, include folders and the standard out of a build's words.

#include "driver/nvcc/BuildFlags.h"
#include "driver/nvcc/CMakeLists.h"
#include "driver/nvcc/HostArguments.h"
#include "driver/nvcc/Makefile.h"
#include "driver/nvcc/OptionTable.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy::nvcc {

void BuildFlags::add(std::string Word) {
  if (!is_contained(Words, Word))
    Words.push_back(std::move(Word));
}

void BuildFlags::addMacro(StringRef Definition) {
  static const Regex Literal("^[A-Za-z_][A-Za-z0-9_]*(=[-A-Za-z0-9_.:]+)?$"),
      String("^[A-Za-z_][A-Za-z0-9_]*=\".*\"$");
  const std::string Flag = ("-D" + Definition.split('=').first).str();
  if (any_of(Words,
             [&](StringRef Old) { return Old.split('=').first == Flag; }))
    return;
  // Another string, such as a version from git, matters to a parse only as a
  // string.
  if (Literal.match(Definition) ||
      (String.match(Definition) && Definition.count('"') == 2 &&
       Definition.find_first_of(", \\" + Unknowable.str()) == StringRef::npos))
    add(("-D" + Definition).str());
  else if (String.match(Definition))
    add(Flag + "=\"unknown\"");
}

void BuildFlags::addFolder(StringRef Path, StringRef From) {
  const std::string Real = realPath(absolutePath(Path, From));
  if (Path.empty() || !sys::fs::is_directory(Real) || Real == "/usr/include")
    return;
  // The headers of an installed library are not the user's to mend.
  add((Path.starts_with("/") && !isWithin(Real, Root) ? "-isystem=" : "-I") +
      Real);
}

// The default reads older code too, and today's toolkits refuse an older one.
void BuildFlags::addStandard(StringRef Year) {
  if (Year == "20" || Year == "23")
    add(("-std=c++" + Year).str());
}

void BuildFlags::addLine(StringRef Line, StringRef Folder) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Parts;
  cl::TokenizeGNUCommandLine(Line, Saver, Parts);
  for (size_t I = 0; I < Parts.size(); ++I) {
    StringRef Word = Parts[I];
    auto Value = [&]() -> StringRef {
      return Word.empty() && I + 1 < Parts.size() ? Parts[++I] : Word;
    };
    if (Word.consume_front("-D"))
      addMacro(Value());
    else if (Word.consume_front("-I") || Word.consume_front("-isystem"))
      addFolder(Value(), Folder);
    else if (Word.consume_front("-std=c++") || Word.consume_front("--std=c++"))
      addStandard(Word);
    else if (Word.ends_with("-extended-lambda"))
      add("--extended-lambda");
    else if (asksForRelocatableCode(Word))
      add("-rdc=true");
  }
}

void BuildFlags::addSwitches(StringRef Text) {
  static const Regex Switch(
      "^-D(([A-Z]+_)?(USE|WITH|HAVE|ENABLE)_)?(GPU|CUDA)(=1)?$");
  SmallVector<StringRef> Parts;
  SplitString(Text, Parts, " \t\\()\"");
  for (StringRef Word : Parts) {
    if (!Word.starts_with("-"))
      Word = Word.split('=').second;
    if (Word.starts_with("-D") && Switch.match(Word))
      addMacro(Word.drop_front(2));
  }
}

std::vector<std::string> buildFlagsFor(StringRef Folder) {
  const std::string Root = projectRoot(Folder);
  BuildFlags Flags(Root);
  readMakefile(Folder, Root, {}, Flags);
  if (Flags.words().empty())
    readCMakeLists(Folder, Root, Flags);
  return Flags.words();
}

std::vector<BuildVariant> buildVariantsFor(StringRef Folder) {
  const std::string Root = projectRoot(Folder);
  BuildFlags Usual(Root);
  std::vector<BuildVariant> Variants;
  for (const Choice &Each : readMakefile(Folder, Root, {}, Usual)) {
    BuildFlags Flags(Root);
    readMakefile(Folder, Root, Each, Flags);
    BuildVariant Made{Each.Variable + "=" + Each.Value};
    for (const StringRef Word : Usual.words())
      if (Word.starts_with("-D") && !is_contained(Flags.words(), Word))
        Made.Changes.push_back(
            ("-U" + Word.drop_front(2).split('=').first).str());
    copy_if(Flags.words(), std::back_inserter(Made.Changes),
            [&](StringRef Word) { return !is_contained(Usual.words(), Word); });
    Variants.push_back(std::move(Made));
  }
  return Variants;
}

} // namespace cudatidy::nvcc
