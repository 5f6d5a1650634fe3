// Decides which bodies to skip, and notices when that hid the user's code.

#include "driver/lint/SystemBodies.h"
#include "analysis/syntax/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

namespace cudatidy::lint {

bool isInSystemHeader(const Decl *Declaration) {
  return Declaration->getASTContext().getSourceManager().isInSystemHeader(
      Declaration->getLocation());
}

bool BodySkipper::shouldSkipFunctionBody(Decl *Declaration) {
  // A device variable is legal only if Clang sees that these two are empty.
  const FunctionDecl *Function = Declaration->getAsFunction();
  if (isa_and_present<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
      Function->getMinRequiredArguments() == 0)
    return false;
  return isInSystemHeader(Declaration);
}

bool BodySkipper::HandleTopLevelDecl(DeclGroupRef Group) {
  for (const Decl *Declaration : Group)
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration);
        Function && Function->hasSkippedBody() &&
        Function->isTemplateInstantiation())
      SkippedInstances.push_back(Function);
  return true;
}

/// Code with no call and no allocation is analysed as well as written.
static bool dependsOnInstantiation(const FunctionDecl *Pattern) {
  const FunctionDecl *Definition = nullptr;
  bool Found = false;
  if (Pattern->hasBody(Definition))
    walk(Definition, [&](const Stmt *Node) {
      Found = Found || isa<CXXNewExpr, CXXDeleteExpr>(Node) ||
              (isa<CallExpr>(Node) && !isa<CXXOperatorCallExpr>(Node));
      return !Found;
    });
  return Found;
}

/// Whether a library might call \p Member, and nothing has instantiated it.
static bool isLost(const Decl *Member) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction());
  if (!Method || !(isa<CXXConstructorDecl, CXXDestructorDecl>(Method) ||
                   Method->getOverloadedOperator() == OO_Call ||
                   Method->getOverloadedOperator() == OO_Equal))
    return false;
  auto IsDefined = [](const FunctionDecl *Each) { return Each->isDefined(); };
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member)) {
    if (llvm::any_of(Template->specializations(), IsDefined))
      return false;
    while (Template->getInstantiatedFromMemberTemplate())
      Template = Template->getInstantiatedFromMemberTemplate();
    return dependsOnInstantiation(Template->getTemplatedDecl());
  }
  if (Method->isDependentContext())
    return dependsOnInstantiation(Method);
  const FunctionDecl *Pattern = Method->getInstantiatedFromMemberFunction();
  return Pattern && !IsDefined(Method) && dependsOnInstantiation(Pattern);
}

namespace {

/// Follows template arguments to the user's classes, and those to their parts.
class LossFinder {
public:
  bool inScopesOf(const DeclContext *Scope) {
    for (; Scope; Scope = Scope->getParent()) {
      const TemplateArgumentList *Arguments = nullptr;
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        Arguments = Function->getTemplateSpecializationArgs();
      else if (const auto *Class =
                   dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        Arguments = &Class->getTemplateArgs();
      if (Arguments && inArguments(Arguments->asArray()))
        return true;
    }
    return false;
  }

private:
  bool inArguments(ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
      if (Argument.getKind() == TemplateArgument::Pack)
        return inArguments(Argument.pack_elements());
      return Argument.getKind() == TemplateArgument::Type &&
             inType(Argument.getAsType());
    });
  }

  bool inType(QualType Type) {
    const CXXRecordDecl *Class = Type.getNonReferenceType()
                                     ->getPointeeOrArrayElementType()
                                     ->getAsCXXRecordDecl();
    if (!Class || !Seen.insert(Class).second)
      return false;
    return isInSystemHeader(Class) ? inScopesOf(Class) : inUsersClass(Class);
  }

  bool inUsersClass(const CXXRecordDecl *Class) {
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
        Instance && !Class->hasDefinition())
      Class = Instance->getSpecializedTemplate()->getTemplatedDecl();
    Class = Class->getDefinition();
    if (!Class)
      return false;
    auto InPart = [&](QualType Part) {
      return !Part->isPointerOrReferenceType() && inType(Part);
    };
    return llvm::any_of(Class->decls(), isLost) ||
           llvm::any_of(Class->fields(),
                        [&](const auto *F) { return InPart(F->getType()); }) ||
           llvm::any_of(Class->bases(),
                        [&](const auto &B) { return InPart(B.getType()); });
  }

  llvm::DenseSet<const CXXRecordDecl *> Seen;
};

} // namespace

void BodySkipper::skipNeedlessInstances(Sema &Actions) {
  for (ValueDecl *Waiting :
       llvm::make_first_range(Actions.PendingInstantiations))
    if (auto *Function = dyn_cast<FunctionDecl>(Waiting);
        Function && !Function->isDefined() && !Function->isConstexpr() &&
        !Function->getReturnType()->isUndeducedType() &&
        shouldSkipFunctionBody(Function) && !LossFinder().inScopesOf(Function))
      Function->setHasSkippedBody();
}

bool BodySkipper::mayHaveLostTemplates() const {
  LossFinder Finder;
  return llvm::any_of(SkippedInstances, [&](const FunctionDecl *Function) {
    return Finder.inScopesOf(Function);
  });
}

} // namespace cudatidy::lint
