// Knows where Debian, Fedora and environment modules put them.

#include "driver/nvcc/Libraries.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace cudatidy::nvcc {

static bool holds(const Twine &Folder, StringRef Name) {
  return sys::fs::is_regular_file(Folder + "/" + Name);
}

/// In the installation that a variable such as `MPI_HOME` names.
static std::string folderByVariable(StringRef Library, StringRef Name) {
  for (const StringRef Suffix : {"_HOME", "_ROOT", "_DIR"})
    if (const auto Root = sys::Process::GetEnv((Library + Suffix).str());
        Root && holds(*Root + "/include", Name))
      return *Root + "/include";
  return "";
}

static std::string mpiFolder(StringRef Wrapper) {
  constexpr StringLiteral Name = "mpi.h";
  const auto Found = sys::findProgramByName(Wrapper);
  const std::string Program = Found ? realPath(*Found) : "";
  const std::string Beside =
      (sys::path::parent_path(sys::path::parent_path(Program)) + "/include")
          .str();
  const std::string Machine =
      StringRef(sys::getProcessTriple()).split('-').first.str();
  for (const std::string &Folder :
       {Beside, folderByVariable("MPI", Name),
        "/usr/include/" + Machine + "-linux-gnu/mpi",
        "/usr/include/openmpi-" + Machine, "/usr/include/mpich-" + Machine})
    if (Folder != "/usr/include" && holds(Folder, Name))
      return realPath(Folder);
  return "";
}

bool isMpiWrapper(StringRef Compiler) {
  return is_contained<StringRef>({"mpicc", "mpicxx", "mpic++", "mpiCC",
                                  "mpigcc", "mpigxx", "mpiicc", "mpiicpc",
                                  "mpiicx", "mpiicpx"},
                                 sys::path::stem(Compiler));
}

std::string folderOfMpiWrapper(StringRef Compiler) {
  return isMpiWrapper(Compiler) ? mpiFolder(Compiler) : "";
}

std::string libraryFolderFor(StringRef Name) {
  if (Name == "mpi.h")
    return mpiFolder("mpicc");
  struct Library {
    StringLiteral Prefix, Variable, Folder;
  };
  static constexpr Library Known[] = {
      {"hdf5", "HDF5", "/usr/include/hdf5/serial"},
      {"H5", "HDF5", "/usr/include/hdf5/serial"},
      {"Eigen/", "EIGEN3", "/usr/include/eigen3"},
      {"opencv2/", "OpenCV", "/usr/include/opencv4"}};
  for (const Library &Each : Known)
    if (Name.starts_with(Each.Prefix))
      for (const std::string &Folder :
           {folderByVariable(Each.Variable, Name), Each.Folder.str()})
        if (holds(Folder, Name))
          return Folder;
  return "";
}

} // namespace cudatidy::nvcc
