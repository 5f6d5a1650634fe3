#include "driver/nvcc/Extensions.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy::nvcc {

/// The file that `cpp_extension` writes has a variable for each list of flags,
/// and a line for each source:
///
///   cuda_cflags = -I/env/torch/include
///   build /top/build/temp.linux/scan.o: cuda_compile /top/scan.cu
static void readNinja(const Twine &Path, StringMap<Arguments> &Built) {
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return;
  StringMap<StringRef> Variables;
  for (const StringRef Line : split((*Text)->getBuffer(), '\n')) {
    const auto [Rule, Source] = Line.split(": ").second.split(' ');
    if (!Line.starts_with("build ")) {
      Variables[Line.split(" = ").first] = Line.split(" = ").second;
    } else if (Rule == "compile" || Rule == "cuda_compile") {
      const std::string Kind = Rule.drop_back(strlen("compile")).str();
      BumpPtrAllocator Arena;
      StringSaver Saver(Arena);
      SmallVector<const char *> Words;
      for (const char *List : {"cflags", "post_cflags"})
        cl::TokenizeGNUCommandLine(Variables.lookup(Kind + List), Saver, Words);
      SmallVector<StringRef> Parts;
      Source.trim().split(Parts, "$ ");
      Built[realPath(join(Parts, " "))] = {Words.begin(), Words.end()};
    }
  }
}

std::vector<const Extensions::Folder *>
Extensions::foldersAbove(StringRef File) {
  std::vector<const Folder *> Found;
  StringRef Path = sys::path::parent_path(File);
  for (const std::string Root = projectRoot(Path);
       !Path.empty() && isWithin(Path, Root);
       Path = sys::path::parent_path(Path)) {
    const auto [Entry, IsNew] = Folders.try_emplace(Path);
    Found.push_back(&Entry->second);
    if (!IsNew)
      continue;
    for (const std::string &Script :
         filesBelow(Path, [](StringRef Each, bool IsFolder) {
           return IsFolder || !Each.ends_with(".py");
         }))
      append_range(Entry->second.Declared, extensionsIn(Script));
    for (const std::string &Build : foldersIn((Path + "/build").str()))
      if (sys::path::filename(Build).starts_with("temp."))
        readNinja(Build + "/build.ninja", Entry->second.Built);
  }
  return Found;
}

Arguments Extensions::builtWith(StringRef File) {
  for (const Folder *Each : foldersAbove(File))
    if (Each->Built.contains(File))
      return Each->Built.lookup(File);
  return {};
}

/// The nearest extension that lists \p File. If none does, as when a script
/// computes its sources, a file that uses PyTorch gets what the nearest
/// extensions have in common, and all that they undefine.
std::optional<Extension> Extensions::extensionOf(StringRef File, TorchUse Use) {
  const std::vector<const Folder *> Above = foldersAbove(File);
  for (const Folder *Each : Above)
    for (const Extension &Declared : Each->Declared)
      if (Declared.compiles(File))
        return Declared;
  const auto Nearest = find_if(
      Above, [](const Folder *Each) { return !Each->Declared.empty(); });
  if (Use == TorchUse::None || Nearest == Above.end())
    return std::nullopt;
  const ArrayRef<Extension> All = (*Nearest)->Declared;
  Extension Likely;
  for (const Extension &Each : All) {
    Likely.Standard = std::max(Likely.Standard, Each.Standard);
    for (Arguments Extension::*List :
         {&Extension::HostMacros, &Extension::CudaMacros,
          &Extension::IncludeFolders})
      for (const std::string &Item : Each.*List)
        if (StringRef(Item).starts_with("-U") || all_of(All, [&](auto &Other) {
              return is_contained(Other.*List, Item);
            }))
          (Likely.*List).push_back(Item);
  }
  return Likely;
}

Arguments Extensions::flagsFor(StringRef File, TorchUse Use) {
  const std::optional<Extension> Declared = extensionOf(File, Use);
  if (!Declared && Use == TorchUse::None)
    return {};
  const auto [Entry, IsNew] =
      Installed.try_emplace(sys::path::parent_path(File));
  if (IsNew)
    Entry->second = findTorch(Entry->first());
  const std::optional<Torch> &Found = Entry->second;

  Arguments Flags;
  auto Add = [&](const Twine &Flag) {
    if (!is_contained(Flags, Flag.str()))
      Flags.push_back(Flag.str());
  };
  if (Found)
    for (const std::string &Folder : Found->IncludeFolders) {
      // Naming the standard folder would put it ahead of the C++ library.
      if (Folder != "/usr/include")
        append_values(Flags, "-isystem", Folder);
    }
  else if (Use == TorchUse::Always)
    Add("-D" + LacksTorchMacro);
  // A project in which PyTorch is optional may well be built without it.
  if (!Declared && Use != TorchUse::Always)
    return Flags;

  const Extension Own = Declared.value_or(Extension());
  const bool IsCuda = !File.ends_with(".cpp") && !File.ends_with(".cc");
  // One name for all lets their files share precompiled headers.
  Add("-DTORCH_EXTENSION_NAME=extension");
  Add("-DTORCH_API_INCLUDE_EXTENSION_H");
  if (IsCuda)
    for (const StringRef Hidden : {"HALF_OPERATORS", "HALF_CONVERSIONS",
                                   "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS"})
      Add("-D__CUDA_NO_" + Hidden + "__");
  for_each(IsCuda ? Own.CudaMacros : Own.HostMacros, Add);
  for (const std::string &Folder : Own.IncludeFolders)
    Add("--include-directory=" + Folder);
  Add("-std=c++" + Twine(std::max(Own.Standard, Found ? Found->Standard : 17)));
  return Flags;
}

} // namespace cudatidy::nvcc
