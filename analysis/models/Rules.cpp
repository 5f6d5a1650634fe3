#include "analysis/models/Rules.h"
#include "analysis/models/Toolkit.h"

using namespace clang;

namespace cudatidy::models {

/// A pointer that is known only by the name of a typedef.
static bool isHandle(QualType Type) {
  return Type->isPointerType() && Type->getAs<TypedefType>() &&
         !Type->isFunctionPointerType();
}

static bool applyLifetimeRule(const FunctionDecl *Declaration, StringRef Name,
                              Function &Result) {
  for (auto [Index, Parameter] : llvm::enumerate(Declaration->parameters())) {
    const QualType Type = Parameter->getType();
    if (Name.contains("Create") && Type->isPointerType() &&
        isHandle(Type->getPointeeType())) {
      Result.Does = Effect::Acquire;
      Result.assign(Role::New, Index);
    } else if (Name.contains("Destroy") && isHandle(Type)) {
      Result.Does = Effect::Release;
      Result.assign(Role::Old, Index);
    } else {
      continue;
    }
    Result.Resource = Family::Handle;
    return true;
  }
  return false;
}

/// The names that a library's headers give to buffers on the device.
static StringRef deviceParameters(Library Which, StringRef Name) {
  switch (Which) {
  case Library::Blas:
    // cuBLASXt takes host memory too, and grouped calls mix both.
    return Name.starts_with("cublasXt") || Name.contains("Grouped")
               ? ""
               : "A B C D AP x y Aarray Barray Carray workspace";
  case Library::Dnn:
    return "x y w dx dy dw workSpace";
  case Library::Fft:
    return Name.starts_with("cufftExec") ? "idata odata" : "";
  case Library::Solver:
    return Name.starts_with("cusolverDn") && !Name.contains("bufferSize")
               ? "A B Workspace devIpiv devInfo"
               : "";
  case Library::Sparse:
    return "externalBuffer pBuffer";
  case Library::Nccl:
    return "sendbuff recvbuff buff";
  default:
    return "";
  }
}

/// `cublasSetWorkspace`, `ncclCommRegister` and the queries of a size are given
/// a buffer, but do not touch it.
static bool onlyNotesAddresses(StringRef Name) {
  return Name.contains("Set") || Name.contains("Register") ||
         Name.contains_insensitive("bufferSize") ||
         Name.contains("WorkspaceSize");
}

static void applyComputeRule(const FunctionDecl *Declaration, StringRef Name,
                             Function &Result) {
  const StringRef OnDevice = deviceParameters(Result.Status, Name);
  const bool HasMode = Result.Status == Library::Blas && !OnDevice.empty() &&
                       !Name.starts_with("cublasLt");
  for (auto [Index, Parameter] : llvm::enumerate(Declaration->parameters())) {
    const QualType Type = Parameter->getType();
    // Each buffer of a collective holds at least so many elements.
    if (Result.Status == Library::Nccl && Type->isIntegerType() &&
        Parameter->getName().ends_with("count"))
      Result.assign(Role::Count, Index);
    if (Result.Status == Library::Nccl && Parameter->getName() == "datatype")
      Result.assign(Role::Kind, Index);
    if (!Type->isPointerType() || Parameter->getName().empty())
      continue;
    const StringRef Word = Parameter->getName();
    const bool Writes = !Type->getPointeeType().isConstQualified();
    const auto Argument = static_cast<unsigned>(Index);
    // cuDNN's buffers have no type. Its `int *w` is a width.
    if (Result.Status == Library::Dnn && !Type->isVoidPointerType())
      continue;
    if (llvm::is_contained(llvm::split(OnDevice, ' '), Word))
      Result.Accesses.push_back({Argument, Space::Device, Writes});
    else if (HasMode && (Word == "alpha" || Word == "beta" || Word == "result"))
      Result.Accesses.push_back({Argument, Space::ByPointerMode, Writes});
    // A generator may run on the host.
    else if (Result.Status == Library::Rand && Word == "outputPtr")
      Result.Accesses.push_back({Argument, Space::Any, Writes});
  }
  if (Result.Accesses.empty())
    return;
  Result.Does = onlyNotesAddresses(Name) ? Effect::Bind : Effect::Compute;
  if (!Result.argument(Role::Stream))
    Result.assign(Role::Handle, 0);
}

void applyRules(const FunctionDecl *Declaration, StringRef Name,
                Function &Result) {
  if (isTemplateLibrary(Declaration))
    Result.Does = Effect::Compute;
  else if (!applyLifetimeRule(Declaration, Name, Result))
    applyComputeRule(Declaration, Name, Result);
  // A node keeps its callback's data, and may own its child graph.
  Result.KeepsMembers = Name.contains("Graph") && Name.contains("Node");
  // Many of these wait and their headers do not say which, so all are taken to.
  if (Result.Status == Library::Solver || Result.Status == Library::Sparse)
    Result.Blocks =
        Result.Does == Effect::None || Result.Does == Effect::Compute;
}

} // namespace cudatidy::models
