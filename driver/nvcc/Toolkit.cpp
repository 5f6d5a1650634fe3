// Knows NVIDIA's, Debian's and conda's layouts of the toolkit.

#include "driver/nvcc/Toolkit.h"
#include "driver/nvcc/Installation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <mutex>

using namespace llvm;

namespace cudatidy::nvcc {

static std::optional<Toolkit> readToolkit(const Twine &Include) {
  if (!sys::fs::exists(Include + "/cuda_runtime.h"))
    return std::nullopt;
  const auto Header = MemoryBuffer::getFile(Include + "/cuda.h");
  SmallString<128> Real;
  if (!Header || sys::fs::real_path(Include, Real))
    return std::nullopt;
  StringRef Number =
      (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
  unsigned Version = 0;
  if (Number.consumeInteger(10, Version))
    return std::nullopt;
  return Toolkit{Real.str().str(), Version / 1000, Version % 1000 / 10};
}

static std::optional<Toolkit> searchLayouts(StringRef Place) {
  for (StringRef Layout :
       {"/targets/x86_64-linux/include", "/targets/sbsa-linux/include",
        "/targets/aarch64-linux/include", "/include", ""})
    if (std::optional<Toolkit> Found = readToolkit(Place + Layout))
      return Found;
  return std::nullopt;
}

std::optional<Toolkit> toolkitAt(StringRef Place) {
  // Every entry of a database asks about the same few places.
  static StringMap<std::optional<Toolkit>> Known;
  static std::mutex Guard;
  const std::lock_guard Lock(Guard);
  const auto [Entry, IsNew] = Known.try_emplace(Place);
  if (IsNew && !Place.empty())
    Entry->second = searchLayouts(Place);
  return Entry->second;
}

std::optional<Toolkit> toolkitOf(StringRef Nvcc) {
  if (Nvcc.empty())
    return std::nullopt;
  const ErrorOr<std::string> Path = sys::findProgramByName(Nvcc);
  SmallString<128> Real;
  if (!Path || sys::fs::real_path(*Path, Real))
    return std::nullopt;
  for (StringRef Program : {Real.str(), StringRef(*Path)})
    if (auto Found =
            toolkitAt(sys::path::parent_path(sys::path::parent_path(Program))))
      return Found;
  return std::nullopt;
}

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// The newest of /usr/local/cuda-*, for machines without the `cuda` link.
static std::optional<Toolkit> newestVersioned() {
  std::optional<Toolkit> Best;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry("/usr/local", Failed), End;
       Entry != End && !Failed; Entry.increment(Failed))
    if (sys::path::filename(Entry->path()).starts_with("cuda-"))
      if (auto Found = toolkitAt(Entry->path());
          Found && (!Best || std::tie(Best->Major, Best->Minor) <
                                 std::tie(Found->Major, Found->Minor)))
        Best = Found;
  return Best;
}

std::optional<Toolkit> defaultToolkit() {
  for (StringRef Name :
       {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    if (auto Found = toolkitAt(variable(Name)))
      return Found;
  for (const std::string &Nvcc : {variable("CUDACXX"), std::string("nvcc")})
    if (auto Found = toolkitOf(Nvcc))
      return Found;
  for (const std::string &Root : std::initializer_list<std::string>{
           variable("CONDA_PREFIX"), "/usr/local/cuda", "/opt/cuda",
           "/usr/lib/cuda", "/usr", bundledToolkit()})
    if (auto Found = toolkitAt(Root))
      return Found;
  return newestVersioned();
}

} // namespace cudatidy::nvcc
