#include "analysis/models/Toolkit.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy::models {

static StringRef pathOf(const Decl *Declaration) {
  const SourceManager &Sources =
      Declaration->getASTContext().getSourceManager();
  return Sources.getFilename(Sources.getFileLoc(Declaration->getLocation()));
}

StringRef headerOf(const Decl *Declaration) {
  return llvm::sys::path::filename(pathOf(Declaration));
}

bool isToolkitHeader(const FunctionDecl *Declaration) {
  if (Declaration->getASTContext().getSourceManager().isInSystemHeader(
          Declaration->getLocation()))
    return true;
  const TagDecl *Status = Declaration->getReturnType()->getAsTagDecl();
  return Status && llvm::sys::path::parent_path(pathOf(Status)) ==
                       llvm::sys::path::parent_path(pathOf(Declaration));
}

std::vector<std::string> toolkitFolders(ASTContext &Context) {
  std::vector<std::string> Folders;
  // Every header of the toolkit leads to one of these declarations.
  for (auto [Name, Header] :
       {std::pair<StringRef, StringRef>{"cudaError", "driver_types.h"},
        {"cudaError_enum", "cuda.h"},
        {"nvrtcResult", "nvrtc.h"}})
    for (const NamedDecl *Found :
         Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name))) {
      if (headerOf(Found) == Header)
        Folders.emplace_back(pathOf(Found).drop_back(Header.size()));
    }
  llvm::erase(Folders, "");
  return Folders;
}

/// The definition of the class \p Name in the nested \p Namespaces, or null.
static const NamedDecl *findIn(ASTContext &Context,
                               ArrayRef<StringRef> Namespaces, StringRef Name) {
  const DeclContext *Scope = Context.getTranslationUnitDecl();
  for (const StringRef Each : Namespaces)
    if (Scope)
      Scope =
          Scope->lookup(&Context.Idents.get(Each)).find_first<NamespaceDecl>();
  const auto *Class =
      Scope ? Scope->lookup(&Context.Idents.get(Name)).find_first<TagDecl>()
            : nullptr;
  return Class ? Class->getDefinition() : nullptr;
}

bool isDefined(const TorchClass &Class, ASTContext &Context) {
  return findIn(Context, {"c10", "cuda"}, Class.Name);
}

std::vector<std::string> frameworkFolders(ASTContext &Context) {
  struct Framework {
    /// A class that its other headers need, and the header that defines that.
    StringRef Namespace, Class, Header;
    StringRef Folders;
  };
  static constexpr Framework Known[] = {
      {"c10", "Device", "c10/core/Device.h", "c10 ATen torch caffe2"},
      {"pybind11", "handle", "pybind11/pytypes.h", "pybind11"},
      {"rmm", "cuda_stream_view", "rmm/cuda_stream_view.hpp", "rmm"}};
  std::vector<std::string> Folders;
  for (const Framework &Each : Known) {
    const NamedDecl *Class = findIn(Context, Each.Namespace, Each.Class);
    if (StringRef Root = Class ? pathOf(Class) : "";
        Root.consume_back(Each.Header))
      for (const StringRef Folder : llvm::split(Each.Folders, ' '))
        Folders.push_back((Root + Folder + "/").str());
  }
  return Folders;
}

StringRef outermostNamespace(const Decl *Declaration) {
  StringRef Name;
  for (const DeclContext *Scope = Declaration->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

bool isTemplateLibrary(const Decl *Declaration) {
  const StringRef Name = outermostNamespace(Declaration);
  if (Name == "cub" || Name == "thrust")
    return true;
  // Users name namespaces `cuda` too. libcu++ has an inline one inside it.
  if (Name == "cuda")
    for (const DeclContext *Scope = Declaration->getDeclContext(); Scope;
         Scope = Scope->getParent())
      if (Scope->isInlineNamespace())
        return true;
  return false;
}

bool isTensorAccessor(const CXXRecordDecl *Class) {
  StringRef Name = Class->getName();
  Name.consume_back("Base");
  return Name.ends_with("TensorAccessor") &&
         llvm::is_contained<StringRef>({"at", "torch"},
                                       outermostNamespace(Class));
}

} // namespace cudatidy::models
