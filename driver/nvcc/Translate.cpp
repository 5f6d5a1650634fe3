// Puts a translated command together.

#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Architectures.h"
#include "driver/nvcc/HostArguments.h"
#include "driver/nvcc/Installation.h"
#include "driver/nvcc/Libraries.h"
#include "driver/nvcc/Torch.h"
#include "clang/Basic/LangStandard.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy::nvcc {

/// The compiler among the words before the first option. Launchers such as
/// ccache, and settings of variables, come before it.
static StringRef compilerOf(ArrayRef<std::string> Words) {
  for (StringRef Word : Words) {
    const StringRef Name = sys::path::stem(Word);
    if (Word.starts_with("-"))
      break;
    if (!Word.contains('=') &&
        (Name.contains("nvcc") || Name.contains("clang") ||
         Name.contains("++") || Name == "cc" || Name.contains("gcc") ||
         isMpiWrapper(Word)))
      return Word;
  }
  return Words.empty() ? StringRef() : StringRef(Words.front());
}

static StringRef languageOf(StringRef File, StringRef Given,
                            StringRef CompilerName) {
  const StringRef Extension = sys::path::extension(File);
  if (Given == "cuda" || Extension == ".cuh")
    return "cuda";
  if (Given == "c" || Given == "c++")
    return Given;
  if (Extension == ".c")
    return CompilerName.contains("++") || CompilerName.ends_with("xx") ||
                   CompilerName == "mpiCC"
               ? "c++"
               : "c";
  // Kokkos's nvcc_wrapper gives every C++ file to nvcc as CUDA.
  return Extension == ".cu" || CompilerName == "nvcc_wrapper" ? "cuda" : "c++";
}

static std::optional<Toolkit> chooseToolkit(const HostArguments &Args,
                                            StringRef Nvcc) {
  if (!Args.ToolkitRoot.empty())
    return toolkitAt(Args.ToolkitRoot);
  // The compiler too would take the headers from a folder that it was given.
  for (const std::string &Folder : Args.IncludeFolders)
    if (auto Found = toolkitAt(Folder);
        Found && sys::fs::equivalent(Found->Include, Folder))
      return Found;
  if (auto Found = toolkitOf(Nvcc))
    return Found;
  return defaultToolkit();
}

static void addToolkit(const Toolkit &Headers, Arguments &Line) {
  for (const std::string &Folder :
       {Headers.Include, Headers.Include + "/cccl"}) {
    const Arguments Pair = {"-isystem", Folder};
    // Naming the standard folder would put it ahead of the C++ library.
    if (Folder != "/usr/include" && sys::fs::is_directory(Folder) &&
        std::search(Line.begin(), Line.end(), Pair.begin(), Pair.end()) ==
            Line.end())
      append_range(Line, Pair);
  }
}

/// Clang's own search for the toolkit wants ptxas and libdevice, which a parse
/// does not need. So it is turned off, and told here what it would have found.
static void addCuda(const HostArguments &Args, Arguments &Line) {
  append_values(Line, "-nocudainc", "-nocudalib",
                "--cuda-path=" + dialectFolder(), "--cuda-feature=+ptx88",
                "-Xclang", "-target-sdk-version=12.8");
  if (any_of(Args.IncludeFolders, [](const std::string &Folder) {
        return sys::fs::exists(Folder + "/cuda.h") && !toolkitAt(Folder);
      }))
    append_values(Line, "-iquote", dialectFolder() + "/own-cuda-h");
  if (Args.Relocatable)
    append_values(Line, "-fgpu-rdc", "-D__CUDACC_RDC__");
  append_values(Line, "-include", dialectFolder() + "/cuda_tidy_prelude.h");
}

static void addDialect(const Toolkit &Headers,
                       ArrayRef<std::string> Architectures, Arguments &Line) {
  SmallVector<std::string> Numbers;
  for (const std::string &Name : reverse(Architectures))
    Numbers.push_back(utostr(versionOf(Name)));
  Numbers.erase(unique(Numbers), Numbers.end());
  append_values(Line, ("-D" + DialectMacro).str(),
                "-D__CUDACC_VER_MAJOR__=" + utostr(Headers.Major),
                "-D__CUDACC_VER_MINOR__=" + utostr(Headers.Minor),
                "-D__CUDACC_VER_BUILD__=0",
                "-D__CUDA_API_VER_MAJOR__=" + utostr(Headers.Major),
                "-D__CUDA_API_VER_MINOR__=" + utostr(Headers.Minor),
                "-D__CUDA_ARCH_LIST__=" + join(Numbers, ","));
}

static void addLanguage(StringRef Language, StringRef Standard,
                        Arguments &Line) {
  // A build may give one set of flags to both C and C++ files.
  if (!Standard.empty() &&
      clang::LangStandard::getLangStandardForName(Standard)->isCPlusPlus() ==
          (Language != "c"))
    Line.push_back(("-std=" + Standard).str());
  append_values(Line, "-x", Language.str());
}

Arguments Translation::commandLineFor(StringRef Target) const {
  Arguments Line = Common;
  if (Target == HostTarget) {
    append_values(Line, "--cuda-host-only",
                  ("--cuda-gpu-arch=" + DefaultArchitecture).str());
  } else if (!Targets.empty()) {
    if (HasSpecificMacros)
      for (const std::string &Macro : specificMacrosOf(Target))
        Line.push_back("-D" + Macro);
    append_values(Line, "--cuda-device-only",
                  ("--cuda-gpu-arch=" + clangNameOf(Target)).str());
  }
  Line.push_back(Command.Filename);
  return Line;
}

/// The flags that nvcc takes from \p Variable, which \p Words may set itself.
static Arguments flagsIn(StringRef Variable, ArrayRef<std::string> Words) {
  std::string Flags = sys::Process::GetEnv(Variable).value_or("");
  for (StringRef Word : Words)
    if (Word.consume_front(Variable) && Word.consume_front("="))
      Flags = Word;
  return splitList(Flags, ' ');
}

static HostArguments readArguments(const CompileCommand &Original, bool AsNvcc,
                                   std::string &Problem) {
  Arguments Words = Original.CommandLine;
  if (AsNvcc) {
    Words = flagsIn("NVCC_PREPEND_FLAGS", Original.CommandLine);
    append_range(Words, Original.CommandLine);
    append_range(Words, flagsIn("NVCC_APPEND_FLAGS", Original.CommandLine));
  }
  if (auto Expanded = expandOptionsFiles(Words, Original.Directory))
    Words = std::move(*Expanded);
  else
    Problem = toString(Expanded.takeError());
  // As the compiler, or as nvcc's host compiler after `-ccbin`.
  for (const StringRef Word : Original.CommandLine)
    if (const std::string Folder = folderOfMpiWrapper(
            Word.starts_with("-") ? Word.split('=').second : Word);
        !Folder.empty())
      append_values(Words, "-isystem", Folder);
  return readHostArguments(AsNvcc ? respell(Words) : Words, Original.Directory);
}

Translation translate(const CompileCommand &Original) {
  const StringRef Compiler = compilerOf(Original.CommandLine);
  const StringRef Name = sys::path::stem(Compiler);
  const bool IsClang = Name.contains("clang");
  const bool IsNvcc = Name.contains("nvcc");
  const std::string File = absolutePath(Original.Filename, Original.Directory);

  Translation Result;
  const HostArguments Args = readArguments(
      Original, IsNvcc || (!IsClang && languageOf(File, "", Name) == "cuda"),
      Result.Problem);
  const StringRef Language = languageOf(File, Args.Language, Name);
  Result.IncludeFolders = Args.IncludeFolders;
  Result.Headers =
      chooseToolkit(Args, IsNvcc && sys::path::has_parent_path(Compiler)
                              ? absolutePath(Compiler, Original.Directory)
                              : "");

  Arguments Line = {clangPath(), "-resource-dir=" + resourceFolder(),
                    "-ferror-limit=0"};
  if (Language != "c")
    Line.front() += "++";
  if (Language == "cuda") {
    const Arguments Architectures = architecturesFor(Args.Architectures);
    if (Args.DeviceSide)
      Result.Targets = Architectures;
    if (Args.HostSide)
      Result.Targets.emplace_back(HostTarget);
    addCuda(Args, Line);
    if (!Result.Headers)
      Result.Problem = "the CUDA Toolkit's headers were not found; install "
                       "them, or set CUDA_HOME to the toolkit's folder";
    else if (!IsClang)
      addDialect(*Result.Headers, Architectures, Line);
    Result.HasSpecificMacros =
        Result.Headers && !IsClang &&
        std::pair(Result.Headers->Major, Result.Headers->Minor) >=
            std::pair(12U, 9U);
  }
  if (is_contained(Args.Kept, LacksTorchMacro) &&
      none_of(Args.IncludeFolders, isTorchFolder) && Result.Problem.empty())
    Result.Problem = LacksTorch;
  append_range(Line, Args.Kept);
  // `-O` itself would turn the C library's functions into macros and builtins.
  if (Args.Optimizes)
    append_values(Line, "-D__OPTIMIZE__", "-U_FORTIFY_SOURCE");
  if (Result.Headers)
    addToolkit(*Result.Headers, Line);
  append_values(Line, "-idirafter", dialectFolder() + "/fallback");
  // Clang's warnings mean nothing for a file that nvcc compiles.
  if (IsClang || (Language != "cuda" && !IsNvcc))
    append_range(Line, Args.Warnings);
  else
    Line.emplace_back("-Wno-everything");
  addLanguage(Language, Args.Standard, Line);
  Result.Common = std::move(Line);
  Result.Command = {Original.Directory, File, {}, ""};
  Result.Command.CommandLine = Result.commandLineFor(
      Result.Targets.empty() ? "" : Result.Targets.front());
  return Result;
}

} // namespace cudatidy::nvcc
