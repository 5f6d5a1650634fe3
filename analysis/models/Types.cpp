#include "analysis/models/Types.h"
#include "analysis/models/Constants.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudatidy::models {

/// The name of a tag, or of the typedef that names an unnamed one.
static StringRef tagName(const TagDecl *Tag) {
  if (!Tag)
    return "";
  if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
    return Alias->getName();
  return Tag->getName();
}

static StringRef pointeeName(QualType Type) {
  const QualType Pointee = Type->getPointeeType();
  return Pointee.isNull() ? "" : tagName(Pointee->getAsTagDecl());
}

static Library libraryOf(const TagDecl *Tag) {
  if (!isa_and_nonnull<EnumDecl>(Tag))
    return Library::None;
  return llvm::StringSwitch<Library>(tagName(Tag))
      .Case("cudaError", Library::Runtime)
      .Case("cudaError_enum", Library::Driver)
      .Case("cublasStatus_t", Library::Blas)
      .Case("cudnnStatus_t", Library::Dnn)
      .Case("cufftResult_t", Library::Fft)
      .Case("curandStatus", Library::Rand)
      .Case("cusolverStatus_t", Library::Solver)
      .Case("cusparseStatus_t", Library::Sparse)
      .Case("ncclResult_t", Library::Nccl)
      .Case("nvrtcResult", Library::Nvrtc)
      .Default(Library::None);
}

Library statusLibrary(QualType Type) {
  return Type.isNull() ? Library::None : libraryOf(Type->getAsTagDecl());
}

Library statusLibrary(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (isa<EnumConstantDecl>(Name->getDecl()))
      return libraryOf(dyn_cast<TagDecl>(Name->getDecl()->getDeclContext()));
  return statusLibrary(E->getType());
}

StringRef nameOf(Library Which) {
  static constexpr llvm::StringLiteral Names[] = {
      "",       "CUDA runtime", "CUDA driver", "cuBLAS", "cuDNN", "cuFFT",
      "cuRAND", "cuSOLVER",     "cuSPARSE",    "NCCL",   "NVRTC"};
  return Names[static_cast<int>(Which)];
}

StringRef wordsOf(Library Which) {
  static constexpr llvm::StringLiteral Words[] = {
      "",
      "cudaError_t cudaError cudaSuccess",
      "CUresult CUDA_SUCCESS",
      "cublasStatus_t CUBLAS_STATUS_SUCCESS",
      "cudnnStatus_t CUDNN_STATUS_SUCCESS",
      "cufftResult cufftResult_t CUFFT_SUCCESS",
      "curandStatus_t CURAND_STATUS_SUCCESS",
      "cusolverStatus_t CUSOLVER_STATUS_SUCCESS",
      "cusparseStatus_t CUSPARSE_STATUS_SUCCESS",
      "ncclResult_t ncclSuccess",
      "nvrtcResult NVRTC_SUCCESS"};
  return Words[static_cast<int>(Which)];
}

bool isStream(QualType Type) { return pointeeName(Type) == StreamClass; }

bool isDim3(QualType Type) { return tagName(Type->getAsTagDecl()) == "dim3"; }

StringRef nounFor(QualType Handle) {
  const auto *Alias = Handle->getAs<TypedefType>();
  const StringRef Name = Alias ? Alias->getDecl()->getName() : "";
  if (Name == "cufftHandle")
    return "plan";
  if (Name.contains("Tex"))
    return "texture";
  if (Name.contains("Surf"))
    return "surface";
  if (Name.contains("Desc"))
    return "descriptor";
  return llvm::StringSwitch<StringRef>(pointeeName(Handle))
      .Case("CUstream_st", "stream")
      .Case("CUevent_st", "event")
      .Case("CUgraph_st", "graph")
      .Case("CUgraphExec_st", ExecutableGraph)
      .Default("handle");
}

StringRef addressFieldOf(QualType Type) {
  return tagName(Type->getAsTagDecl()) == "cudaPitchedPtr" ? "ptr" : "";
}

bool asksForPageableAccess(const NamedDecl *Name) {
  if (!isa<FieldDecl, EnumConstantDecl>(Name))
    return false;
  return Name->getName().contains("ageableMemoryAccess") ||
         Name->getName().contains("PAGEABLE_MEMORY_ACCESS");
}

bool hasPerThreadDefaultStream(ASTContext &Context) {
  return !Context.getTranslationUnitDecl()
              ->lookup(&Context.Idents.get("cudaMemcpy_ptds"))
              .empty();
}

StringRef nameOf(CopyKind Kind) {
  static constexpr llvm::StringLiteral Names[] = {
      "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
      "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
  return Names[static_cast<int>(Kind)];
}

} // namespace cudatidy::models
