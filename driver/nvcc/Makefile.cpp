// Picks `-D` and `-I` arguments out of a Makefile's assignments.

#include "driver/nvcc/Makefile.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudatidy::nvcc {

/// A macro counts if it is among the usual flags whatever the conditions, or if
/// it is the switch that turns the project's CUDA code on. A folder counts if
/// it is among the usual flags and exists.
static std::vector<std::string> flagsIn(StringRef Text, StringRef Folder) {
  const Regex Assignment("^(NVCC|CUDA|CU|CXX|CPP|C|COMMON)?_?"
                         "(FLAGS|DEFINES|DEFS|INCLUDES)?[ \t]*[+:?]?=");
  const Regex Literal("^-D[A-Za-z_][A-Za-z0-9_]*(=[-A-Za-z0-9_.]*)?$");
  const Regex Switch("^-D(([A-Z]+_)?(USE|WITH|HAVE|ENABLE)_)?(GPU|CUDA)(=1)?$");
  std::vector<std::string> Flags;
  int Conditions = 0;
  bool Continued = false, Usual = false;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split('#').first.trim();
    const StringRef First = getToken(Line, " \t(").first;
    Conditions +=
        is_contained<StringRef>({"ifeq", "ifneq", "ifdef", "ifndef"}, First);
    Conditions -= First == "endif";
    if (!Continued)
      Usual = Conditions == 0 && Assignment.match(Line);
    Continued = Line.ends_with("\\");
    SmallVector<StringRef> Words;
    SplitString(Line, Words, " \t\\");
    for (StringRef Word : Words) {
      if (!Word.starts_with("-"))
        Word = Word.split('=').second;
      if (((Usual && Literal.match(Word)) || Switch.match(Word)) &&
          !is_contained(Flags, Word))
        Flags.emplace_back(Word);
      SmallString<128> Path(Word.substr(2));
      sys::path::make_absolute(Folder, Path);
      if (Usual && Word.starts_with("-I") && Word.size() > 2 &&
          sys::fs::is_directory(Path))
        Flags.push_back("-I" + realPath(Path));
    }
  }
  return Flags;
}

std::vector<std::string> makefileFlags(StringRef Folder) {
  const std::string Root = projectRoot(Folder);
  for (; Folder.size() >= Root.size() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (const StringRef Name : {"GNUmakefile", "makefile", "Makefile"})
      if (const auto Text = MemoryBuffer::getFile(Folder + "/" + Name))
        return flagsIn((*Text)->getBuffer(), Folder);
  return {};
}

} // namespace cudatidy::nvcc
