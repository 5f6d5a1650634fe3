#include "analysis/syntax/UserCode.h"
#include "analysis/models/Toolkit.h"
#include "clang/Basic/SourceManager.h"

namespace cudatidy {

UserCode::UserCode(ASTContext &Context, unsigned KernelEffort)
    : Context(Context), KernelEffort(KernelEffort),
      LibraryFolders(models::toolkitFolders(Context)) {
  llvm::append_range(LibraryFolders, models::frameworkFolders(Context));
}

bool UserCode::isUserCode(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  Loc = Sources.getExpansionLoc(Loc);
  const FileID File = Sources.getFileID(Loc);
  auto [Entry, IsNew] = UserFiles.try_emplace(File, true);
  if (IsNew && File != Sources.getMainFileID()) {
    const StringRef Name = Sources.getFilename(Loc);
    // `#pragma system_header` takes effect only after the file's first lines.
    Entry->second =
        !Name.empty() &&
        !Sources.isInSystemHeader(Sources.getLocForEndOfFile(File)) &&
        llvm::none_of(LibraryFolders, [&](StringRef Folder) {
          return Name.starts_with(Folder);
        });
  }
  return Entry->second;
}

bool UserCode::isUserCode(const Decl *Declaration) const {
  auto [Entry, IsNew] = UserDeclarations.try_emplace(Declaration);
  if (IsNew)
    Entry->second =
        isUserCode(Declaration->getLocation()) &&
        (!models::isTemplateLibrary(Declaration) ||
         Context.getSourceManager().isInMainFile(Declaration->getLocation()));
  return Entry->second;
}

const FunctionDecl *UserCode::definitionOf(const FunctionDecl *Function) const {
  const FunctionDecl *Definition = nullptr;
  if (!Function || !Function->hasBody(Definition) || !isUserCode(Definition) ||
      !Definition->getBody() || Closed.contains(Definition))
    return nullptr;
  return Definition;
}

SmallVector<const FunctionDecl *, 2> UserCode::usedIn(const Stmt *Node) const {
  SmallVector<const FunctionDecl *, 2> Found;
  auto Use = [&](const Decl *Named) {
    if (const FunctionDecl *Callee =
            Named ? definitionOf(Named->getAsFunction()) : nullptr)
      Found.push_back(Callee);
  };
  auto UseDestructor = [&](QualType Type) {
    if (Type.isNull())
      return;
    if (const auto *Class =
            Context.getBaseElementType(Type)->getAsCXXRecordDecl();
        Class && Class->hasDefinition())
      Use(Class->getDestructor());
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
    Use(Name->getDecl());
  } else if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
    Use(Member->getMemberDecl());
  } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    Use(calleeOf(Call));
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
    Use(Construct->getConstructor());
    UseDestructor(Construct->getType());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node)) {
    UseDestructor(Delete->getDestroyedType());
  }
  return Found;
}

} // namespace cudatidy
