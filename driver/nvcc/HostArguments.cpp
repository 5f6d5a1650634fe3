// Reads gcc's and Clang's arguments with Clang's own option table.
//
// Only what is listed here is kept. A list of what to drop would let through
// each new option that Clang refuses, or that loads code.

#include "driver/nvcc/HostArguments.h"
#include "driver/nvcc/Torch.h"
#include "driver/nvcc/Tree.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace cudatidy::nvcc {

static constexpr ID FolderOptions[] = {OPT_I, OPT_isystem, OPT_iquote,
                                       OPT_idirafter};

static constexpr ID PlainOptions[] = {
    OPT_D,
    OPT_U,
    OPT_include,
    OPT_imacros,
    OPT_isysroot,
    OPT__sysroot_EQ,
    OPT_gcc_toolchain,
    OPT_gcc_install_dir_EQ,
    OPT_target,
    OPT_stdlib_EQ,
    OPT_nostdinc,
    OPT_nostdincxx,
    OPT_pthread,
    OPT_march_EQ,
    OPT_m_x86_Features_Group,
    OPT_fexceptions,
    OPT_fno_exceptions,
    OPT_frtti,
    OPT_fno_rtti,
    OPT_fsigned_char,
    OPT_funsigned_char,
    OPT_fshort_enums,
    OPT_fshort_wchar,
    OPT_fchar8__t,
    OPT_fno_char8__t,
    OPT_fcoroutines,
    OPT_fms_extensions,
    OPT_fdeclspec,
    OPT_fgnu89_inline,
    OPT_ffreestanding,
    OPT_fno_access_control,
    OPT_fno_operator_names,
    OPT_ftemplate_depth_EQ,
    OPT_fconstexpr_depth_EQ,
    OPT_fconstexpr_steps_EQ,
    OPT_fbracket_depth_EQ,
    OPT_fgpu_approx_transcendentals,
};

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Result(Path);
  sys::path::make_absolute(Directory, Result);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

/// Marks an argument that an earlier translation added, and will add again.
static bool isOurs(StringRef Path) {
  return Path.contains("/lib/cuda-tidy/dialect");
}

static bool isAnyOf(const opt::Arg &Arg, ArrayRef<ID> Options) {
  return any_of(Options, [&](ID Id) { return Arg.getOption().matches(Id); });
}

/// Records what decides how the command as a whole is translated.
static void readSetting(const opt::Arg &Arg, HostArguments &Out) {
  if (Arg.getOption().matches(OPT_O_Group))
    Out.Optimizes = !Arg.getOption().matches(OPT_O0);
  switch (Arg.getOption().getID()) {
  case OPT_x:
    Out.Language = Arg.getValue();
    break;
  case OPT_std_EQ:
    if (clang::LangStandard::getLangStandardForName(Arg.getValue()))
      Out.Standard = Arg.getValue();
    break;
  case OPT_cuda_path_EQ:
    Out.ToolkitRoot = Arg.getValue();
    break;
  case OPT_offload_arch_EQ:
    for (StringRef Value : Arg.getValues())
      for (StringRef Name : split(Value, ','))
        Out.Architectures.emplace_back(Name);
    break;
  case OPT_fgpu_rdc:
  case OPT_fno_gpu_rdc:
    Out.Relocatable = Arg.getOption().matches(OPT_fgpu_rdc);
    break;
  case OPT_offload_host_only:
  case OPT_offload_device_only:
    Out.HostSide = Arg.getOption().matches(OPT_offload_host_only);
    Out.DeviceSide = !Out.HostSide;
    break;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
    // With the pragmas ignored, a parallel loop stays a loop to the engines.
    append_values(Out.Kept, "-D", "_OPENMP=201511");
    break;
  default:
    break;
  }
}

HostArguments readHostArguments(ArrayRef<std::string> Args,
                                StringRef Directory) {
  SmallVector<const char *> Words;
  // CMake passes its precompiled header's source as `-Xclang -include`.
  for (const std::string &Word : Args)
    if (Word != "-Xclang")
      Words.push_back(Word.c_str());
  unsigned MissingAt = 0, MissingCount = 0;
  const opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Words, MissingAt, MissingCount, opt::Visibility(ClangOption));

  HostArguments Out;
  Out.Warnings = {"-Wno-unknown-warning-option"};
  for (const opt::Arg *Arg : Parsed) {
    if (Arg->getNumValues() == 1 && isOurs(Arg->getValue()))
      continue;
    opt::ArgStringList Rendered;
    Arg->render(Parsed, Rendered);
    if (isAnyOf(*Arg, FolderOptions)) {
      Out.IncludeFolders.push_back(absolutePath(Arg->getValue(), Directory));
      std::string &Folder = Out.IncludeFolders.back();
      const bool IsSystem = Arg->getOption().matches(OPT_isystem) ||
                            (isTorchFolder(Folder) && Folder != "/usr/include");
      // One spelling of the toolkit's folder lets files share their headers.
      if (IsSystem)
        Folder = realPath(Folder);
      append_values(Out.Kept,
                    IsSystem ? "-isystem"
                             : Arg->getOption().getPrefixedName().str(),
                    Folder);
    } else if (isAnyOf(*Arg, PlainOptions)) {
      Out.Kept.insert(Out.Kept.end(), Rendered.begin(), Rendered.end());
    } else if (isAnyOf(*Arg, {OPT_W_Group, OPT_w}) && Rendered.size() == 1) {
      if (!StringRef(Rendered.front()).starts_with("-Werror") &&
          !is_contained(Out.Warnings, Rendered.front()))
        Out.Warnings.emplace_back(Rendered.front());
    } else {
      readSetting(*Arg, Out);
    }
  }
  if (!Out.ToolkitRoot.empty())
    Out.ToolkitRoot = absolutePath(Out.ToolkitRoot, Directory);
  return Out;
}

} // namespace cudatidy::nvcc
