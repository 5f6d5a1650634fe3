// Follows includes by their text, and finds the folders that they need.

#include "driver/nvcc/Inference.h"
#include "driver/nvcc/BuildFlags.h"
#include "driver/nvcc/Installation.h"
#include "driver/nvcc/Libraries.h"
#include "driver/nvcc/RawTokens.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy::nvcc {

static bool hasExtension(StringRef File, ArrayRef<StringRef> Extensions) {
  return is_contained(Extensions, sys::path::extension(File).lower());
}

bool isFragment(StringRef File) {
  return hasExtension(File, {".inl", ".ipp", ".tcc", ".tpp", ".txx"});
}

bool isHeader(StringRef File) {
  return hasExtension(File, {".cuh", ".h", ".h++", ".hh", ".hpp", ".hxx"}) ||
         isFragment(File);
}

bool isSource(StringRef File) {
  return hasExtension(File, {".cu", ".c", ".c++", ".cc", ".cpp", ".cxx"});
}

StringRef headerMadeFrom(StringRef File) {
  const StringRef Made = sys::path::stem(File);
  return hasExtension(File, {".in", ".cmake", ".cmakein"}) && isHeader(Made)
             ? Made
             : "";
}

bool isCudaFile(StringRef File) { return hasExtension(File, {".cu", ".cuh"}); }

// CUDA's libraries name their functions and types by a prefix and a capital.
bool isCudaName(StringRef Name) {
  if (Name.size() < 5 || (Name[0] != 'c' && Name[0] != 'n'))
    return Name == "thrust" || Name == "cub" || Name == "__device__";
  for (StringRef Prefix : {"cuda", "cu", "cublas", "cudnn", "cufft", "curand",
                           "cusolver", "cusparse", "nccl", "nvrtc"})
    if (Name.size() > Prefix.size() + 2 && Name.starts_with(Prefix) &&
        isUpper(Name[Prefix.size()]))
      return true;
  return false;
}

/// \p Rest is the text that follows `include`.
static void addInclude(StringRef Rest, bool IsConditional, Skimmed &Out) {
  Rest = Rest.ltrim(" \t");
  const bool Angled = Rest.consume_front("<");
  if (Angled || Rest.consume_front("\""))
    Out.Includes.push_back({Rest.substr(0, Rest.find_first_of("\">\n")).str(),
                            Angled, IsConditional});
}

static Skimmed skimText(StringRef Text) {
  Skimmed Out;
  StringRef Last;
  bool IsPortable = false;
  // An `#ifndef` that opens the file is taken for its include guard.
  int Conditions = 0, Directives = 0;
  for (const RawToken &Token : rawTokens(Text)) {
    if (Last == "#") {
      if (Token.Text == "include")
        addInclude(Text.substr(Token.Text.end() - Text.begin()), Conditions > 0,
                   Out);
      const bool IsGuard = Directives++ == 0 && Token.Text == "ifndef";
      Conditions += Token.Text.starts_with("if") && !IsGuard;
      Conditions -= Token.Text == "endif" && Conditions > 0;
    }
    // Conflict markers have chevrons too, but at the start of a line.
    Out.HasKernels |=
        (Token.Text == "__global__" && Last != "define") ||
        (Token.Text == "<<<" && !Token.StartsLine && Last != "<<<");
    Out.NamesCuda |= isCudaName(Token.Text);
    Out.NeedsNvcc |= Token.Text == "__device__";
    IsPortable |= Token.Text == "__CUDACC__" || Token.Text == "__NVCC__";
    Out.DefinesMarks |= Last == "define" && Token.Text == "__device__";
    Out.HasMain |= Last == "main" && Token.Text == "(";
    Last = Token.Text;
  }
  Out.NamesCuda |= Out.HasKernels;
  Out.NeedsNvcc &= !IsPortable && !Out.DefinesMarks;
  return Out;
}

const Skimmed &Inference::skim(StringRef File) {
  const auto [Entry, IsNew] = Skims.try_emplace(File);
  if (IsNew) {
    const auto Text = MemoryBuffer::getFile(File);
    if (Text)
      Entry->second = skimText((*Text)->getBuffer());
    // What cannot be read here goes on to the parser, which will say why.
    Entry->second.NamesCuda |= !Text || (*Text)->getBuffer().contains('\0');
  }
  return Entry->second;
}

bool Inference::holdsCuda(StringRef File) {
  return isCudaFile(File) || skim(File).NamesCuda;
}

std::string Inference::folderFor(StringRef Name, StringRef From) {
  const StringRef Folder = sys::path::parent_path(From);
  std::string &Root = Roots[Folder];
  if (Root.empty())
    Root = projectRoot(Folder);
  const auto [Tree, IsNew] = Trees.try_emplace(Root);
  if (IsNew) {
    // A file saved in a home folder must not cause a walk through all of it.
    size_t Seen = 0;
    for (const std::string &File :
         filesBelow(Root, [&](StringRef, bool) { return ++Seen >= 500'000; }))
      Tree->second[sys::path::filename(File)].push_back(File);
  }
  StringRef Best;
  Name.consume_front("./");
  for (StringRef File : Tree->second[sys::path::filename(Name)])
    if (File.ends_with(("/" + Name).str()) &&
        (Best.empty() || distance(File, From) < distance(Best, From)))
      Best = File;
  return Best.empty() ? "" : Best.drop_back(Name.size() + 1).str();
}

static bool isInToolkit(StringRef Name) {
  static const std::string Toolkit =
      defaultToolkit().value_or(nvcc::Toolkit{"/usr/include"}).Include;
  return sys::fs::exists(Toolkit + "/" + Name) ||
         sys::fs::exists(Toolkit + "/cccl/" + Name);
}

bool Inference::isGenerated(StringRef Name, StringRef From) {
  return isHeader(Name) && !Name.contains('/') && isInToolkit(Name) &&
         !folderFor((Name + ".in").str(), From).empty();
}

/// A project's copy of such a header is a stand-in for some other platform.
static bool isInstalled(const Skimmed::Include &Include) {
  auto IsIn = [&](const Twine &Folder) {
    return sys::fs::exists(Folder + "/" + Include.Name);
  };
  const bool IsStandard = Include.Name.find_first_of("./") == std::string::npos;
  return IsStandard || isInToolkit(Include.Name) ||
         (Include.Angled &&
          (IsIn("/usr/include") || IsIn(resourceFolder() + "/include") ||
           (IsIn(dialectFolder() + "/fallback") &&
            !isTorchHeader(Include.Name)) ||
           StringRef(Include.Name).starts_with("sys/")));
}

/// A `<hip.h>` beside a cuda.h is no header of this build, and searching its
/// folder would hide the toolkit's headers.
static bool isForOtherVendors(const Skimmed::Include &Include,
                              const Twine &Folder) {
  return Include.Angled && !sys::path::has_parent_path(Include.Name) &&
         (sys::fs::exists(Folder + "/cuda.h") ||
          sys::fs::exists(Folder + "/cuda_runtime.h"));
}

static std::string findIn(ArrayRef<std::string> Folders, StringRef Name) {
  for (const std::string &Folder : Folders)
    if (sys::fs::is_regular_file(Folder + "/" + Name))
      return realPath(Folder + "/" + Name);
  return "";
}

/// The folders in a variable such as `CPATH`. An empty one is the current.
static std::vector<std::string> searchPath(StringRef Variable) {
  const std::string Value = sys::Process::GetEnv(Variable).value_or("");
  SmallVector<StringRef> Parts;
  if (!Value.empty())
    StringRef(Value).split(Parts, ':');
  std::vector<std::string> Folders;
  for (const StringRef Part : Parts)
    Folders.push_back(realPath(Part.empty() ? "." : Part));
  return Folders;
}

Reach Inference::reach(StringRef File, std::vector<std::string> Folders) {
  append_range(Folders, searchPath("CPATH"));
  const std::vector<std::string> SystemFolders = searchPath(
      File.ends_with(".c") ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH");
  Reach Out;
  std::vector<std::string> Queue = {File.str()};
  // The files that were first reached under a condition.
  StringSet<> Optional;
  for (size_t I = 0; I < Queue.size(); ++I) {
    const std::string Beside = sys::path::parent_path(Queue[I]).str();
    const Skimmed &Text = skim(Queue[I]);
    Out.UsesCuda |= Text.NamesCuda;
    for (const Skimmed::Include &Include : Text.Includes) {
      std::string Found = Include.Angled ? "" : findIn(Beside, Include.Name);
      // The project's own header of that name, once generated, is the right
      // one.
      if (Found.empty() && isInstalled(Include) &&
          !isGenerated(Include.Name, File))
        continue;
      if (Found.empty())
        Found = findIn(Folders, Include.Name);
      const bool IsTorch = isTorchHeader(Include.Name);
      if (IsTorch && !Found.empty() && any_of(Folders, isTorchFolder))
        continue;
      if (Found.empty() && !findIn(SystemFolders, Include.Name).empty())
        continue;
      if (const std::string Folder =
              Found.empty() ? libraryFolderFor(Include.Name) : "";
          !Folder.empty() && folderFor(Include.Name, File).empty()) {
        Out.Libraries.insert(Folder);
        continue;
      }
      if (const std::string Folder =
              Found.empty() ? folderFor(Include.Name, File) : "";
          !Folder.empty() && !isForOtherVendors(Include, Folder)) {
        Folders.push_back(Folder);
        Out.Folders.push_back(Folder);
        Found = findIn(Folder, Include.Name);
      }
      const bool IsOptional =
          Include.IsConditional || Optional.contains(Queue[I]);
      if (IsTorch && Found.empty())
        Out.Torch = std::max(Out.Torch, IsOptional ? TorchUse::UnderCondition
                                                   : TorchUse::Always);
      if (IsOptional && Found != File && !Out.Files.count(Found))
        Optional.insert(Found);
      if (!Found.empty() && Found != File && Out.Files.insert(Found).second)
        Queue.push_back(Found);
    }
  }
  return Out;
}

std::set<std::string> Inference::filesRead(const std::string &File,
                                           const Translation &How) {
  std::set<std::string> Starts = {File};
  const std::vector<std::string> &Words = How.Command.CommandLine;
  for (const auto [Option, Value] : zip(Words, drop_begin(Words)))
    if (Option == "-include" || Option == "-imacros")
      for (const std::string &Folder : concat<const std::string>(
               ArrayRef(How.Command.Directory), How.IncludeFolders)) {
        SmallString<256> Path(Value);
        sys::path::make_absolute(Folder, Path);
        if (sys::fs::exists(Path))
          Starts.insert(realPath(Path));
      }
  std::set<std::string> All = Starts;
  for (const std::string &Start : Starts)
    All.merge(reach(Start, How.IncludeFolders).Files);
  return All;
}

void Inference::addExtensionFlags(StringRef File, CompileCommand &Command) {
  std::vector<std::string> &Words = Command.CommandLine;
  auto Prepend = [&](const Arguments &Flags) {
    Words.insert(
        find_if(Words, [](StringRef Word) { return Word.starts_with("-"); }),
        Flags.begin(), Flags.end());
  };
  // The folders of a build may be gone, as those of pip's own environment are.
  for (const bool IsFromBuild : {true, false}) {
    const Arguments Folders = translate(Command).IncludeFolders;
    if (any_of(Folders, isTorchFolder))
      return;
    Prepend(IsFromBuild ? Built.builtWith(File)
                        : Built.flagsFor(File, reach(File, Folders).Torch));
  }
}

CompileCommand Inference::complete(StringRef File, CompileCommand Command) {
  Command.Filename = File;
  addExtensionFlags(File, Command);
  const Reach Reached = reach(File, translate(Command).IncludeFolders);
  // A compiler searches CPATH after the command's folders. So it is named ahead
  // of the inferred ones, which may have a header of the same name.
  std::vector<std::string> Folders;
  if (!Reached.Folders.empty())
    Folders = searchPath("CPATH");
  append_range(Folders, Reached.Folders);
  // This spelling, unlike nvcc's `-I`, is not split at commas.
  for (const std::string &Folder : Folders)
    Command.CommandLine.push_back("--include-directory=" + Folder);
  for (const std::string &Folder : Reached.Libraries)
    append_values(Command.CommandLine, "-isystem", Folder);
  const bool HasMarks = any_of(Reached.Files, [&](StringRef Included) {
    return skim(Included).DefinesMarks;
  });
  const bool IncludesKernels = any_of(Reached.Files, [&](StringRef Included) {
    return isCudaFile(Included) && isSource(Included)
               ? skim(Included).HasKernels
               : skim(Included).NeedsNvcc && !HasMarks && !File.ends_with(".c");
  });
  if (!File.ends_with(".cu") &&
      (!isSource(File) || isCudaFile(File) || skim(File).HasKernels ||
       skim(File).NeedsNvcc || IncludesKernels))
    append_values(Command.CommandLine, "-x", "cuda");
  return Command;
}

CompileCommand plainCommand(StringRef File) {
  const StringRef Folder = sys::path::parent_path(File);
  CompileCommand Command(Folder, File, {"nvcc"}, "");
  append_range(Command.CommandLine, buildFlagsFor(Folder));
  return Command;
}

CompileCommand guessCommand(StringRef File) {
  return Inference().complete(File, plainCommand(File));
}

} // namespace cudatidy::nvcc
